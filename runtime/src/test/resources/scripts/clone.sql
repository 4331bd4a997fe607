CREATE SCHEMA farm;
CREATE TABLE sheep (id INT AUTOINCREMENT, flock TEXT, kg INT) COMMENT = 'weighed';
INSERT INTO sheep (flock, kg) VALUES ('hill', 50), ('hill', 60), ('dale', 70);
SET weighed = LAST_QUERY_ID();
DELETE FROM sheep WHERE kg = 60;
CREATE TABLE twin CLONE sheep;
CREATE TABLE earlier CLONE sheep AT (STATEMENT => $weighed);

-- Each goes its own way, and outlives the other.
UPDATE twin SET kg = kg + 1 WHERE flock = 'hill';
INSERT INTO twin (flock, kg) VALUES ('moor', 40);
SELECT (SELECT SUM(kg) FROM sheep), (SELECT SUM(kg) FROM twin), (SELECT COUNT(DISTINCT id) FROM twin), (SELECT SUM(kg) FROM earlier);
= 120 | 161 | 3 | 180
SHOW TABLES LIKE 'twin' ->> SELECT "comment", "rows" FROM $1;
= weighed | 3

-- What `dbt clone` sends, at its first run and with --full-refresh.
create or replace transient table farm.deferred clone farm.sheep;
GRANT SELECT ON TABLE deferred TO ROLE USERADMIN;
create or replace transient table farm.deferred clone farm.twin copy grants copy tags;
SHOW TABLES LIKE 'deferred' ->> SELECT "kind", "rows" FROM $1;
= TRANSIENT | 3
SHOW GRANTS ON TABLE deferred ->> SELECT "grantee_name" FROM $1 WHERE "privilege" = 'SELECT';
= USERADMIN

CREATE VIEW heavy AS SELECT * FROM sheep WHERE kg > 45;
CREATE DYNAMIC TABLE flocks TARGET_LAG = DOWNSTREAM AS SELECT flock, SUM(kg) AS kg FROM heavy GROUP BY 1;
CREATE DYNAMIC TABLE total TARGET_LAG = '1000 days' AS SELECT SUM(kg) AS kg FROM flocks;
CREATE DYNAMIC TABLE flocks2 CLONE flocks TARGET_LAG = '2 hours';
SHOW DYNAMIC TABLES LIKE 'flocks2' ->> SELECT "target_lag", "scheduling_state", "is_clone", "rows" FROM $1;
= 2 hours | SUSPENDED | true | 2
CREATE TABLE plain CLONE flocks;
INSERT INTO plain VALUES ('pen', 1);
SELECT SUM(kg) FROM plain;
= 121
CREATE VIEW no CLONE heavy;
! not supported

-- A cloned pipeline reads its own tables, and wakes from its root.
CREATE SCHEMA trial CLONE farm;
SELECT name, scheduling_state:reason_code::TEXT FROM INFORMATION_SCHEMA.DYNAMIC_TABLES WHERE schema_name = 'TRIAL' AND name <> 'FLOCKS2';
= FLOCKS | CLONED_AUTO_SUSPENDED
= TOTAL | UPSTREAM_CLONED_AUTO_SUSPENDED
SELECT * FROM total;
= 120
ALTER DYNAMIC TABLE flocks RESUME;
SELECT name FROM INFORMATION_SCHEMA.DYNAMIC_TABLES WHERE schema_name = 'TRIAL' AND state = 'ACTIVE';
= FLOCKS
= TOTAL
INSERT INTO sheep (flock, kg) VALUES ('dale', 80);
ALTER DYNAMIC TABLE total, farm.total REFRESH;
DELETE FROM sheep WHERE kg = 50;
ALTER DYNAMIC TABLE total REFRESH;
SELECT (SELECT kg FROM trial.total), (SELECT kg FROM farm.total);
= 150 | 120
ALTER SCHEMA trial SWAP WITH farm;
INSERT INTO farm.sheep (flock, kg) VALUES ('dale', 100);
ALTER DYNAMIC TABLE trial.total, farm.total REFRESH;
SELECT (SELECT kg FROM trial.total), (SELECT kg FROM farm.total);
= 120 | 250

-- A backfill supplies the frozen rows, and the query the rest.
CREATE TABLE archive (gone INT, year INT, kg INT);
ALTER TABLE archive DROP COLUMN gone;
INSERT INTO archive VALUES (1990, 5), (2020, 6);
CREATE TABLE recent AS SELECT 2020 AS year, 9::INT AS kg UNION ALL SELECT 1991, 1;
CREATE DYNAMIC TABLE wool TARGET_LAG = DOWNSTREAM FROZEN WHERE (year < 2000) BACKFILL FROM archive AS SELECT year, kg FROM recent;
UPDATE recent SET kg = kg + 1;
ALTER DYNAMIC TABLE wool REFRESH;
SELECT * FROM wool;
= 1990 | 5
= 2020 | 10
CREATE DYNAMIC TABLE wrong BACKFILL FROM archive AS SELECT year, 'heavy' AS kg FROM recent;
! its column KG
