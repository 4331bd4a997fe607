CREATE DATABASE kennel;
CREATE ROLE vet;
CREATE ROLE walker;
CREATE ROLE visitor;
GRANT ROLE vet, walker, visitor TO ROLE SYSADMIN;
GRANT USAGE, CREATE SCHEMA ON DATABASE kennel TO ROLE PUBLIC;
GRANT ALL ON SCHEMA kennel.public TO ROLE PUBLIC;
GRANT USAGE ON WAREHOUSE compute_wh TO ROLE vet;
GRANT USAGE ON WAREHOUSE compute_wh TO ROLE walker;
GRANT USAGE ON WAREHOUSE compute_wh TO ROLE visitor;

USE ROLE vet;
CREATE TABLE dogs AS SELECT 'Rex' AS name;
CREATE TABLE charts AS SELECT 'limps' AS note;
CREATE VIEW names AS SELECT name FROM dogs;
CREATE DYNAMIC TABLE counted TARGET_LAG = DOWNSTREAM AS SELECT COUNT(*) AS n FROM dogs;
CREATE TASK rounds AS CALL helper();
CREATE PROCEDURE visit() RETURNS TEXT AS BEGIN LET seen TEXT := (CALL helper()); RETURN seen; END;
CREATE FUNCTION tally() RETURNS INT AS 'SELECT COUNT(*) FROM dogs';
GRANT USAGE ON FUNCTION tally() TO ROLE PUBLIC;
GRANT SELECT ON TABLE dogs TO ROLE PUBLIC;
GRANT SELECT ON VIEW names TO ROLE PUBLIC;
GRANT SELECT, MONITOR ON DYNAMIC TABLE counted TO ROLE PUBLIC;
GRANT MONITOR ON TASK rounds TO ROLE PUBLIC;
GRANT USAGE ON PROCEDURE visit() TO ROLE PUBLIC;

-- The owner of a clone decides what names mean in it, so no text there runs as a role that the owner lacks.
USE ROLE walker;
CREATE SCHEMA own CLONE public;
SHOW OBJECTS IN SCHEMA own ->> SELECT "name", "owner" FROM $1;
= COUNTED | WALKER
= DOGS | WALKER
= NAMES | WALKER
SHOW TASKS IN SCHEMA own ->> SELECT "name" FROM $1;
= (none)
CALL own.visit();
! does not exist or not authorized

-- The user's other roles change nothing, since other users may hold the owner alone.
USE SECONDARY ROLES ALL;
CREATE SCHEMA wide CLONE public;
SHOW OBJECTS IN SCHEMA wide ->> SELECT "name", "owner" FROM $1;
= COUNTED | WALKER
= DOGS | WALKER
= NAMES | WALKER
USE SECONDARY ROLES NONE;
GRANT USAGE ON SCHEMA wide TO ROLE vet;
CREATE PROCEDURE helper() RETURNS TEXT EXECUTE AS CALLER AS BEGIN RETURN CURRENT_ROLE(); END;
GRANT USAGE ON PROCEDURE helper() TO ROLE vet;
CALL wide.visit();
! WIDE.VISIT' does not exist or not authorized

-- Nor does an author gain the rights of whoever clones its text: that loses its grants with its owner.
GRANT USAGE ON SCHEMA own TO ROLE PUBLIC;
SELECT own.tally();
= 1
USE ROLE vet;
SELECT own.tally();
! TALLY
SELECT * FROM own.names;
! does not exist or not authorized
SELECT * FROM own.counted;
! does not exist or not authorized
SELECT * FROM own.dogs;
= Rex

-- A role that has the owners keeps them, and their grants.
USE ROLE SYSADMIN;
CREATE SCHEMA whole CLONE kennel.public;
SHOW OBJECTS IN SCHEMA whole ->> SELECT DISTINCT "owner" FROM $1;
= VET
GRANT USAGE ON SCHEMA whole TO ROLE PUBLIC;
USE ROLE visitor;
SELECT * FROM whole.names;
= Rex

USE ROLE ACCOUNTADMIN;
DROP DATABASE kennel;
DROP ROLE vet;
DROP ROLE walker;
DROP ROLE visitor;
