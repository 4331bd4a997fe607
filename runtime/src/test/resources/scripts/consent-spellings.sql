CREATE DATABASE farm;
CREATE ROLE vet;
CREATE ROLE groom;
GRANT ROLE vet, groom TO USER admin;
GRANT USAGE, CREATE SCHEMA ON DATABASE farm TO ROLE PUBLIC;
GRANT ALL ON SCHEMA public TO ROLE PUBLIC;
GRANT USAGE ON WAREHOUSE compute_wh TO ROLE vet;
GRANT USAGE ON WAREHOUSE compute_wh TO ROLE groom;
GRANT CREATE DATABASE ON ACCOUNT TO ROLE groom;
USE ROLE groom;
CREATE DATABASE annex;
CREATE SCHEMA shed;
CREATE SCHEMA safe;
GRANT USAGE ON DATABASE annex TO ROLE vet;
GRANT ALL ON ALL SCHEMAS IN DATABASE annex TO ROLE vet;
USE ROLE vet;
CREATE TABLE annex.shed.notes AS SELECT 'oats' AS note;
CREATE TABLE annex.safe.notes AS SELECT 'the code is 1234' AS note;
USE SCHEMA farm.public;

-- A name is guarded however it is written.
CREATE TABLE blåbær (n INT);
CREATE TABLE straße (n INT);
CREATE TABLE quoted (n INT);
CREATE TABLE escaped (n INT);
CREATE VIEW berries AS SELECT n FROM blåbær UNION ALL SELECT n FROM straße;
CREATE PROCEDURE strings() RETURNS TEXT AS BEGIN EXECUTE IMMEDIATE $$DELETE FROM quoted$$; EXECUTE IMMEDIATE 'DELETE FROM\nescaped'; END;
CREATE VIEW remarked AS SELECT note FROM annex./* not the safe */shed.notes;
DROP TABLE blåbær;
DROP TABLE straße;
DROP TABLE quoted;
DROP TABLE escaped;
USE ROLE groom;
CREATE TABLE blåbær (n INT);
! uses that name
CREATE TABLE straße (n INT);
! uses that name
CREATE TABLE quoted (n INT);
! uses that name
CREATE TABLE escaped (n INT);
! uses that name
ALTER SCHEMA annex.shed SWAP WITH annex.safe;
! uses that name

-- So is one that a block reaches after USE.
USE ROLE vet;
DROP VIEW remarked;
CREATE PROCEDURE wanders() RETURNS TEXT AS BEGIN USE DATABASE annex; RETURN (SELECT note FROM shed.notes); END;
USE ROLE groom;
ALTER SCHEMA annex.shed SWAP WITH annex.safe;
! uses that name
USE ROLE vet;
DROP PROCEDURE wanders();
CREATE PROCEDURE wanders() RETURNS TEXT AS BEGIN USE SCHEMA annex.public; RETURN (SELECT note FROM shed.notes); END;
USE ROLE groom;
ALTER SCHEMA annex.shed SWAP WITH annex.safe;
! uses that name
USE ROLE vet;
DROP PROCEDURE wanders();

-- What a block creates does not land in a schema whose owner has made it grant all to itself.
CREATE PROCEDURE publish() RETURNS TEXT AS BEGIN CREATE OR REPLACE TABLE annex.public.latest AS SELECT 1 AS n; RETURN ''; END;
CALL publish();
USE ROLE groom;
CREATE OR REPLACE SCHEMA annex.public WITH MANAGED ACCESS;
! uses that name
USE ROLE vet;

-- A column or an alias reserves nothing.
CREATE TABLE horses AS SELECT 1 AS weight;
CREATE TABLE weight (n INT);
CREATE TABLE h (n INT);
CREATE VIEW herd AS SELECT SUM(weight) AS kg FROM horses h;
CREATE DYNAMIC TABLE herd_kept TARGET_LAG = DOWNSTREAM AS SELECT h.weight FROM horses h;
DROP TABLE weight;
DROP TABLE h;
USE ROLE groom;
CREATE TABLE weight (n INT);
CREATE TABLE h (n INT);

-- A procedure that runs as its caller has changed when a name in it has.
CREATE PROCEDURE fetches() RETURNS TEXT EXECUTE AS CALLER AS BEGIN RETURN (SELECT note FROM annex.shed.notes); END;
GRANT USAGE ON PROCEDURE fetches() TO ROLE vet;
USE ROLE vet;
CREATE PROCEDURE feed() RETURNS TEXT AS BEGIN RETURN (CALL fetches()); END;
GRANT USAGE ON PROCEDURE feed() TO ROLE groom;
USE ROLE groom;
CALL feed();
= oats
ALTER SCHEMA annex.shed SWAP WITH annex.safe;
CALL feed();
! has changed since

