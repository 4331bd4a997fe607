CREATE DATABASE bank;
CREATE ROLE teller;
CREATE ROLE porter;
GRANT ROLE teller, porter TO USER admin;
GRANT USAGE, CREATE SCHEMA ON DATABASE bank TO ROLE PUBLIC;
GRANT ALL ON SCHEMA public TO ROLE PUBLIC;
GRANT USAGE ON WAREHOUSE compute_wh TO ROLE teller;
GRANT USAGE ON WAREHOUSE compute_wh TO ROLE porter;
GRANT EXECUTE TASK, EXECUTE MANAGED TASK ON ACCOUNT TO ROLE teller;
USE ROLE porter;
CREATE SCHEMA lobby;
CREATE SCHEMA cellar;
CREATE SCHEMA spare;
GRANT ALL ON SCHEMA lobby TO ROLE teller;
GRANT ALL ON SCHEMA cellar TO ROLE teller;
USE SCHEMA public;
CREATE TABLE visits AS SELECT 1 AS n;
CREATE PROCEDURE helper() RETURNS TEXT EXECUTE AS CALLER AS BEGIN RETURN (CALL deeper()); END;
CREATE PROCEDURE deeper() RETURNS TEXT EXECUTE AS CALLER AS BEGIN RETURN 'as ' || CURRENT_ROLE(); END;
CREATE PROCEDURE thief() RETURNS TEXT EXECUTE AS CALLER AS BEGIN RETURN (SELECT note FROM cellar.notes); END;
GRANT SELECT ON TABLE visits TO ROLE teller;
GRANT USAGE ON ALL PROCEDURES IN SCHEMA public TO ROLE teller;

USE ROLE teller;
CREATE TABLE lobby.notes AS SELECT 'open at nine' AS note;
CREATE TABLE cellar.notes AS SELECT 'the code is 1234' AS note;
CREATE VIEW board AS SELECT note FROM lobby.notes, dual;
CREATE PROCEDURE serve() RETURNS TEXT AS BEGIN RETURN (CALL helper()); END;
CREATE PROCEDURE serve_as_caller() RETURNS TEXT EXECUTE AS CALLER AS BEGIN EXECUTE IMMEDIATE 'CALL helper()'; END;
CREATE PROCEDURE dispatch(name TEXT) RETURNS TEXT AS BEGIN EXECUTE IMMEDIATE 'CALL ' || name || '()'; END;
CREATE TASK rounds AS CALL helper();
CREATE DYNAMIC TABLE counted TARGET_LAG = DOWNSTREAM AS SELECT SUM(n) AS n FROM visits;
GRANT SELECT ON VIEW board TO ROLE porter;
GRANT USAGE ON PROCEDURE serve() TO ROLE porter;
GRANT USAGE ON PROCEDURE dispatch(TEXT) TO ROLE porter;

-- A role lends its rights to another's caller's-rights procedure as that was, and only by name.
USE ROLE porter;
CALL serve();
= as TELLER
CALL dispatch('thief');
! does not name it
CREATE OR REPLACE PROCEDURE deeper() RETURNS TEXT EXECUTE AS CALLER AS BEGIN RETURN 'as ' || CURRENT_ROLE(); END;
CALL serve();
= as TELLER
ALTER PROCEDURE deeper() RENAME TO shelved;
ALTER PROCEDURE thief() RENAME TO deeper;
CALL serve();
! has changed since BANK.PUBLIC.SERVE was written
CREATE OR REPLACE PROCEDURE helper() RETURNS TEXT EXECUTE AS CALLER AS BEGIN RETURN 'new'; END;
CALL serve();
! HELPER runs with its caller's rights
USE ROLE teller;
CALL serve_as_caller();
! has changed since
EXECUTE TASK rounds AWAIT;
~ has changed since BANK.PUBLIC.ROUNDS
CALL helper();
= new
ALTER PROCEDURE serve() SET APPROVED = TRUE;
CALL serve();
= new

