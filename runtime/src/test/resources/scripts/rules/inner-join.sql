-- An inner join joins each input's change with the other inputs.
CREATE TABLE buyers (id INT, name VARCHAR);
CREATE TABLE orders (buyer INT, item VARCHAR);
INSERT INTO buyers VALUES (1, 'Ines'), (2, 'Jon');
INSERT INTO orders VALUES (1, 'axe'), (3, 'rope');

CREATE DYNAMIC TABLE bought TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT name, item FROM buyers JOIN orders ON id = buyer;
-- A filter that rejects the padded rows makes a left join an inner one.
CREATE DYNAMIC TABLE bought_tools TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT name, item FROM buyers LEFT JOIN orders ON id = buyer WHERE item <> 'rope';
-- This filter keeps the padded rows.
CREATE DYNAMIC TABLE not_inner TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT name FROM buyers LEFT JOIN orders ON id = buyer WHERE item IS NULL;
SELECT * FROM bought;
= Ines | axe
SELECT * FROM bought_tools;
= Ines | axe
SELECT * FROM not_inner;
= Jon

-- Both sides get rows. New rows that match each other are joined once, and NULL matches nothing.
INSERT INTO buyers VALUES (3, 'Kim'), (NULL, 'Lee');
INSERT INTO orders VALUES (3, 'tent'), (1, 'axe'), (NULL, 'pan');
ALTER DYNAMIC TABLE bought, bought_tools, not_inner REFRESH;
SELECT * FROM bought;
= Ines | axe
= Ines | axe
= Kim | rope
= Kim | tent
SELECT * FROM bought_tools;
= Ines | axe
= Ines | axe
= Kim | tent
SELECT * FROM not_inner;
= Jon
= Lee

-- Both rows of a pair are updated, and an order moves to another buyer.
UPDATE buyers SET name = 'Kari' WHERE id = 3;
UPDATE orders SET item = 'tarp' WHERE item = 'tent';
UPDATE orders SET buyer = 2 WHERE item = 'rope';
ALTER DYNAMIC TABLE bought, bought_tools, not_inner REFRESH;
SELECT * FROM bought;
= Ines | axe
= Ines | axe
= Jon | rope
= Kari | tarp
SELECT * FROM bought_tools;
= Ines | axe
= Ines | axe
= Kari | tarp
SELECT * FROM not_inner;
= Lee

-- A buyer is deleted just as an order of hers arrives.
DELETE FROM buyers WHERE id = 1;
INSERT INTO orders VALUES (1, 'saw');
ALTER DYNAMIC TABLE bought, bought_tools, not_inner REFRESH;
SELECT * FROM bought;
= Jon | rope
= Kari | tarp
SELECT * FROM bought_tools;
= Kari | tarp
SELECT * FROM not_inner;
= Lee

-- Both rows of a pair are deleted.
DELETE FROM buyers WHERE id = 2;
DELETE FROM orders WHERE buyer = 2;
ALTER DYNAMIC TABLE bought, bought_tools, not_inner REFRESH;
SELECT * FROM bought;
= Kari | tarp
SELECT * FROM bought_tools;
= Kari | tarp
SELECT * FROM not_inner;
= Lee

-- Every refresh after the first applied the change, and none recomputed.
SELECT name, refresh_action, COUNT(*)
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.'))
WHERE refresh_trigger = 'MANUAL' GROUP BY ALL;
= BOUGHT | INCREMENTAL | 4
= BOUGHT_TOOLS | INCREMENTAL | 4
= NOT_INNER | INCREMENTAL | 4
