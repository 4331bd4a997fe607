CREATE ROLE chief;
CREATE ROLE loader;
CREATE ROLE modeller;
CREATE ROLE reader;
GRANT ROLE loader, modeller TO ROLE chief;
GRANT ROLE chief TO ROLE SYSADMIN;
GRANT ROLE reader TO USER admin;
GRANT CREATE DATABASE ON ACCOUNT TO ROLE chief;
GRANT EXECUTE TASK, EXECUTE MANAGED TASK ON ACCOUNT TO ROLE modeller;
GRANT USAGE ON WAREHOUSE compute_wh TO ROLE loader;
GRANT USAGE ON WAREHOUSE compute_wh TO ROLE modeller;
GRANT USAGE ON WAREHOUSE compute_wh TO ROLE reader;
USE ROLE chief;
CREATE DATABASE works;
GRANT USAGE ON DATABASE works TO ROLE PUBLIC;
CREATE SCHEMA raw;
CREATE SCHEMA marts;
GRANT ALL ON ALL SCHEMAS IN DATABASE works TO ROLE PUBLIC;
USE ROLE accountadmin;
GRANT SELECT ON FUTURE TABLES IN DATABASE works TO ROLE PUBLIC;
GRANT SELECT ON FUTURE VIEWS IN DATABASE works TO ROLE PUBLIC;
GRANT SELECT ON FUTURE DYNAMIC TABLES IN DATABASE works TO ROLE PUBLIC;
GRANT USAGE ON FUTURE PROCEDURES IN DATABASE works TO ROLE PUBLIC;

USE ROLE loader;
CREATE TABLE raw.orders AS SELECT 1 AS n;
CREATE PROCEDURE raw.tidy() RETURNS INT EXECUTE AS CALLER AS BEGIN RETURN (SELECT MAX(n) FROM raw.orders); END;
USE ROLE modeller;
CREATE VIEW staged AS SELECT n FROM raw.orders;
CREATE DYNAMIC TABLE total TARGET_LAG = DOWNSTREAM AS SELECT SUM(n) AS n FROM staged;
CREATE PROCEDURE build() RETURNS INT AS BEGIN RETURN (CALL raw.tidy()); END;
USE ROLE reader;
CREATE VIEW report AS SELECT n FROM marts.total;

-- Each role rebuilds what the next reads, as dbt does.
USE ROLE loader;
CREATE OR REPLACE TRANSIENT TABLE raw.orders AS SELECT 2 AS n;
USE ROLE modeller;
DROP VIEW IF EXISTS staged CASCADE;
CREATE OR REPLACE TRANSIENT TABLE staged AS SELECT n FROM raw.orders;
CREATE OR REPLACE DYNAMIC TABLE total__dbt_tmp TARGET_LAG = DOWNSTREAM AS SELECT SUM(n) AS n FROM staged;
ALTER DYNAMIC TABLE total RENAME TO total__dbt_backup;
ALTER DYNAMIC TABLE total__dbt_tmp RENAME TO total;
DROP DYNAMIC TABLE total__dbt_backup;
CALL build();
= 2
USE ROLE reader;
SELECT * FROM report;
= 2

-- What a role above both does to a procedure needs no approval from its callers.
USE ROLE chief;
CREATE OR REPLACE PROCEDURE raw.tidy() RETURNS INT EXECUTE AS CALLER AS BEGIN RETURN (SELECT -MAX(n) FROM raw.orders); END;
CALL build();
= -2
USE ROLE reader;
DROP VIEW report;
USE ROLE chief;
CREATE DATABASE trial CLONE works;
GRANT USAGE ON DATABASE trial TO ROLE PUBLIC;
CALL trial.marts.build();
= -2
ALTER DATABASE trial SWAP WITH works;
DROP DATABASE trial;
DROP SCHEMA works.raw;
UNDROP SCHEMA works.raw;
USE SCHEMA works.marts;
CALL build();
= -2

-- Nor does it approve what the procedure's owner did before.
USE ROLE loader;
CREATE OR REPLACE PROCEDURE raw.tidy() RETURNS INT EXECUTE AS CALLER AS BEGIN RETURN 0; END;
USE ROLE chief;
ALTER DATABASE works RENAME TO plant;
CALL build();
! has changed since
CREATE DATABASE trial CLONE plant;
GRANT USAGE ON DATABASE trial TO ROLE PUBLIC;
CALL trial.marts.build();
! has changed since
DROP DATABASE trial;
USE SCHEMA plant.marts;

-- A dropped role's tables go on refreshing, and its heir can use the names that were kept for it.
USE ROLE reader;
CREATE VIEW report AS SELECT n FROM raw.orders;
USE ROLE loader;
DROP TABLE raw.orders;
USE ROLE accountadmin;
GRANT OWNERSHIP ON ROLE loader TO ROLE chief;
GRANT OWNERSHIP ON ROLE modeller TO ROLE chief;
USE ROLE chief;
DROP ROLE loader;
DROP ROLE modeller;
USE ROLE accountadmin;
GRANT USAGE ON WAREHOUSE compute_wh TO ROLE chief;
USE ROLE chief;
CREATE TABLE raw.orders AS SELECT 7 AS n;
GRANT SELECT ON TABLE raw.orders TO ROLE reader;
INSERT INTO staged VALUES (3);
ALTER DYNAMIC TABLE total REFRESH;
USE ROLE reader;
SELECT * FROM total, report;
= 5 | 7

USE ROLE accountadmin;
DROP DATABASE plant;
DROP ROLE chief;
DROP ROLE reader;
