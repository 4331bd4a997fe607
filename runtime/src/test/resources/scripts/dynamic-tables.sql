CREATE TABLE snowfall (station VARCHAR, cm INT, hours INT);
INSERT INTO snowfall VALUES ('top', 10, 2), ('top', 20, 4), ('base', 3, 1);

CREATE DYNAMIC TABLE bad TARGET_LAG = 'soon' AS SELECT cm FROM snowfall;
! TARGET_LAG must be
! 'soon'
CREATE DYNAMIC TABLE bad TARGET_LAG = '0 seconds' AS SELECT cm FROM snowfall;
! from '100 milliseconds'
CREATE DYNAMIC TABLE bad TARGET_LAG = '99 ms' AS SELECT cm FROM snowfall;
! from '100 milliseconds'
CREATE DYNAMIC TABLE bad TARGET_LAG = '999999999999 days' AS SELECT cm FROM snowfall;
! to '3650 days'
CREATE DYNAMIC TABLE bad TARGET_LAGG = '1 day' AS SELECT cm FROM snowfall;
! Did you mean TARGET_LAG?
CREATE DYNAMIC TABLE bad WAREHOUSE = nowhere AS SELECT cm FROM snowfall;
! NOWHERE
CREATE DYNAMIC TABLE bad REFRESH_MODE = SOMETIMES AS SELECT cm FROM snowfall;
! REFRESH_MODE must be
CREATE DYNAMIC TABLE bad REFRESH_MODE = INCREMENTAL AS SELECT cm, RANDOM() AS r FROM snowfall;
! line 1, column 67
! RANDOM
CREATE DYNAMIC TABLE bad AS SELECT table_name FROM information_schema.tables;
! cannot read
CREATE DYNAMIC TABLE bad AS SELECT cm / 0 AS x FROM snowfall;
! 100051
SHOW DYNAMIC TABLES;
= (none)

CREATE DYNAMIC TABLE rates LAG = downstream WAREHOUSE = 'compute_wh' AS SELECT station, cm / hours AS rate FROM snowfall;
~ will not refresh by itself
CREATE DYNAMIC TABLE worst (station, rate NUMBER(4,1) COMMENT 'cm/h') TARGET_LAG = '3000 days' REFRESH_MODE = 'incremental'
  DATA_METRIC_SCHEDULE = '5 minutes' AS (SELECT station, MAX(rate) FROM rates GROUP BY 1);
~ DATA_METRIC_SCHEDULE has no effect
CREATE DYNAMIC TABLE dice TARGET_LAG = DOWNSTREAM AS SELECT RANDOM() AS r FROM snowfall;
~ FULL refresh mode was selected
SHOW DYNAMIC TABLES ->> SELECT "name", "target_lag", "refresh_mode", "rows", "scheduling_state" FROM $1;
= DICE | DOWNSTREAM | FULL | 3 | ACTIVE
= RATES | DOWNSTREAM | INCREMENTAL | 3 | ACTIVE
= WORST | 3000 days | INCREMENTAL | 2 | ACTIVE
DELETE FROM worst;
! WORST is a dynamic table
CREATE OR REPLACE DYNAMIC TABLE rates AS SELECT station, rate FROM worst;
! cycle

-- Refreshing a table refreshes what it reads.
INSERT INTO snowfall VALUES ('base', 8, 2);
ALTER DYNAMIC TABLE worst REFRESH;
~ "insertedRows":1
SELECT * FROM worst;
= top | 5.0
= base | 4.0
ALTER DYNAMIC TABLE worst REFRESH;
~ No new data
ALTER DYNAMIC TABLE worst VERIFY ->> SELECT "missing_rows", "extra_rows" FROM $1;
= 0 | 0
SELECT refresh_trigger, refresh_action, rows_inserted, statistics:numDeletedRows, batches_from_inbox + batches_from_versions
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME => 'public.worst')) ORDER BY refresh_start_time;
= CREATION | REINITIALIZE | 2 | 0 | 0
= MANUAL | INCREMENTAL | 1 | 1 | 1
= MANUAL | NO_DATA | 0 | 0 | 0
SELECT COUNT(*) FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.', RESULT_LIMIT => 2));
= 2
SELECT * FROM TABLE(information_schema.dynamic_table_refresh_history(RESULT_LIMIT => 0));
! RESULT_LIMIT must be
EXPLAIN DYNAMIC TABLE worst;
~ RATES
EXPLAIN CREATE DYNAMIC TABLE imagined AS SELECT SUM(cm) AS total FROM snowfall;
~ SNOWFALL
EXPLAIN SELECT * FROM imagined;
! 002003

-- A failure keeps the last good rows, and heals with the data.
INSERT INTO snowfall VALUES ('mid', 1, 0);
ALTER DYNAMIC TABLE worst REFRESH;
! ivision by zero
SELECT COUNT(*) FROM worst;
= 2
SELECT state, state_code FROM TABLE(information_schema.dynamic_table_refresh_history(NAME => 'RATES', ERROR_ONLY => TRUE));
= FAILED | 100051
BEGIN;
UPDATE snowfall SET hours = 1 WHERE hours = 0;
ALTER DYNAMIC TABLE worst REFRESH;
! 002743
COMMIT;
ALTER DYNAMIC TABLE worst, worst REFRESH;
! named twice

-- Suspension spreads downstream, and a short lag needs no REFRESH.
ALTER DYNAMIC TABLE rates SUSPEND;
ALTER DYNAMIC TABLE worst SET TARGET_LAG = '1 second';
ALTER DYNAMIC TABLE worst RESUME;
~ stays suspended
SELECT name, scheduling_state:reason_code::VARCHAR FROM information_schema.dynamic_tables WHERE state = 'SUSPENDED';
= RATES | USER_SUSPENDED
= WORST | UPSTREAM_USER_SUSPENDED
ALTER DYNAMIC TABLE rates RESUME;
SELECT rate FROM worst WHERE station = 'mid';
...
= 1.0
ALTER DYNAMIC TABLE worst SET REFRESH_MODE = FULL;
! CREATE OR ALTER
ALTER DYNAMIC TABLE worst UNSET TARGET_LAG;
! cannot be unset
DROP DYNAMIC TABLE worst;

CREATE DYNAMIC TABLE later TARGET_LAG = DOWNSTREAM INITIALIZE = ON_SCHEDULE AS SELECT station FROM snowfall;
SELECT * FROM later;
! 002741
ALTER DYNAMIC TABLE later SET REFRESH_ON_QUERY = TRUE;
SELECT COUNT(*) FROM later;
= 5

-- An overflow of 64 bits keeps the refreshes wide, until a recompute finds that the values fit again.
CREATE TABLE grains (n INT);
INSERT INTO grains VALUES (9000000000000000000);
CREATE DYNAMIC TABLE heap TARGET_LAG = DOWNSTREAM AS SELECT SUM(n) AS n FROM grains;
INSERT INTO grains VALUES (9000000000000000000);
ALTER DYNAMIC TABLE heap REFRESH;
DELETE FROM grains;
ALTER DYNAMIC TABLE heap REFRESH;
ALTER DYNAMIC TABLE heap REFRESH;
CREATE OR REPLACE TABLE grains (n INT);
ALTER DYNAMIC TABLE heap REFRESH;
SELECT refresh_action, width
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME => 'public.heap')) ORDER BY refresh_start_time;
= REINITIALIZE | NARROW
= INCREMENTAL | WIDE
= INCREMENTAL | WIDE
= NO_DATA | NULL
= REINITIALIZE | NARROW
