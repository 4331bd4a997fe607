CREATE SCHEMA maps DATA_RETENTION_TIME_IN_DAYS = 5 COMMENT = 'paper';
CREATE TRANSIENT TABLE trails (id INT PRIMARY KEY, name VARCHAR(30) DEFAULT 'path' COMMENT 'it''s short', km NUMBER(5,1))
  CLUSTER BY (km) COMMENT = 'marked';
CREATE VIEW trail_names AS SELECT name FROM trails;
CREATE DYNAMIC TABLE trail_count TARGET_LAG = '120 minutes' AS SELECT COUNT(*) AS n FROM trails;
INSERT INTO trails (id) VALUES (1), (2);

SHOW TABLES ->> SELECT "name", "kind", "rows", "retention_time", "cluster_by", "is_dynamic" FROM $1;
= TRAILS | TRANSIENT | 2 | 5 | LINEAR(km) | N
= TRAIL_COUNT | TABLE | 1 | 5 |  | Y
SHOW TERSE OBJECTS LIKE 'trail\\_%' IN SCHEMA maps ->> SELECT "name", "kind" FROM $1;
= TRAIL_COUNT | TABLE
= TRAIL_NAMES | VIEW
SHOW OBJECTS STARTS WITH 'TRAIL' LIMIT 1 FROM 'TRAILS' ->> SELECT "name" FROM $1;
= TRAIL_COUNT
SHOW TABLES IN SCHEMA public;
= (none)
SHOW SCHEMAS ->> SELECT "name", "is_current", "comment" FROM $1;
= MAPS | Y | paper
= PUBLIC | N |
SHOW DATABASES LIKE 'firn' ->> SELECT "name" FROM $1;
= FIRN
SHOW VIEWS;
~ SELECT name FROM trails
SHOW COLUMNS LIKE 'km' IN TABLE trails ->> SELECT "data_type" FROM $1;
= {"type":"FIXED","precision":5,"scale":1,"nullable":true}
SHOW PRIMARY KEYS IN trails ->> SELECT "column_name" FROM $1;
= ID
DESCRIBE TABLE trails ->> SELECT "name", "type", "null?", "default", "primary key", "comment" FROM $1;
= ID | NUMBER(38,0) | N | NULL | Y | NULL
= NAME | VARCHAR(30) | Y | 'path' | N | it's short
= KM | NUMBER(5,1) | Y | NULL | N | NULL
DESCRIBE SCHEMA maps ->> SELECT COUNT(*) FROM $1;
= 3

COMMENT ON TABLE trails IS 'blazed';
ALTER VIEW trail_names SET COMMENT = 'short';
ALTER SCHEMA maps UNSET COMMENT;
SELECT table_name, table_type, row_count, comment FROM information_schema.tables;
= TRAILS | BASE TABLE | 2 | blazed
= TRAIL_COUNT | BASE TABLE | 1 | NULL
= TRAIL_NAMES | VIEW | NULL | short
SELECT column_name, data_type, numeric_scale, character_maximum_length FROM information_schema.columns
WHERE table_name = 'TRAILS' ORDER BY ordinal_position;
= ID | NUMBER | 0 | NULL
= NAME | TEXT | NULL | 30
= KM | NUMBER | 1 | NULL
SELECT table_name FROM information_schema.views;
= TRAIL_NAMES
SELECT schema_name, comment FROM information_schema.schemata;
= MAPS | NULL
= PUBLIC | NULL
SELECT COUNT(*) FROM firn.information_schema.tables WHERE table_schema = 'MAPS';
= 0

SELECT GET_DDL('TABLE', 'trails');
~ create or replace TRANSIENT TABLE TRAILS
~ NAME VARCHAR(30) DEFAULT 'path' COMMENT 'it''s short'
~ primary key (ID)
SELECT GET_DDL('dynamic_table', 'maps.trail_count');
~ target_lag = '2 hours'
SELECT GET_DDL('TABLE', 'nowhere');
! 002003
SELECT GET_DDL('TABLE', name) FROM trails;
! must be a constant

DROP SCHEMA maps RESTRICT;
! holds tables
USE SCHEMA information_schema;
SELECT CURRENT_SCHEMA(), COUNT(*) FROM tables;
= INFORMATION_SCHEMA | 3
CREATE TRANSIENT SCHEMA sketches;
CREATE TABLE draft (n INT);
SELECT is_transient FROM information_schema.tables WHERE table_name = 'DRAFT';
= YES

CREATE SCHEMA kit;
CREATE TABLE pegs (id INT AUTOINCREMENT PRIMARY KEY, code TEXT UNIQUE) ENABLE_SCHEMA_EVOLUTION = FALSE COMMENT = 'steel';
CREATE SEQUENCE tickets START 5;
CREATE FUNCTION half(n FLOAT) RETURNS FLOAT AS 'n / 2';
CREATE PROCEDURE idle() RETURNS INT AS BEGIN RETURN 1; END;
CREATE STAGE shelf;
CREATE FILE FORMAT notes TYPE = JSON;
SHOW UNIQUE KEYS IN pegs ->> SELECT "column_name" FROM $1;
= CODE
SELECT constraint_type FROM information_schema.table_constraints WHERE table_name = 'PEGS';
= PRIMARY KEY
= UNIQUE
SELECT sequence_name, next_value FROM information_schema.sequences WHERE sequence_schema = 'KIT';
= TICKETS | 5
SELECT argument_signature, data_type, function_definition FROM information_schema.functions WHERE function_name = 'HALF';
= (N FLOAT) | FLOAT | n / 2
SELECT procedure_name, stage_type, file_format_type
  FROM information_schema.procedures, information_schema.stages, information_schema.file_formats;
= IDLE | Internal Named | JSON
SELECT comment FROM snowflake.account_usage.tables
  WHERE table_catalog = CURRENT_DATABASE() AND table_name = 'PEGS' AND deleted IS NULL;
= steel
CREATE OR REPLACE TABLE pegs COPY = (COMMENTS, GRANTS) AS SELECT 1 AS id, 2 AS a, 3 AS b;
ALTER TABLE pegs MODIFY COLUMN id SET TAG owner = 'x', cost.centre = 'y';
~ SET TAG has no effect
ALTER TABLE pegs DROP (a, b);
ALTER TABLE pegs ADD COLUMN IF NOT EXISTS id INT, COLUMN IF NOT EXISTS mm INT;
SELECT GET_DDL('TABLE', 'pegs');
~ steel
~ MM NUMBER
CREATE RECURSIVE VIEW rungs (n) AS SELECT 1 UNION ALL SELECT n + 1 FROM rungs WHERE n < 3;
COMMENT ON COLUMN rungs.n IS 'from below';
SELECT SUM(n), ANY_VALUE(comment) FROM rungs, information_schema.columns WHERE table_name = 'RUNGS';
= 6 | from below
DEFINE DYNAMIC TABLE peg_count TARGET_LAG = '1 day' AS SELECT COUNT(*) AS n FROM pegs;
DEFINE DYNAMIC TABLE peg_count TARGET_LAG = '2 days' AS SELECT COUNT(*) AS n FROM pegs;
~ successfully altered
SET colour = 'red';
SELECT GETVARIABLE('COLOUR'), GETVARIABLE('SHADE');
= red | NULL
