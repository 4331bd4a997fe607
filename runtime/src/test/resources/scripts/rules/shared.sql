-- An input that several DISTINCT aggregates read has its change computed once.
CREATE TABLE sales (id INT, shop VARCHAR, qty INT);
INSERT INTO sales VALUES (1, 'east', 5), (2, 'east', 2), (3, 'west', 7);

CREATE DYNAMIC TABLE variety TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT COUNT(DISTINCT shop) AS shops, SUM(DISTINCT qty) AS amounts, COUNT(*) AS n FROM sales WHERE id > 0;
-- DISTINCT makes no difference to MAX, so the input has one reader.
CREATE DYNAMIC TABLE not_shared TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT MAX(DISTINCT qty) AS most, COUNT(*) AS n FROM sales;
SELECT * FROM variety;
= 2 | 14 | 3
SELECT * FROM not_shared;
= 7 | 3

-- Repeated values and NULLs add to the plain count alone.
INSERT INTO sales VALUES (4, 'east', 5), (5, NULL, NULL);
ALTER DYNAMIC TABLE variety, not_shared REFRESH;
SELECT * FROM variety;
= 2 | 14 | 5
SELECT * FROM not_shared;
= 7 | 5

-- One value is replaced by a new one, and one by a value that is there.
UPDATE sales SET shop = 'north', qty = 2 WHERE id = 3;
ALTER DYNAMIC TABLE variety, not_shared REFRESH;
SELECT * FROM variety;
= 2 | 7 | 5
SELECT * FROM not_shared;
= 5 | 5

-- A value counts until its last row is deleted.
DELETE FROM sales WHERE id IN (1, 3);
ALTER DYNAMIC TABLE variety, not_shared REFRESH;
SELECT * FROM variety;
= 1 | 7 | 3
SELECT * FROM not_shared;
= 5 | 3

-- Every refresh after the first applied the change, and none recomputed.
SELECT name, refresh_action, COUNT(*)
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.'))
WHERE refresh_trigger = 'MANUAL' GROUP BY ALL;
= VARIETY | INCREMENTAL | 3
= NOT_SHARED | INCREMENTAL | 3
