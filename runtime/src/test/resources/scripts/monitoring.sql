CREATE WAREHOUSE kiln WAREHOUSE_SIZE = SMALL INITIALLY_SUSPENDED = TRUE AUTO_RESUME = FALSE;
SHOW WAREHOUSES LIKE 'kiln' ->> SELECT "state", "started_clusters", "slots" FROM $1;
= SUSPENDED | 0 | 8
CREATE TABLE pots (glaze TEXT, grams INT);
SELECT * FROM pots;
! AUTO_RESUME is FALSE
ALTER WAREHOUSE kiln RESUME;
ALTER WAREHOUSE kiln RESUME;
~ already running
ALTER WAREHOUSE kiln SET MIN_CLUSTER_COUNT = 2;
! cannot exceed MAX_CLUSTER_COUNT

ALTER SESSION SET QUERY_TAG = 'pottery';
INSERT INTO pots VALUES ('ash', 300), ('tin', 450), ('ash', 200);
CREATE DYNAMIC TABLE heavy_pots TARGET_LAG = DOWNSTREAM AS SELECT * FROM pots WHERE grams > 250;
CREATE DYNAMIC TABLE glaze_weights TARGET_LAG = '900 days' REFRESH_MODE = INCREMENTAL
  AS SELECT glaze, SUM(grams) AS grams FROM heavy_pots GROUP BY 1;
CREATE DYNAMIC TABLE loose_pots TARGET_LAG = DOWNSTREAM AS SELECT grams FROM pots;
UPDATE pots SET grams = 500 WHERE glaze = 'tin';
ALTER DYNAMIC TABLE glaze_weights REFRESH;

-- A DOWNSTREAM table shows the lag that it inherits, and the graph does not pass through base tables.
SELECT name, target_lag_sec, mean_lag_sec <= maximum_lag_sec, time_within_target_lag_ratio
FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLES(NAME => 'heavy_pots', INCLUDE_CONNECTED => TRUE));
= GLAZE_WEIGHTS | 77760000 | true | 1.000000000
= HEAVY_POTS | 77760000 | true | NULL
SELECT recommendations:target_lag FROM INFORMATION_SCHEMA.DYNAMIC_TABLES WHERE name = 'LOOSE_POTS';
~ nothing refreshes this table
SELECT * FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLES(INCLUDE_CONNECTED => TRUE));
! needs NAME

-- Stamps can be ahead of the clock, and there is then no lag to shorten.
SELECT SPLIT_PART(last_completed_dependency:qualified_name, '.', 3), inputs_with_changed_data[0]:kind::TEXT,
  inputs_with_changed_data[0]:statistics:numRegisteredRows::INT, statistics:inputWaitTimeMs >= 0, bytes_written > 0,
  lag_before_sec > lag_after_sec OR data_timestamp >= refresh_end_time, refresh_reason LIKE 'Applied the changes of %HEAVY_POTS.'
FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => 'glaze_weights', RESULT_LIMIT => 1));
= HEAVY_POTS | DYNAMIC_TABLE | 1 | true | true | true | true

ALTER DYNAMIC TABLE glaze_weights SET TARGET_LAG = '800 days';
ALTER DYNAMIC TABLE glaze_weights SUSPEND;
DROP DYNAMIC TABLE loose_pots;
SELECT name, alter_trigger[0]::TEXT, target_lag_sec / 86400, scheduling_state:state::TEXT, valid_to IS NULL, ARRAY_SIZE(inputs)
FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_GRAPH_HISTORY(HISTORY_START => DATEADD(hour, -1, CURRENT_TIMESTAMP)))
WHERE name IN ('GLAZE_WEIGHTS', 'LOOSE_POTS') ORDER BY name, valid_from;
= GLAZE_WEIGHTS | CREATE_DYNAMIC_TABLE | 900.000000 | ACTIVE | false | 1
= GLAZE_WEIGHTS | ALTER_TARGET_LAG | 800.000000 | ACTIVE | false | 1
= GLAZE_WEIGHTS | SUSPEND | 800.000000 | SUSPENDED | true | 1
= LOOSE_POTS | CREATE_DYNAMIC_TABLE | NULL | ACTIVE | false | 1
SELECT COUNT(*) FROM INFORMATION_SCHEMA.DYNAMIC_TABLE_GRAPH_HISTORY() WHERE name IN ('GLAZE_WEIGHTS', 'LOOSE_POTS');
= 1

