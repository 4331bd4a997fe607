-- Counts, sums, extremes, percentiles and DISTINCT merge the change into stored accumulators.
CREATE TABLE sales (id INT, shop VARCHAR, qty INT);
INSERT INTO sales VALUES (1, 'east', 5), (2, 'east', 2), (3, 'west', 7);

CREATE DYNAMIC TABLE totals TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT shop, COUNT(*) AS n, SUM(qty) AS total, MAX(qty) AS most FROM sales GROUP BY shop;
CREATE DYNAMIC TABLE overall TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT COUNT(*) AS n, SUM(qty) AS total FROM sales;
CREATE DYNAMIC TABLE shops TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT DISTINCT shop FROM sales;
CREATE DYNAMIC TABLE middles TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT shop, (MEDIAN(qty) * 2)::INT AS twice_median FROM sales GROUP BY shop;
-- A list cannot be worked out from the change alone.
CREATE DYNAMIC TABLE not_additive TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT shop, LISTAGG(qty) AS terms FROM sales GROUP BY shop;
SELECT * FROM totals;
= east | 2 | 7 | 5
= west | 1 | 7 | 7
SELECT * FROM overall;
= 3 | 14
SELECT * FROM shops;
= east
= west
SELECT * FROM middles;
= east | 7
= west | 14

-- A group gets a new maximum. NULL is a group of its own, and a sum of NULLs is NULL.
INSERT INTO sales VALUES (4, 'east', 9), (5, NULL, 1), (6, 'west', NULL);
ALTER DYNAMIC TABLE totals, overall, shops, middles REFRESH;
SELECT * FROM totals;
= NULL | 1 | 1 | 1
= east | 3 | 16 | 9
= west | 2 | 7 | 7
SELECT * FROM overall;
= 6 | 24
SELECT * FROM shops;
= NULL
= east
= west
SELECT * FROM middles;
= NULL | 2
= east | 10
= west | 14

-- The maximum moves to another group, so the next one of its old group is looked up.
UPDATE sales SET shop = 'north' WHERE id = 4;
ALTER DYNAMIC TABLE totals, overall, shops, middles REFRESH;
SELECT * FROM totals;
= NULL | 1 | 1 | 1
= east | 2 | 7 | 5
= north | 1 | 9 | 9
= west | 2 | 7 | 7
SELECT * FROM overall;
= 6 | 24
SELECT * FROM shops;
= NULL
= east
= north
= west
SELECT * FROM middles;
= NULL | 2
= east | 7
= north | 18
= west | 14

-- West's sum is NULL again, and north goes with its last row.
DELETE FROM sales WHERE id IN (3, 4);
ALTER DYNAMIC TABLE totals, overall, shops, middles REFRESH;
SELECT * FROM totals;
= NULL | 1 | 1 | 1
= east | 2 | 7 | 5
= west | 1 | NULL | NULL
SELECT * FROM overall;
= 4 | 8
SELECT * FROM shops;
= NULL
= east
= west
SELECT * FROM middles;
= NULL | 2
= east | 7
= west | NULL

-- Without GROUP BY, one row stays when the input is empty.
DELETE FROM sales;
ALTER DYNAMIC TABLE totals, overall, shops, middles REFRESH;
SELECT * FROM totals;
= (none)
SELECT * FROM overall;
= 0 | NULL
SELECT * FROM shops;
= (none)
SELECT * FROM middles;
= (none)

-- Every refresh after the first applied the change, and none recomputed.
SELECT name, refresh_action, COUNT(*)
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.'))
WHERE refresh_trigger = 'MANUAL' GROUP BY ALL;
= TOTALS | INCREMENTAL | 4
= OVERALL | INCREMENTAL | 4
= SHOPS | INCREMENTAL | 4
= MIDDLES | INCREMENTAL | 4
