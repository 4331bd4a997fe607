-- The clock starts at midnight UTC, so AGE is the minutes since then, plus the row's own.
CREATE TABLE lifts (id INT, opened TIMESTAMP_NTZ, note TEXT);
INSERT INTO lifts SELECT column1, DATEADD(minute, -100 * column1, '2030-01-01'::TIMESTAMP_NTZ), 'a' FROM VALUES (1), (2), (3);
CREATE VIEW aged AS SELECT id, DATEDIFF(minute, opened, SYSDATE()) AS age FROM lifts;
CREATE DYNAMIC TABLE ages TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL CLUSTER BY (age) AS SELECT * FROM aged;
CREATE DYNAMIC TABLE passed TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS SELECT * FROM ages WHERE id < 3;
CREATE DYNAMIC TABLE oldest TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS SELECT id FROM ages WHERE age > 205;
CREATE DYNAMIC TABLE wrong REFRESH_MODE = INCREMENTAL AS SELECT SUM(age) AS total FROM aged;
! beneath an aggregate
EXPLAIN DYNAMIC TABLE ages;
~ Columns that read the clock: AGE
CREATE STREAM moved ON DYNAMIC TABLE ages;
CREATE VIEW ids AS SELECT id FROM ages;
CREATE STREAM ids_moved ON VIEW ids;
+ 60
SET first = CURRENT_TIMESTAMP();
+ 540

-- Time alone moves nothing, and any new data moves every row.
ALTER DYNAMIC TABLE ages REFRESH;
~ No new data
ALTER DYNAMIC TABLE ages VERIFY ->> SELECT "missing_rows", "extra_rows" FROM $1;
= 0 | 0
UPDATE lifts SET note = 'b';
ALTER DYNAMIC TABLE ages, passed, oldest REFRESH;
SELECT * FROM ages WHERE age > 300;
= 3 | 310
SELECT * FROM passed;
= 1 | 110
= 2 | 210
SELECT * FROM oldest;
= 2
= 3
SELECT SYSTEM$STREAM_HAS_DATA('moved'), SYSTEM$STREAM_HAS_DATA('ids_moved');
= true | false
SELECT age, METADATA$ACTION, METADATA$ISUPDATE FROM moved WHERE id = 1;
= 100 | DELETE | true
= 110 | INSERT | true
+ 600
DELETE FROM lifts WHERE id = 3;
ALTER DYNAMIC TABLE ages REFRESH;
~ "insertedRows":0
SELECT SUM(age) FROM ages AT (TIMESTAMP => $first);
= 600
SELECT age, METADATA$ACTION FROM ages CHANGES (INFORMATION => DEFAULT) AT (TIMESTAMP => $first) WHERE id > 1;
= 200 | DELETE
= 300 | DELETE
= 220 | INSERT
SELECT id, METADATA$ACTION FROM ids_moved;
= 3 | DELETE
CREATE STAGE outbox;
COPY INTO @outbox FROM ages;
SELECT $2 FROM @outbox;
= 120
= 220

-- A clone keeps the instant, and as a table it can be changed.
CREATE TABLE past CLONE ages AT (TIMESTAMP => $first);
CREATE TABLE copied CLONE ages;
CREATE DYNAMIC TABLE twin CLONE ages;
CREATE STREAM copied_moved ON TABLE copied;
+ 600
SELECT (SELECT SUM(age) FROM past), (SELECT SUM(age) FROM twin);
= 600 | 340
UPDATE copied SET id = 5 WHERE age = 120;
INSERT INTO copied VALUES (6, 7);
SELECT * FROM copied;
= 5 | 120
= 2 | 220
= 6 | 7
SELECT id, age, METADATA$ACTION FROM copied_moved;
= 1 | 120 | DELETE
= 5 | 120 | INSERT
= 6 | 7 | INSERT
ALTER DYNAMIC TABLE twin REFRESH;
SELECT SUM(age) FROM twin;
= 360

