CREATE TABLE tides (day INT, port TEXT, cm INT);
INSERT INTO tides VALUES (1, 'a', 10), (2, 'a', 20), (3, 'a', 30), (4, 'a', 40);
CREATE DYNAMIC TABLE wrong FROZEN WHERE (cm > 5) AS SELECT day, SUM(cm) AS cm FROM tides GROUP BY day;
! cannot use CM
CREATE DYNAMIC TABLE wrong FROZEN WHERE (day > DAY(CURRENT_DATE)) AS SELECT day FROM tides;
! as time passes
CREATE DYNAMIC TABLE wrong FROZEN WHERE (port = 'a') AS SELECT day FROM tides;
! PORT
CREATE DYNAMIC TABLE logbook TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL IMMUTABLE WHERE (day < 3) AS SELECT day, cm FROM tides;
CREATE DYNAMIC TABLE daily TARGET_LAG = DOWNSTREAM REFRESH_MODE = FULL FROZEN WHERE (day < 3) AS SELECT day, SUM(cm) AS cm FROM tides GROUP BY day;

-- Frozen rows outlive their source, and a row that leaves the region is stored twice.
DELETE FROM tides WHERE day = 1;
UPDATE tides SET day = 5 WHERE day = 2;
INSERT INTO tides VALUES (0, 'a', 99);
ALTER DYNAMIC TABLE logbook, daily REFRESH;
UPDATE tides SET cm = cm + 1;
ALTER DYNAMIC TABLE logbook, daily REFRESH;
SELECT day, cm, METADATA$IS_FROZEN FROM logbook;
= 1 | 10 | true
= 2 | 20 | true
= 3 | 31 | false
= 4 | 41 | false
= 5 | 21 | false
SELECT SUM(cm), COUNT(*) FROM daily;
= 123 | 5
ALTER DYNAMIC TABLE logbook VERIFY ->> SELECT "missing_rows", "extra_rows" FROM $1;
= 0 | 0

-- Widening is free, and a rebuild leaves the region alone.
ALTER DYNAMIC TABLE logbook SET FROZEN WHERE (day <= 3);
UPDATE tides SET cm = 0;
ALTER DYNAMIC TABLE logbook REFRESH;
SELECT refresh_action FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => 'logbook', RESULT_LIMIT => 1));
= INCREMENTAL
CREATE OR REPLACE TABLE tides AS SELECT 4 AS day, 'b' AS port, 44 AS cm UNION ALL SELECT 1, 'b', 11;
ALTER DYNAMIC TABLE logbook REFRESH;
UPDATE tides SET cm = cm + 1;
ALTER DYNAMIC TABLE logbook REFRESH;
SELECT SUM(cm), COUNT(*) FROM logbook;
= 106 | 4
CREATE OR ALTER DYNAMIC TABLE logbook TARGET_LAG = DOWNSTREAM FROZEN WHERE (day <= 3) AS SELECT day, cm::TEXT AS cm FROM tides;
! would lose their values of CM
SHOW DYNAMIC TABLES LIKE 'logbook' ->> SELECT "immutable_where" FROM $1;
= IMMUTABLE WHERE (day <= 3)

-- Its owner can change frozen rows, and no others. Consumers follow.
CREATE DYNAMIC TABLE tally TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS SELECT SUM(cm) AS cm FROM logbook;
DELETE FROM logbook WHERE day = 1;
= 1
UPDATE logbook SET cm = 0 WHERE day >= 3;
! Only the frozen rows
UPDATE logbook SET day = 9 WHERE day = 2;
! must stay frozen
INSERT INTO logbook VALUES (7, 1);
! Only the frozen rows
INSERT INTO logbook VALUES (0, 1000);
MERGE INTO logbook l USING (SELECT 2 AS day UNION ALL SELECT -1) n ON l.day = n.day
WHEN MATCHED THEN UPDATE SET cm = 200 WHEN NOT MATCHED THEN INSERT VALUES (n.day, 3);
= 1 | 1
TRUNCATE TABLE logbook;
! come from its query
ALTER DYNAMIC TABLE tally REFRESH;
SELECT * FROM tally;
= 1279

ALTER DYNAMIC TABLE logbook UNSET IMMUTABLE WHERE;
ALTER DYNAMIC TABLE daily SET FROZEN WHERE (day < 2);
ALTER DYNAMIC TABLE logbook, daily REFRESH;
SELECT * FROM logbook;
= 1 | 12
= 4 | 45
SELECT * FROM daily;
= 1 | 10
= 4 | 45