SELECT 1 / (grams - 500) FROM pots;
! 100051
SELECT query_type, execution_status, error_code, rows_inserted, rows_updated, warehouse_size, bytes_scanned > 0
FROM TABLE(INFORMATION_SCHEMA.QUERY_HISTORY_BY_SESSION())
WHERE query_tag = 'pottery' AND (query_type IN ('INSERT', 'UPDATE') OR error_code = '100051');
= INSERT | SUCCESS | NULL | 3 | 0 | NULL | false
= UPDATE | SUCCESS | NULL | 0 | 1 | Small | true
= SELECT | FAIL | 100051 | 0 | 0 | Small | true
ALTER USER nobody SET PASSWORD = 'raku';
! NOBODY
SELECT query_text FROM TABLE(INFORMATION_SCHEMA.QUERY_HISTORY_BY_SESSION()) WHERE query_type = 'ALTER_USER';
= ALTER USER nobody SET PASSWORD = '***'
SELECT COUNT(*), MIN(q.user_name) FROM SNOWFLAKE.ACCOUNT_USAGE.DYNAMIC_TABLE_REFRESH_HISTORY r
JOIN SNOWFLAKE.ACCOUNT_USAGE.QUERY_HISTORY q USING (query_id) WHERE r.name = 'HEAVY_POTS';
= 2 | SYSTEM

-- Without MONITOR a role learns a table's name, and nothing of how it runs.
CREATE ROLE potter;
GRANT ROLE potter TO ROLE sysadmin;
SET (db, here) = (CURRENT_DATABASE(), CURRENT_SCHEMA());
GRANT USAGE ON DATABASE IDENTIFIER($db) TO ROLE potter;
GRANT USAGE ON SCHEMA IDENTIFIER($here) TO ROLE potter;
GRANT SELECT ON DYNAMIC TABLE heavy_pots TO ROLE potter;
GRANT MONITOR ON DYNAMIC TABLE glaze_weights TO ROLE potter;
USE ROLE potter;
SELECT name, state FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLES());
= GLAZE_WEIGHTS | SUSPENDED
= HEAVY_POTS | NULL
SELECT DISTINCT name FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY());
= GLAZE_WEIGHTS
SELECT COUNT(*) FROM TABLE(INFORMATION_SCHEMA.QUERY_HISTORY()) WHERE user_name = 'SYSTEM';
= 0
SELECT COUNT(*) FROM TABLE(INFORMATION_SCHEMA.WAREHOUSE_METERING_HISTORY());
= 0
USE ROLE accountadmin;
DROP ROLE potter;

-- A load counts once it has committed.
COPY INTO @%pots/ FROM pots;
BEGIN;
COPY INTO pots;
ROLLBACK;
COPY INTO pots;
SELECT status, row_count, table_name, file_size > 0 FROM TABLE(INFORMATION_SCHEMA.COPY_HISTORY(TABLE_NAME => 'pots'));
= Loaded | 3 | POTS | true

-- A Small warehouse costs 2 credits an hour, and at least a minute of that.
ALTER WAREHOUSE kiln SUSPEND;
SELECT SUM(credits_used) >= 0.0333, SUM(credits_attributed_compute_queries) > 0
FROM SNOWFLAKE.ACCOUNT_USAGE.WAREHOUSE_METERING_HISTORY WHERE warehouse_name = 'KILN';
= true | true
DROP WAREHOUSE kiln;
SELECT SUM(refreshes), SUM(credits_attributed_compute) > 0
FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_METERING_HISTORY(NAME => 'heavy_pots'));
= 2 | true
...
