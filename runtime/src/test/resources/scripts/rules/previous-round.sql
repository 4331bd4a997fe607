-- The step's other inputs act on the stored rows of every round.
CREATE TABLE limits (top INT);
INSERT INTO limits VALUES (3);

CREATE DYNAMIC TABLE series TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < (SELECT MAX(top) FROM limits))
  SELECT n FROM up;
SELECT MAX(n), COUNT(*) FROM series;
= 3 | 3

INSERT INTO limits VALUES (5);
ALTER DYNAMIC TABLE series REFRESH;
SELECT MAX(n), COUNT(*) FROM series;
= 5 | 5

-- So many rounds are computed afresh, and only their difference is handed on.
UPDATE limits SET top = 500 WHERE top = 5;
ALTER DYNAMIC TABLE series REFRESH;
SELECT MAX(n), COUNT(*) FROM series;
= 500 | 500

DELETE FROM limits;
ALTER DYNAMIC TABLE series REFRESH;
SELECT * FROM series;
= 1

-- Every refresh after the first applied the change, and none recomputed.
SELECT name, refresh_action, COUNT(*)
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.'))
WHERE refresh_trigger = 'MANUAL' GROUP BY ALL;
= SERIES | INCREMENTAL | 3
