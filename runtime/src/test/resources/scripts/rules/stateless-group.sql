-- A subquery of a recursive step that compares the CTE's row by other means than equality.
CREATE TABLE stays (arrives INT, leaves INT);
INSERT INTO stays VALUES (1, 4), (2, 3), (5, 8), (9, 9);

-- Each booking is the first to end of those that begin after the one before.
CREATE DYNAMIC TABLE booked TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  WITH RECURSIVE chain (free) AS (
    SELECT 0 UNION ALL SELECT (SELECT MIN(leaves) FROM stays WHERE arrives > free) FROM chain WHERE free IS NOT NULL)
  SELECT free FROM chain WHERE free > 0;
-- With an equality the subquery is grouped by itself, and keeps its accumulators.
CREATE DYNAMIC TABLE not_compared TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  WITH RECURSIVE chain (free) AS (
    SELECT 0 UNION ALL SELECT (SELECT MIN(leaves) FROM stays WHERE arrives = free + 1) FROM chain WHERE free IS NOT NULL)
  SELECT free FROM chain WHERE free > 0;
SELECT * FROM booked;
= 3
= 8
= 9

INSERT INTO stays VALUES (4, 4);
ALTER DYNAMIC TABLE booked REFRESH;
SELECT * FROM booked;
= 3
= 4
= 8
= 9

UPDATE stays SET leaves = 9 WHERE arrives = 5;
DELETE FROM stays WHERE arrives = 2;
ALTER DYNAMIC TABLE booked, not_compared REFRESH;
SELECT * FROM booked;
= 4
= 9
SELECT * FROM not_compared;
= 4
= 9

-- Every refresh after the first applied the change, and none recomputed.
SELECT name, refresh_action, COUNT(*)
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.'))
WHERE refresh_trigger = 'MANUAL' GROUP BY ALL;
= BOOKED | INCREMENTAL | 2
= NOT_COMPARED | INCREMENTAL | 1
