CREATE TABLE skis (id INT, model VARCHAR, cm INT);
INSERT INTO skis VALUES (1, 'race', 165), (2, 'tour', 178);
CREATE STREAM net ON TABLE skis COMMENT = 'net';
CREATE STREAM added ON TABLE skis APPEND_ONLY = TRUE;
CREATE STREAM whole ON TABLE skis SHOW_INITIAL_ROWS = TRUE;
CREATE STREAM whole_added ON TABLE skis APPEND_ONLY = TRUE SHOW_INITIAL_ROWS = TRUE;
CREATE TABLE seen (id INT, action VARCHAR);
SELECT * FROM net;
= (none)
SELECT SYSTEM$STREAM_HAS_DATA('net'), SYSTEM$STREAM_HAS_DATA('whole');
= false | true

-- A standard stream nets; an append-only one keeps each row as it was first written.
INSERT INTO skis VALUES (3, 'park', 170), (4, 'kids', 110);
UPDATE skis SET cm = cm + 1 WHERE id IN (1, 3);
UPDATE skis SET cm = cm WHERE id = 2;
DELETE FROM skis WHERE id = 4;
SELECT id, cm, METADATA$ACTION, METADATA$ISUPDATE FROM net;
= 1 | 165 | DELETE | true
= 1 | 166 | INSERT | true
= 3 | 171 | INSERT | false
SELECT COUNT(DISTINCT METADATA$ROW_ID), MAX(LENGTH(METADATA$ROW_ID)) FROM net;
= 2 | 40
SELECT id, cm, METADATA$ACTION, METADATA$ISUPDATE FROM added;
= 3 | 170 | INSERT | false
= 4 | 110 | INSERT | false
SELECT id, cm, METADATA$ISUPDATE FROM whole;
= 1 | 166 | false
= 2 | 178 | false
= 3 | 171 | false
SELECT SUM(cm) FROM whole_added;
= 623
SELECT w.id FROM whole w JOIN added a USING (METADATA$ROW_ID);
= 3
SELECT id, cm FROM skis CHANGES(INFORMATION => APPEND_ONLY) AT(STREAM => 'net');
= 3 | 170
= 4 | 110
SELECT SUM(cm) FROM skis AT(STREAM => 'net');
= 343
CREATE STREAM twin ON TABLE skis AT(STREAM => 'net');

-- A failed statement and a rollback leave the offset; any committed DML moves it past everything.
INSERT INTO seen SELECT id / 0, 'x' FROM net;
! 100051
BEGIN;
INSERT INTO seen SELECT id, METADATA$ACTION FROM net;
= 3
INSERT INTO skis VALUES (5, 'powder', 190);
SELECT COUNT(*) FROM net;
= 3
ROLLBACK;
BEGIN;
INSERT INTO seen SELECT id, METADATA$ACTION FROM net;
= 3
INSERT INTO skis VALUES (5, 'powder', 190);
INSERT INTO seen SELECT id, METADATA$ACTION FROM net;
= 3
COMMIT;
SELECT id FROM net;
= 5
INSERT INTO seen SELECT id, 'x' FROM net WHERE 0 = 1;
SELECT SYSTEM$STREAM_HAS_DATA('net');
= false
CREATE TABLE copied AS SELECT id FROM whole;
CREATE TEMPORARY TABLE held AS SELECT id FROM twin;
SELECT (SELECT COUNT(*) FROM copied), (SELECT COUNT(*) FROM whole), (SELECT COUNT(*) FROM held), (SELECT COUNT(*) FROM twin);
= 4 | 0 | 4 | 0
DELETE FROM skis WHERE id = 5;
DELETE FROM copied USING whole WHERE copied.id = whole.id;
= 1
SELECT COUNT(*) FROM whole;
= 0
CREATE STAGE outbox;
COPY INTO @outbox FROM twin;
SELECT COUNT(*) FROM twin;
= 0

