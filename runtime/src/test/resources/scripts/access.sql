CREATE ROLE acc_reader;
CREATE ROLE acc_writer;
CREATE ROLE acc_loner;
GRANT ROLE acc_reader TO ROLE acc_writer;
GRANT ROLE acc_writer TO ROLE SYSADMIN;
GRANT ROLE acc_writer TO ROLE acc_reader;
! would make a cycle
USE ROLE acc_loner;
! is not granted to this user
GRANT ROLE acc_loner TO USER admin;
SET db = CURRENT_DATABASE();
GRANT USAGE ON DATABASE IDENTIFIER($db) TO ROLE PUBLIC;
GRANT USAGE ON SCHEMA public TO acc_reader;
GRANT ALL ON SCHEMA public TO acc_loner;
GRANT USAGE ON WAREHOUSE compute_wh TO ROLE acc_reader;
GRANT USAGE ON WAREHOUSE compute_wh TO ROLE acc_loner;

-- ALL covers what is there, and FUTURE what is to come. Neither on tables covers a dynamic table.
CREATE TABLE early (k INT);
GRANT SELECT ON ALL TABLES IN SCHEMA public TO ROLE acc_reader;
~ 1 objects affected
CREATE TABLE missed (k INT);
GRANT SELECT ON FUTURE TABLES IN DATABASE IDENTIFIER($db) TO ROLE acc_reader;
CREATE TABLE late (k INT);
CREATE DYNAMIC TABLE derived TARGET_LAG = '1 day' AS SELECT k FROM late;
GRANT SELECT ON TABLE derived TO ROLE acc_reader;
! is a dynamic table, not a table
GRANT INSERT ON FUTURE TABLES IN SCHEMA public TO ROLE acc_writer;
CREATE TABLE latest (k INT);
SHOW FUTURE GRANTS IN SCHEMA public ->> SELECT "privilege", "grant_on", "grantee_name" FROM $1;
= INSERT | TABLE | ACC_WRITER
SHOW GRANTS ON TABLE latest ->> SELECT "privilege", "grantee_name", "granted_by" FROM $1;
= OWNERSHIP | ACCOUNTADMIN | ACCOUNTADMIN
= INSERT | ACC_WRITER | ACCOUNTADMIN
REVOKE INSERT ON FUTURE TABLES IN SCHEMA public FROM ROLE acc_writer;
REVOKE SELECT ON FUTURE TABLES IN DATABASE IDENTIFIER($db) FROM ROLE acc_reader;
USE ROLE acc_writer;
SELECT table_name FROM information_schema.tables;
= EARLY
= LATE
= LATEST
SELECT * FROM latest;
! Role ACC_WRITER needs SELECT on it
SELECT * FROM earli;
! Did you mean EARLY?

-- SELECT shows a dynamic table's rows, and MONITOR how they are made.
USE ROLE ACCOUNTADMIN;
GRANT SELECT ON ALL DYNAMIC TABLES IN SCHEMA public TO ROLE acc_reader;
USE ROLE acc_reader;
SHOW DYNAMIC TABLES ->> SELECT "name", "warehouse", "text", "scheduling_state" FROM $1;
= DERIVED | NULL | NULL | NULL

-- A replaced table loses its grants, unless they are copied.
USE ROLE ACCOUNTADMIN;
CREATE OR REPLACE TABLE early (k INT) COPY GRANTS;
CREATE OR REPLACE TABLE late (k INT);
SHOW GRANTS TO ROLE acc_reader ->> SELECT "privilege", SPLIT_PART("name", '.', -1) FROM $1 WHERE "granted_on" = 'TABLE';
= SELECT | EARLY
SHOW GRANTS OF ROLE acc_reader ->> SELECT "granted_to", "grantee_name" FROM $1;
= ROLE | ACC_WRITER

-- What is passed on goes with the grant that it rests on.
GRANT SELECT ON late TO ROLE acc_writer WITH GRANT OPTION;
USE ROLE acc_writer;
GRANT SELECT ON TABLE late TO ROLE acc_loner;
GRANT INSERT ON TABLE late TO ROLE acc_loner;
! needs OWNERSHIP
USE ROLE ACCOUNTADMIN;
REVOKE SELECT ON TABLE late FROM ROLE acc_writer;
! Add CASCADE
REVOKE GRANT OPTION FOR SELECT ON TABLE late FROM ROLE acc_writer CASCADE;
SHOW GRANTS ON TABLE late ->> SELECT "grantee_name", "grant_option" FROM $1 WHERE "privilege" = 'SELECT';
= ACC_WRITER | false

-- A view reads as its owner, and a reader's temporary table does not stand in for what it names.
INSERT INTO missed VALUES (1), (2);
CREATE TABLE allowed AS SELECT 1 AS k;
CREATE VIEW narrowed AS SELECT k FROM missed WHERE k IN (SELECT k FROM allowed);
GRANT SELECT ON VIEW narrowed TO ROLE acc_reader;
USE ROLE acc_reader;
CREATE TEMPORARY TABLE allowed AS SELECT 2 AS k;
SELECT * FROM narrowed;
= 1
DROP TABLE allowed;