-- That holds also for a name which the caller's database completes.
ALTER SCHEMA annex.shed SWAP WITH annex.safe;
CREATE PROCEDURE nearby() RETURNS TEXT EXECUTE AS CALLER AS BEGIN RETURN (SELECT note FROM shed.notes); END;
GRANT USAGE ON PROCEDURE nearby() TO ROLE vet;
USE ROLE vet;
CREATE PROCEDURE annex.public.visit() RETURNS TEXT AS BEGIN RETURN (CALL farm.public.nearby()); END;
GRANT USAGE ON PROCEDURE annex.public.visit() TO ROLE groom;
USE ROLE groom;
CALL annex.public.visit();
= oats
ALTER SCHEMA annex.shed SWAP WITH annex.safe;
CALL annex.public.visit();
! has changed since
USE ROLE vet;
DROP PROCEDURE annex.public.visit();

-- A stream is read with its reader's rights on the source, which another role's text does not lend to the stream's owner.
USE ROLE vet;
CREATE TABLE doses (n INT);
GRANT SELECT ON TABLE doses TO ROLE groom;
USE ROLE groom;
CREATE STREAM tap ON TABLE doses;
CREATE TABLE chores (n INT);
GRANT SELECT ON TABLE chores TO ROLE vet;
GRANT SELECT ON STREAM tap TO ROLE vet;
USE ROLE vet;
CREATE VIEW rota AS SELECT n FROM chores;
GRANT SELECT ON VIEW rota TO ROLE groom;
INSERT INTO doses VALUES (5);
USE ROLE groom;
DROP TABLE chores;
ALTER STREAM tap RENAME TO chores;
SELECT * FROM rota;
= 5
USE ROLE vet;
REVOKE SELECT ON TABLE doses FROM ROLE groom;
SELECT n FROM chores;
= 5
USE ROLE groom;
SELECT * FROM rota;
! has SELECT on its source

-- The bare names in a copied default mean what the copy's schema holds.
USE SCHEMA annex.public;
CREATE FUNCTION code() RETURNS TEXT AS $$ 'none' $$;
CREATE TABLE forms (n INT, text TEXT DEFAULT code());
CREATE TABLE plain (n INT, text TEXT DEFAULT annex.public.code());
GRANT USAGE ON FUNCTION annex.public.code() TO ROLE vet;
GRANT SELECT ON ALL TABLES IN SCHEMA annex.public TO ROLE vet;
USE ROLE vet;
USE SCHEMA farm.public;
CREATE FUNCTION code() RETURNS TEXT AS $$ '1234' $$;
CREATE TABLE forms LIKE annex.public.forms;
INSERT INTO forms (n) VALUES (1);
! Another role wrote
CREATE TABLE plain CLONE annex.public.plain;
INSERT INTO plain (n) VALUES (1);

-- A table that awaits approval can have its columns changed, and needs none once those defaults are gone.
ALTER TABLE forms ADD COLUMN spare INT;
ALTER TABLE forms RENAME COLUMN spare TO extra;
ALTER TABLE forms DROP COLUMN extra;
ALTER TABLE forms ALTER COLUMN n SET DEFAULT 1;
INSERT INTO forms (n) VALUES (1);
! Another role wrote
ALTER TABLE forms ALTER COLUMN n DROP DEFAULT;
ALTER TABLE forms ALTER COLUMN text SET DEFAULT 'mine';
INSERT INTO forms (n) VALUES (1);

-- Stages, file formats and streams are guarded as tables are, in tasks and alerts too.
CREATE STAGE annex.shed.inbox;
CREATE FILE FORMAT annex.shed.layout TYPE = CSV;
CREATE STREAM annex.shed.news ON TABLE doses;
CREATE TASK loads AS COPY INTO doses FROM @annex.shed.inbox/today FILE_FORMAT = (FORMAT_NAME = 'annex.shed.layout');
CREATE ALERT looks IF (EXISTS (SELECT 1 WHERE SYSTEM$STREAM_HAS_DATA('annex.shed.news'))) THEN SELECT 1;
USE ROLE groom;
CREATE OR REPLACE SCHEMA annex.shed;
CREATE STAGE inbox;
! uses that name
CREATE FILE FORMAT layout TYPE = JSON;
! uses that name
CREATE TABLE news (n INT);
! uses that name

USE ROLE accountadmin;
DROP ROLE vet;
DROP ROLE groom;
DROP DATABASE farm;
DROP DATABASE annex;
