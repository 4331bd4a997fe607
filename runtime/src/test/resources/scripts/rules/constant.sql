-- VALUES and generators never change. Only the tables that they are joined with do.
CREATE TABLE sales (id INT, shop VARCHAR, qty INT);
INSERT INTO sales VALUES (1, 'east', 5), (2, 'east', 2), (3, 'west', 7);

-- The list holds one row twice.
CREATE DYNAMIC TABLE taxed TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT id, rate FROM sales JOIN (VALUES ('east', 10), ('east', 10), ('west', 20)) AS rates (shop, rate) USING (shop);
CREATE DYNAMIC TABLE twice TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT id FROM sales, TABLE(GENERATOR(ROWCOUNT => 2));
-- A constant in the select list is an expression, and has no rows of its own.
CREATE DYNAMIC TABLE not_rows TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT id, 10 AS rate FROM sales;
SELECT * FROM taxed;
= 1 | 10
= 1 | 10
= 2 | 10
= 2 | 10
= 3 | 20
SELECT * FROM twice;
= 1
= 1
= 2
= 2
= 3
= 3
SELECT * FROM not_rows;
= 1 | 10
= 2 | 10
= 3 | 10

-- One new row matches a constant row, and one does not.
INSERT INTO sales VALUES (4, 'west', 1), (5, 'north', 1);
ALTER DYNAMIC TABLE taxed, twice, not_rows REFRESH;
SELECT * FROM taxed;
= 1 | 10
= 1 | 10
= 2 | 10
= 2 | 10
= 3 | 20
= 4 | 20
SELECT * FROM twice;
= 1
= 1
= 2
= 2
= 3
= 3
= 4
= 4
= 5
= 5
SELECT * FROM not_rows;
= 1 | 10
= 2 | 10
= 3 | 10
= 4 | 10
= 5 | 10

-- An updated row matches other constant rows.
UPDATE sales SET shop = 'west' WHERE id = 1;
ALTER DYNAMIC TABLE taxed, twice, not_rows REFRESH;
SELECT * FROM taxed;
= 1 | 20
= 2 | 10
= 2 | 10
= 3 | 20
= 4 | 20
SELECT * FROM twice;
= 1
= 1
= 2
= 2
= 3
= 3
= 4
= 4
= 5
= 5
SELECT * FROM not_rows;
= 1 | 10
= 2 | 10
= 3 | 10
= 4 | 10
= 5 | 10

-- A deleted row takes both of its copies with it.
DELETE FROM sales WHERE id IN (2, 5);
ALTER DYNAMIC TABLE taxed, twice, not_rows REFRESH;
SELECT * FROM taxed;
= 1 | 20
= 3 | 20
= 4 | 20
SELECT * FROM twice;
= 1
= 1
= 3
= 3
= 4
= 4
SELECT * FROM not_rows;
= 1 | 10
= 3 | 10
= 4 | 10

-- Every refresh after the first applied the change, and none recomputed.
SELECT name, refresh_action, COUNT(*)
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.'))
WHERE refresh_trigger = 'MANUAL' GROUP BY ALL;
= TAXED | INCREMENTAL | 3
= TWICE | INCREMENTAL | 3
= NOT_ROWS | INCREMENTAL | 3