-- ACCOUNTADMIN sees what a role outside its hierarchy owns, and can read it only after a grant.
USE ROLE acc_loner;
CREATE TABLE own AS SELECT 7 AS k;
CREATE TABLE missed (k INT);
! already exists, but the current role has no privileges on it
CREATE OR REPLACE TABLE missed (k INT);
! already exists, but the current role has no privileges on it
USE ROLE ACCOUNTADMIN;
SELECT * FROM own;
! needs SELECT
USE SECONDARY ROLES ALL;
SELECT * FROM own;
= 7
USE SECONDARY ROLES NONE;

-- Ownership follows a renamed role, and passes from a dropped one to the role that drops it.
GRANT OWNERSHIP ON TABLE early TO ROLE acc_loner;
! Add COPY CURRENT GRANTS
GRANT OWNERSHIP ON TABLE early TO ROLE acc_loner REVOKE CURRENT GRANTS;
ALTER ROLE acc_loner RENAME TO acc_hermit;
SELECT table_name FROM information_schema.tables WHERE table_owner = 'ACC_HERMIT';
= EARLY
= OWN
DROP ROLE acc_hermit;
SELECT * FROM own;
= 7

-- Under managed access, owning an object is not enough to grant on it.
CREATE SCHEMA kept WITH MANAGED ACCESS;
GRANT USAGE, CREATE TABLE ON SCHEMA kept TO ROLE acc_writer;
CREATE PROCEDURE who() RETURNS TEXT LANGUAGE SQL AS $$ BEGIN RETURN CURRENT_USER() || ' as ' || CURRENT_ROLE(); END $$;
GRANT USAGE ON PROCEDURE who() TO ROLE acc_writer;
USE ROLE acc_writer;
CALL who();
= ADMIN as ACCOUNTADMIN
SELECT IS_ROLE_IN_SESSION('ACC_READER'), IS_ROLE_IN_SESSION('SYSADMIN');
= true | false
CREATE TABLE inside (k INT);
GRANT SELECT ON TABLE inside TO ROLE PUBLIC;
! KEPT'. Role ACC_WRITER needs OWNERSHIP
USE ROLE ACCOUNTADMIN;
SELECT GET_DDL('SCHEMA', 'kept');
~ WITH MANAGED ACCESS
ALTER SCHEMA kept DISABLE MANAGED ACCESS;
USE ROLE acc_writer;
GRANT SELECT ON TABLE inside TO ROLE PUBLIC;
USE ROLE ACCOUNTADMIN;
USE SCHEMA public;

-- A clone gives a role nothing that it could not read, and none of it runs as a stronger owner.
GRANT CREATE SCHEMA ON DATABASE IDENTIFIER($db) TO ROLE acc_writer;
CREATE SCHEMA original;
CREATE TABLE open_t AS SELECT 1 AS k;
CREATE TABLE write_only AS SELECT 2 AS k;
CREATE PROCEDURE mighty() RETURNS INT LANGUAGE SQL AS 'BEGIN CALL helper(); END';
GRANT USAGE ON SCHEMA original TO ROLE acc_writer;
GRANT SELECT ON TABLE open_t TO ROLE acc_writer;
GRANT INSERT ON TABLE write_only TO ROLE acc_writer;
GRANT USAGE ON PROCEDURE mighty() TO ROLE acc_writer;
USE ROLE acc_writer;
CREATE SCHEMA twin CLONE original;
~ Not cloned
SELECT table_name, table_owner FROM information_schema.tables WHERE table_schema = 'TWIN';
= OPEN_T | ACC_WRITER
SHOW PROCEDURES IN SCHEMA twin;
= (none)

-- What drivers and dbt send of their own accord needs no privilege.
SHOW IMPORTED KEYS IN SCHEMA twin;
= (none)
SELECT SYSTEM$CANCEL_ALL_QUERIES(1);
! You have no session 1

-- UNDROP takes ownership of what was dropped, and the right to create it.
USE ROLE ACCOUNTADMIN;
DROP TABLE original.open_t;
GRANT CREATE TABLE ON SCHEMA original TO ROLE acc_writer;
USE ROLE acc_writer;
UNDROP TABLE original.open_t;
! needs OWNERSHIP
CREATE TABLE original.mine (k INT);
DROP TABLE original.mine;
USE ROLE ACCOUNTADMIN;
REVOKE CREATE TABLE ON SCHEMA original FROM ROLE acc_writer;
USE ROLE acc_writer;
UNDROP TABLE original.mine;
! needs CREATE TABLE
USE ROLE ACCOUNTADMIN;
USE SCHEMA public;

DROP ROLE SYSADMIN;
! is built in
REVOKE ROLE SYSADMIN FROM ROLE ACCOUNTADMIN;
! cannot be cut
REVOKE CREATE ROLE ON ACCOUNT FROM ROLE USERADMIN;
! cannot be revoked
GRANT FLY ON TABLE own TO ROLE acc_reader;
! FLY is not a privilege
GRANT SELECT ON TABLE own TO USER admin;
! Grant it to a role
GRANT CREATE PIPE ON SCHEMA public TO ROLE acc_reader;
~ has no effect
DROP ROLE acc_reader;
DROP ROLE acc_writer;