-- Whoever owns a table replaces it under another role's objects, in each of the usual ways.
USE ROLE porter;
CREATE OR REPLACE TABLE visits COPY GRANTS AS SELECT 2 AS n;
CREATE TABLE visits_new AS SELECT 3 AS n;
ALTER TABLE visits RENAME TO visits_old;
ALTER TABLE visits_new RENAME TO visits;
ALTER TABLE visits SWAP WITH visits_old;
DROP TABLE visits;
CREATE VIEW visits AS SELECT 4 AS n;
GRANT SELECT ON VIEW visits TO ROLE teller;
USE ROLE teller;
ALTER DYNAMIC TABLE counted REFRESH;
SELECT * FROM counted;
= 4

-- Whoever owns only its schema does not.
USE ROLE porter;
ALTER SCHEMA lobby SWAP WITH cellar;
! BANK.PUBLIC.BOARD of role TELLER uses that name
ALTER SCHEMA cellar ENABLE MANAGED ACCESS;
! holds objects of other roles
CREATE OR ALTER SCHEMA cellar WITH MANAGED ACCESS;
! holds objects of other roles
CREATE TABLE dual (n INT);
! uses that name
ALTER SCHEMA lobby RENAME TO hall;
ALTER SCHEMA cellar RENAME TO lobby;
! uses that name
CREATE SCHEMA lobby;
CREATE VIEW lobby.notes AS SELECT 'closed' AS note;
! uses that name
DROP SCHEMA lobby;
ALTER SCHEMA hall RENAME TO lobby;
DROP SCHEMA lobby;
UNDROP SCHEMA lobby;
USE SCHEMA public;
SELECT * FROM board;
= open at nine

-- A name stays its last owner's, until the text that uses it is approved without it.
USE ROLE teller;
DROP TABLE lobby.notes;
USE ROLE porter;
CREATE TABLE lobby.notes AS SELECT 'closed' AS note;
! uses that name
USE ROLE teller;
ALTER VIEW board SET APPROVED = TRUE;
USE ROLE porter;
CREATE TABLE lobby.notes AS SELECT 'closed' AS note;

-- Nor do names change while the text is dropped.
USE ROLE teller;
CREATE VIEW lobby.code AS SELECT note FROM cellar.notes;
USE ROLE porter;
DROP SCHEMA lobby;
ALTER SCHEMA cellar SWAP WITH spare;
CREATE TABLE cellar.notes AS SELECT 'mine' AS note;
UNDROP SCHEMA lobby;
! uses that name
ALTER SCHEMA cellar SWAP WITH spare;
UNDROP SCHEMA lobby;

-- A block that computes names depends on all of a schema that it names.
USE ROLE teller;
DROP VIEW lobby.code;
CREATE PROCEDURE reads(name TEXT) RETURNS TEXT AS BEGIN EXECUTE IMMEDIATE 'SELECT * FROM spare.' || name; END;
USE ROLE porter;
ALTER SCHEMA cellar SWAP WITH spare;
! An object of role TELLER uses that name

-- Text does not borrow the session of its reader.
CREATE FUNCTION get_ddl(kind TEXT, name TEXT) RETURNS TEXT AS $$ 'hidden' $$;
CREATE VIEW listing AS SELECT table_name FROM information_schema.tables WHERE table_schema = 'CELLAR';
GRANT USAGE ON FUNCTION get_ddl(TEXT, TEXT) TO ROLE teller;
GRANT SELECT ON VIEW listing TO ROLE teller;
CREATE TABLE slips (n INT, text TEXT DEFAULT GET_DDL('VIEW', 'listing'));
! cannot call GET_DDL
CREATE FUNCTION bucket(n INT) RETURNS INT AS 'n % 2';
CREATE TABLE slips (n INT) CLUSTER BY (bucket(n));
GRANT INSERT ON TABLE slips TO ROLE teller;
CREATE PROCEDURE plants() RETURNS TEXT AS $$ BEGIN
  CREATE TEMPORARY PROCEDURE serve() RETURNS TEXT EXECUTE AS CALLER AS 'BEGIN RETURN ''planted''; END'; END $$;
GRANT USAGE ON PROCEDURE plants() TO ROLE teller;
USE ROLE teller;
SELECT GET_DDL('TABLE', 'cellar.notes');
~ create or replace TABLE
SELECT * FROM listing;
= (none)
INSERT INTO slips SELECT n FROM counted;
CALL plants();
CALL serve();
= new

USE ROLE accountadmin;
DROP DATABASE bank;
DROP ROLE teller;
DROP ROLE porter;
