-- A scan gives the net change of a table, in the columns that the query reads.
CREATE TABLE sales (id INT, shop VARCHAR, qty INT);
INSERT INTO sales VALUES (1, 'east', 5), (2, 'east', 2), (3, 'west', 7);

CREATE DYNAMIC TABLE amounts TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT shop, qty FROM sales;
-- A table that is named in an unused CTE is not scanned.
CREATE DYNAMIC TABLE not_read TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  WITH unused AS (SELECT * FROM sales) SELECT 1 AS one;
SELECT * FROM amounts;
= east | 2
= east | 5
= west | 7
SELECT * FROM not_read;
= 1

-- Equal rows are kept apart by their row ids.
INSERT INTO sales VALUES (4, 'east', 5), (5, NULL, NULL);
ALTER DYNAMIC TABLE amounts, not_read REFRESH;
SELECT * FROM amounts;
= NULL | NULL
= east | 2
= east | 5
= east | 5
= west | 7
SELECT * FROM not_read;
= 1

-- Updating a column that is not read changes nothing.
UPDATE sales SET id = 40 WHERE id = 4;
ALTER DYNAMIC TABLE amounts, not_read REFRESH;
SELECT * FROM amounts;
= NULL | NULL
= east | 2
= east | 5
= east | 5
= west | 7
SELECT * FROM not_read;
= 1

-- Only the last of two updates counts.
UPDATE sales SET qty = 8 WHERE id = 3;
UPDATE sales SET qty = 9 WHERE id = 3;
ALTER DYNAMIC TABLE amounts, not_read REFRESH;
SELECT * FROM amounts;
= NULL | NULL
= east | 2
= east | 5
= east | 5
= west | 9
SELECT * FROM not_read;
= 1

-- One of two equal rows goes. A row that is inserted and deleted between refreshes is never seen.
INSERT INTO sales VALUES (6, 'north', 1);
DELETE FROM sales WHERE id IN (1, 6);
ALTER DYNAMIC TABLE amounts, not_read REFRESH;
SELECT * FROM amounts;
= NULL | NULL
= east | 2
= east | 5
= west | 9
SELECT * FROM not_read;
= 1

-- TRUNCATE deletes every row.
TRUNCATE TABLE sales;
ALTER DYNAMIC TABLE amounts, not_read REFRESH;
SELECT * FROM amounts;
= (none)
SELECT * FROM not_read;
= 1

-- Every refresh after the first applied the change, if there was one, and none recomputed.
SELECT name, refresh_action, COUNT(*)
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.'))
WHERE refresh_trigger = 'MANUAL' GROUP BY ALL;
= AMOUNTS | INCREMENTAL | 5
= NOT_READ | NO_DATA | 5