-- The rows need neither their view nor their definition.
DROP VIEW aged;
DROP DYNAMIC TABLE twin;
UNDROP DYNAMIC TABLE twin;
SELECT SUM(age) FROM twin;
= 360
CREATE VIEW aged AS SELECT id, DATEDIFF(minute, (opened + INTERVAL '1 day')::DATE, SYSDATE()) AS age FROM lifts;
ALTER DYNAMIC TABLE passed REFRESH;
SELECT * FROM passed;
= 1 | 30
= 2 | 30
+ 60
CREATE OR ALTER DYNAMIC TABLE ages TARGET_LAG = DOWNSTREAM AS SELECT id, DATEDIFF(minute, opened, '2030-01-01') AS age FROM lifts;
ALTER DYNAMIC TABLE passed REFRESH;
SELECT * FROM passed;
= 1 | 100
= 2 | 200
SELECT SUM(age) FROM ages AT (OFFSET => -30);
= 60
SELECT SUM(age) FROM ages AT (TIMESTAMP => $first);
= 600
+ 540

-- A row keeps the values that it had when it froze.
CREATE DYNAMIC TABLE kept TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL FROZEN WHERE (id < 2) AS
  SELECT id, DATEDIFF(minute, opened, SYSDATE()) AS age FROM lifts;
CREATE DYNAMIC TABLE late TARGET_LAG = DOWNSTREAM AS SELECT id, DATEDIFF(minute, opened, SYSDATE()) AS age FROM lifts;
+ 60
SET second = CURRENT_TIMESTAMP();
+ 540
INSERT INTO lifts VALUES (3, '2030-01-01', 'c'), (4, '2030-01-01', 'd');
ALTER DYNAMIC TABLE kept, late REFRESH;
ALTER DYNAMIC TABLE kept SET FROZEN WHERE (id < 3);
ALTER DYNAMIC TABLE late SET FROZEN WHERE (id < 3);
DELETE FROM late WHERE id = 1;
+ 600
DELETE FROM lifts WHERE id = 4;
ALTER DYNAMIC TABLE kept REFRESH;
SELECT * FROM kept;
= 1 | 140
= 2 | 250
= 3 | 60
ALTER DYNAMIC TABLE kept VERIFY ->> SELECT "missing_rows", "extra_rows" FROM $1;
= 0 | 0
CREATE DYNAMIC TABLE filled TARGET_LAG = DOWNSTREAM FROZEN WHERE (id < 3) BACKFILL FROM late AS
  SELECT id, DATEDIFF(minute, opened, SYSDATE()) AS age FROM lifts;
SELECT * FROM filled;
= 2 | 250
= 3 | 60
SELECT * FROM late AT (TIMESTAMP => $second);
= 1 | 140
= 2 | 240
ALTER DYNAMIC TABLE kept UNSET FROZEN WHERE;
ALTER DYNAMIC TABLE kept REFRESH;
SELECT SUM(age) FROM kept;
= 480
ALTER DYNAMIC TABLE kept SET FROZEN WHERE (age > 200);
+ 600
UPDATE lifts SET note = 'e';
ALTER DYNAMIC TABLE kept REFRESH;
SELECT * FROM kept;
= 1 | 170
= 2 | 260
= 3 | 70

-- A table that passes the column on follows its input while rows freeze there, and thaw.
CREATE DYNAMIC TABLE source TARGET_LAG = DOWNSTREAM AS SELECT id, DATEDIFF(minute, opened, SYSDATE()) AS age FROM lifts;
CREATE DYNAMIC TABLE doubled TARGET_LAG = DOWNSTREAM AS SELECT id, 2 * age AS age FROM source;
+ 600
UPDATE lifts SET note = 'f';
ALTER DYNAMIC TABLE doubled REFRESH;
~ "insertedRows":0
ALTER DYNAMIC TABLE doubled REFRESH;
~ No new data
ALTER DYNAMIC TABLE source SET FROZEN WHERE (id = 1);
+ 600
UPDATE lifts SET note = 'g';
ALTER DYNAMIC TABLE doubled REFRESH;
SELECT * FROM doubled;
= 1 | 360
= 2 | 580
= 3 | 180
ALTER DYNAMIC TABLE source UNSET FROZEN WHERE;
+ 600
ALTER DYNAMIC TABLE doubled REFRESH;
SELECT SUM(age) FROM doubled;
= 1200
ALTER DYNAMIC TABLE doubled VERIFY ->> SELECT "missing_rows", "extra_rows" FROM $1;
= 0 | 0
