-- What every later release must find in data.zip, some minutes after it was written.
USE SCHEMA resort.public;
USE WAREHOUSE lifts;
ALTER SESSION SET TIMEZONE = 'UTC';
SELECT * FROM passes;
= 100 | Ada | 40.00
= 101 | Bo | 25.50
= 102 | Cy | 12.00
= 103 | Di | 12.00
= 104 | Ed | 1.00
SELECT * FROM every_type;
= 12345678901234567890.125 | 0.1 | é | true | 00FF | 2030-02-03 | 04:05:06 | 2030-02-03 04:05:06.000 | 2030-02-03 04:05:06.000 +0000 | 2030-02-03 04:05:06.000 +0530 | {"a":null,"b":[1.5]}
= 12345678901234567890.125 | 0.1 | é | false | 00FF | 2030-02-03 | 04:05:06 | 2030-02-03 04:05:06.000 | 2030-02-03 04:05:06.000 +0000 | 2030-02-03 04:05:06.000 +0530 | {"a":null,"b":[1.5]}
= 1.000 | -0.5 |  | NULL |  | 0001-01-01 | 23:59:59 | 1969-12-31 23:59:59.000 | 2030-01-01 00:00:00.000 +0000 | 2030-01-01 00:00:00.000 -0700 | 2
SELECT COUNT(*), COUNT_IF(metres = 12999), (SELECT gate FROM scans WHERE metres = 77), (SELECT SUM(n) FROM churn) FROM scans;
= 12998 | 0 | g1 | 6105
SELECT COUNT(*) FROM scans AT(TIMESTAMP => '2030-01-01 00:03:00 +00:00'::TIMESTAMP_TZ);
= 12999

-- Refreshes go on from the stored state: a rule that can no longer use it must migrate it, or say here that it rebuilds.
INSERT INTO scans VALUES (104, 'g9', 5), (100, 'g1', 30000);
DELETE FROM scans WHERE metres = 20000;
ALTER DYNAMIC TABLE by_holder, latest, archive REFRESH;
SELECT holder, scans, gates, top FROM by_holder;
= Ada | 4334 | 4 | 30000
= Bo | 4332 | 4 | 12997
= Cy | 4332 | 4 | 12998
= Ed | 1 | 1 | 5
SELECT * FROM latest;
= g0 | 25992
= g1 | 60000
= g2 | 25996
= g3 | 25990
= g9 | 10
SELECT holder FROM archive WHERE id IN (100, 104);
= Ada L.
= Ed
SELECT DISTINCT name, refresh_action FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(RESULT_LIMIT => 10000))
  WHERE refresh_trigger <> 'CREATION' AND refresh_action <> 'NO_DATA' AND name IN ('BY_HOLDER', 'LATEST', 'ARCHIVE');
= ARCHIVE | INCREMENTAL
= BY_HOLDER | INCREMENTAL
= LATEST | INCREMENTAL
SELECT * FROM takings;
= 5 | 90.50

SELECT id, price, METADATA$ACTION, METADATA$ISUPDATE FROM pass_changes;
= 102 | NULL | DELETE | true
= 102 | 12.00 | INSERT | true
= 103 | 12.00 | INSERT | false
= 104 | 1.00 | INSERT | false
INSERT INTO runs SELECT 'consumed' FROM pass_changes LIMIT 1;
SELECT * FROM pass_changes;
= (none)

SELECT tickets.NEXTVAL > 104, (SELECT COUNT(*) FROM sold_before), (SELECT COUNT(*) FROM latest_copy);
= true | 4 | 4
UNDROP TABLE gone;
SELECT n FROM gone;
= 7
SELECT state_message FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => 'failing', ERROR_ONLY => TRUE));
~ Division by zero
SHOW DYNAMIC TABLES LIKE 'failing';
~ SUSPENDED
DELETE FROM divisors WHERE n = 0;
ALTER DYNAMIC TABLE failing, latest_copy REFRESH;

COPY INTO loaded FROM @exchange/seats/;
SELECT * FROM loaded;
= g0 | 6
SELECT $1, $2 FROM @exchange/seats/;
= g0 | 6

SELECT DISTINCT name, state FROM TABLE(INFORMATION_SCHEMA.TASK_HISTORY()) WHERE name IN ('NEXT_STEP', 'UNLUCKY');
= NEXT_STEP | SUCCEEDED
= UNLUCKY | FAILED
EXECUTE ALERT sold AWAIT;
+ 3600
SELECT what, COUNT(*) FROM runs GROUP BY what;
= alert | 2
= child | 2
= consumed | 1
= root | 2
SELECT COUNT(*) > 0 FROM SNOWFLAKE.ACCOUNT_USAGE.QUERY_HISTORY WHERE query_text LIKE 'CREATE SEQUENCE tickets%';
= true
SELECT SUM(credits_used) > 0 FROM SNOWFLAKE.ACCOUNT_USAGE.WAREHOUSE_METERING_HISTORY WHERE warehouse_name = 'LIFTS';
= true

SHOW INTEGRATIONS;
~ PAGER
SHOW GRANTS TO SHARE traffic;
~ BY_HOLDER
CREATE TABLE later AS SELECT 1 AS n;
USE ROLE guide;
SELECT COUNT(*) FROM holders, later;
= 5
SELECT * FROM passes;
! does not exist or not authorized
USE ROLE ACCOUNTADMIN;
