-- Under a filter on the clock, rows also come and go as time passes.
CREATE TABLE offers (id INT, ends TIMESTAMP_LTZ);
INSERT INTO offers VALUES (1, DATEADD(second, -30, CURRENT_TIMESTAMP())), (2, DATEADD(second, 30, CURRENT_TIMESTAMP())), (3, DATEADD(second, 90, CURRENT_TIMESTAMP()));

CREATE DYNAMIC TABLE running TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT id FROM offers WHERE ends > CURRENT_TIMESTAMP();
CREATE DYNAMIC TABLE ended TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT id FROM offers WHERE ends <= CURRENT_TIMESTAMP();
-- A fixed time is an ordinary constant.
CREATE DYNAMIC TABLE not_timed TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT id FROM offers WHERE ends > '2000-01-01'::TIMESTAMP_LTZ;
SELECT * FROM running;
= 2
= 3
SELECT * FROM ended;
= 1
SELECT * FROM not_timed;
= 1
= 2
= 3

-- Offer 2 ends with no change to its row. Offer 4 ends before a refresh sees it.
INSERT INTO offers VALUES (4, DATEADD(second, 30, CURRENT_TIMESTAMP())), (5, DATEADD(second, 150, CURRENT_TIMESTAMP())), (6, NULL);
+ 60
ALTER DYNAMIC TABLE running, ended, not_timed REFRESH;
SELECT * FROM running;
= 3
= 5
SELECT * FROM ended;
= 1
= 2
= 4
SELECT * FROM not_timed;
= 1
= 2
= 3
= 4
= 5

-- Offer 3 is extended before it would end, and offer 1 is opened again.
UPDATE offers SET ends = DATEADD(second, 600, CURRENT_TIMESTAMP()) WHERE id IN (1, 3);
+ 60
ALTER DYNAMIC TABLE running, ended, not_timed REFRESH;
SELECT * FROM running;
= 1
= 3
= 5
SELECT * FROM ended;
= 2
= 4
SELECT * FROM not_timed;
= 1
= 2
= 3
= 4
= 5

-- Offer 5 is deleted in the minute in which it would end, and leaves only once.
DELETE FROM offers WHERE id IN (2, 5);
+ 60
ALTER DYNAMIC TABLE running, ended, not_timed REFRESH;
SELECT * FROM running;
= 1
= 3
SELECT * FROM ended;
= 4
SELECT * FROM not_timed;
= 1
= 3
= 4

-- Every refresh after the first applied the change, and none recomputed.
SELECT name, refresh_action, COUNT(*)
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.'))
WHERE refresh_trigger = 'MANUAL' GROUP BY ALL;
= RUNNING | INCREMENTAL | 3
= ENDED | INCREMENTAL | 3
= NOT_TIMED | INCREMENTAL | 3
