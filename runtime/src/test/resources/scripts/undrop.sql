CREATE TABLE nets (id INT AUTOINCREMENT, fish INT);
INSERT INTO nets (fish) VALUES (5), (7);
CREATE DYNAMIC TABLE landed TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS SELECT SUM(fish) AS fish FROM nets;
DROP TABLE nets;
ALTER DYNAMIC TABLE landed REFRESH;
! NETS
SHOW TABLES HISTORY LIKE 'nets' ->> SELECT "name", "dropped_on" IS NOT NULL FROM $1;
= NETS | true
UNDROP TABLE nets;
INSERT INTO nets (fish) VALUES (1);
SELECT COUNT(DISTINCT id) FROM nets;
= 3
DROP DYNAMIC TABLE landed;
UNDROP DYNAMIC TABLE landed;
SELECT * FROM landed;
= 12
ALTER DYNAMIC TABLE landed REFRESH;
SELECT refresh_action, (SELECT fish FROM landed)
FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => 'landed', RESULT_LIMIT => 1));
= INCREMENTAL | 13

-- OR REPLACE drops too, and the latest comes back first.
CREATE OR REPLACE TABLE nets AS SELECT 100 AS fish;
UNDROP TABLE nets;
! Rename it
ALTER TABLE nets RENAME TO mistake;
UNDROP TABLE nets;
SELECT SUM(fish) FROM nets;
= 13
ALTER TABLE mistake SET DATA_RETENTION_TIME_IN_DAYS = 0;
DROP TABLE mistake;
UNDROP TABLE mistake;
! 002003
UNDROP VIEW anything;
! not supported

-- Only its owner brings an object back, and to others it was never there.
CREATE ROLE deckhand;
GRANT ROLE deckhand TO ROLE sysadmin;
SET (db, here) = (CURRENT_DATABASE(), CURRENT_SCHEMA());
GRANT USAGE ON DATABASE IDENTIFIER($db) TO ROLE deckhand;
GRANT USAGE, CREATE TABLE ON SCHEMA IDENTIFIER($here) TO ROLE deckhand;
CREATE TABLE wages (n INT);
GRANT SELECT ON TABLE nets TO ROLE deckhand;
DROP TABLE wages;
DROP TABLE nets;
USE ROLE deckhand;
UNDROP TABLE wages;
! 002003
UNDROP TABLE nets;
! OWNERSHIP
SHOW TABLES HISTORY ->> SELECT "name" FROM $1;
= NETS
USE ROLE accountadmin;
DROP ROLE deckhand;

-- A schema comes back with what it held when it went.
CREATE SCHEMA quay;
CREATE TABLE crates AS SELECT 4 AS n;
CREATE TABLE ropes (n INT);
CREATE VIEW doubled AS SELECT 2 * n AS n FROM crates;
CREATE DYNAMIC TABLE stock TARGET_LAG = DOWNSTREAM AS SELECT n FROM doubled;
DROP TABLE ropes;
DROP SCHEMA quay;
UNDROP SCHEMA quay;
SELECT * FROM quay.ropes;
! does not exist
UNDROP TABLE quay.ropes;

-- Bare names follow a schema that is renamed.
ALTER SCHEMA quay RENAME TO pier;
INSERT INTO pier.crates VALUES (1);
ALTER DYNAMIC TABLE pier.stock REFRESH;
SELECT SUM(n) FROM pier.stock;
= 10