-- Views and dynamic tables.
CREATE TABLE racks (model VARCHAR, rack INT);
INSERT INTO racks VALUES ('race', 1), ('tour', 2);
CREATE VIEW placed AS SELECT id, rack FROM skis JOIN racks USING (model) WHERE cm > 100 UNION ALL SELECT 0, rack FROM racks;
CREATE STREAM moves ON VIEW placed;
CREATE DYNAMIC TABLE lengths TARGET_LAG = DOWNSTREAM AS SELECT model, MAX(cm) AS cm FROM skis GROUP BY model;
CREATE STREAM longest ON DYNAMIC TABLE lengths;
UPDATE racks SET rack = 7 WHERE model = 'race';
SET before = LAST_QUERY_ID();
UPDATE skis SET cm = 90 WHERE id = 2;
SET after = LAST_QUERY_ID();
UPDATE skis SET cm = 167 WHERE id = 1;
SELECT id, rack, METADATA$ACTION, METADATA$ISUPDATE FROM moves;
= 0 | 1 | DELETE | true
= 0 | 7 | INSERT | true
= 1 | 1 | DELETE | true
= 1 | 7 | INSERT | true
= 2 | 2 | DELETE | false
SELECT p.id, METADATA$ACTION FROM placed CHANGES(INFORMATION => DEFAULT) AT(STATEMENT => $before) p;
= 2 | DELETE
SELECT cm FROM skis CHANGES(INFORMATION => DEFAULT) AT(STATEMENT => $before) END(STATEMENT => $after);
= 178
= 90
SELECT cm FROM skis CHANGES(INFORMATION => DEFAULT) AT(STATEMENT => $after) END(STATEMENT => $before);
! lies before their start
ALTER DYNAMIC TABLE lengths REFRESH;
SELECT cm, METADATA$ACTION, METADATA$ISUPDATE FROM longest WHERE model = 'tour';
= 178 | DELETE | true
= 90 | INSERT | true
CREATE VIEW totals AS SELECT SUM(cm) AS cm FROM skis;
CREATE STREAM no ON VIEW totals;
! has an aggregate
CREATE STREAM no ON TABLE lengths;
! is a dynamic table
CREATE STREAM no ON DYNAMIC TABLE lengths APPEND_ONLY = TRUE;
! APPEND_ONLY does not apply
CREATE STREAM no ON STAGE outbox;
! not supported
CREATE STREAM skis ON TABLE racks;
! already exists
CREATE DYNAMIC TABLE no AS SELECT id FROM net;
! streams
INSERT INTO net VALUES (1, 'x', 1);
! is a stream
SELECT * FROM skis CHANGES(INFORMATION => DEFAULT);
! needs AT or BEFORE

-- A stream follows its table's columns and name, and goes stale with it.
INSERT INTO seen SELECT id, 'x' FROM net;
ALTER TABLE skis ADD COLUMN waxed BOOLEAN;
ALTER TABLE skis RENAME TO planks;
TRUNCATE TABLE planks;
SELECT id, waxed, METADATA$ACTION FROM net;
= 1 | NULL | DELETE
= 2 | NULL | DELETE
= 3 | NULL | DELETE
SHOW STREAMS LIKE 'net' ->> SELECT "source_type", "stale", "mode", "comment", "stale_after" > CURRENT_TIMESTAMP FROM $1;
= Table | false | DEFAULT | net | true
SELECT GET_DDL('STREAM', 'added');
~ PLANKS APPEND_ONLY = TRUE;
SELECT COUNT(*) FROM INFORMATION_SCHEMA.TABLES WHERE table_name = 'NET';
= 0
ALTER TABLE planks SET DATA_RETENTION_TIME_IN_DAYS = 0 MAX_DATA_EXTENSION_TIME_IN_DAYS = 0;
SELECT * FROM net;
! is stale: a change waited
CREATE OR REPLACE TABLE planks (id INT);
SELECT * FROM added;
! is stale: what it was created on
DESCRIBE STREAM added ->> SELECT "stale" FROM $1;
= true
DROP STREAM added;

-- UNDROP of its schema brings a stream back at its offset.
CREATE SCHEMA shed;
CREATE TABLE poles (id INT);
CREATE STREAM new_poles ON TABLE poles;
INSERT INTO poles VALUES (1);
INSERT INTO public.seen SELECT id, 'x' FROM new_poles;
INSERT INTO poles VALUES (2);
DROP SCHEMA shed;
UNDROP SCHEMA shed;
SELECT id FROM shed.new_poles;
= 2
