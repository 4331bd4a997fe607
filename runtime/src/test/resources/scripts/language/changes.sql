CREATE TABLE stock (id INT AUTOINCREMENT, item VARCHAR(5) NOT NULL, qty INT DEFAULT 1 + 1);
INSERT INTO stock (item) VALUES ('rope'), ('axe');
INSERT INTO stock (qty, item) VALUES ('7', 'tent'), (DEFAULT, 12);
INSERT INTO stock (item, qty) SELECT name, id FROM buyers WHERE town IS NOT NULL ORDER BY id DESC;
SELECT * FROM stock ORDER BY id;
= 1 | rope | 2
= 2 | axe | 2
= 3 | tent | 7
= 4 | 12 | 2
= 5 | Jon | 2
= 6 | Ines | 1
INSERT INTO stock (qty) VALUES (1);
! NULL result in a non-nullable column: ITEM
INSERT INTO stock (item) SELECT town FROM buyers;
! NULL result in a non-nullable column: ITEM
INSERT INTO stock VALUES (1, 'a');
! expecting 3 but got 2
INSERT INTO stock (itme) VALUES ('a');
! Did you mean ITEM?
CREATE VIEW shelf AS SELECT * FROM stock;
DELETE FROM shelf;
! SHOP.PUBLIC.SHELF is a view

CREATE SEQUENCE tickets;
SELECT tickets.NEXTVAL AS a, a, tickets.nextval FROM buyers WHERE id < 3;
= 1 | 1 | 3
= 2 | 2 | 4

DELETE FROM stock s USING buyers b, sales WHERE s.item = b.name;
UPDATE stock SET qty = DEFAULT, stock.id = qty WHERE item = 'tent';
UPDATE stock t SET qty = t.qty + LEAST(s.id, 1) FROM sales s WHERE s.item = t.item;
SELECT * FROM stock;
= 1 | rope | 3
= 2 | axe | 3
= 7 | tent | 2
= 4 | 12 | 2
UPDATE stock SET item = NULL;
! non-nullable
UPDATE stock SET qty = 1, qty = 2;
! given twice
UPDATE stock SET s.qty = 1 FROM sales s;
! only the columns of SHOP.PUBLIC.STOCK

MERGE INTO stock t USING sales s ON t.item = s.item WHEN MATCHED THEN UPDATE SET qty = s.qty;
! Duplicate row detected
MERGE INTO stock t USING sales s ON t.item = s.item WHEN MATCHED AND s.qty = 0 THEN DELETE WHEN MATCHED AND s.qty = 5 THEN UPDATE SET qty = 0;
! Duplicate row detected
MERGE INTO stock t USING (SELECT item, qty FROM sales UNION ALL VALUES ('pan', 4), ('pan', 6), (NULL, 0)) s ON t.item = s.item
WHEN MATCHED AND t.item = 'axe' THEN DELETE
WHEN MATCHED AND s.qty > 0 THEN UPDATE SET t.qty = t.qty + s.qty
WHEN NOT MATCHED AND qty > 0 THEN INSERT (item, qty) VALUES (item, qty);
SELECT item, qty, id IS NULL FROM stock;
= rope | 8 | false
= tent | 2 | false
= 12 | 2 | false
= pan | 4 | false
= pan | 6 | false
MERGE INTO buyers t USING (SELECT 'Rome' AS town, 'Lee' AS name, column1 AS id FROM VALUES (3), (4)) s ON t.id = s.id
WHEN MATCHED THEN UPDATE ALL BY NAME WHEN NOT MATCHED THEN INSERT ALL BY NAME;
SELECT * FROM buyers WHERE id > 2;
= 3 | Lee | Rome
= 4 | Lee | Rome
