CREATE TABLE huts (id INT, name VARCHAR(8) NOT NULL, beds INT DEFAULT 4 COMMENT 'made up');
~ Table HUTS successfully created.
CREATE TABLE huts (id INT);
! 002002
CREATE TABLE IF NOT EXISTS huts (other INT);
~ already exists
CREATE VIEW huts AS SELECT 1 AS one;
! already exists as TABLE
CREATE TABLE twice (a INT, a INT);
! Duplicate column name A
CREATE TABLE odd (a INT) COMENT = 'x';
! no option COMENT
! Did you mean COMMENT?

INSERT INTO huts (id, name) VALUES (1, 'Alm'), (2, 'Bakke');
= 2
INSERT INTO huts VALUES (3, 'Col', 9), (4, NULL, 1);
! NAME
INSERT INTO huts VALUES (3, 'Far too long', 9);
! 100078
UPDATE huts SET beds = beds * 2 WHERE id = 2;
= 1 | 0
DELETE FROM huts WHERE id > 5;
= 0
SELECT * FROM huts;
= 1 | Alm | 4
= 2 | Bakke | 8

MERGE INTO huts USING (SELECT * FROM VALUES (1, 0), (2, 6), (3, 2) AS v (id, beds)) AS s ON huts.id = s.id
WHEN MATCHED AND s.beds = 0 THEN DELETE
WHEN MATCHED THEN UPDATE SET beds = s.beds
WHEN NOT MATCHED THEN INSERT (id, name, beds) VALUES (s.id, 'New', s.beds);
= 1 | 1 | 1
INSERT OVERWRITE INTO huts SELECT id + 10, name, beds FROM huts;
= 2
INSERT OVERWRITE INTO huts SELECT id / 0, name, beds FROM huts;
! 100051
SELECT * FROM huts;
= 12 | Bakke | 6
= 13 | New | 2

-- A replacement may read the table that it replaces, and a failed one leaves it.
CREATE OR REPLACE TABLE huts CLUSTER BY (beds) AS SELECT name, beds + 1 AS beds FROM huts;
CREATE OR REPLACE TABLE huts AS SELECT 1 / (beds - 3) AS x FROM huts;
! 100051
SELECT * FROM huts;
= Bakke | 7
= New | 3
CREATE TABLE typed (label VARCHAR, size NUMBER(5,2)) AS SELECT * FROM huts;
SELECT size FROM typed WHERE label = 'New';
= 3.00
CREATE TABLE empty_twin LIKE huts;
SELECT COUNT(beds) FROM empty_twin;
= 0
TRUNCATE TABLE huts;
TRUNCATE TABLE IF EXISTS no_such;
SELECT * FROM huts;
= (none)
DROP VIEW huts;
! is a table, not a view
DROP TABLE huts;
DROP TABLE huts;
! 002003
DROP TABLE IF EXISTS huts;
~ already dropped

-- Numbers beyond 64 bits are stored and summed exactly.
CREATE TABLE wide (n NUMBER(38,0));
INSERT INTO wide VALUES (9223372036854775807);
INSERT INTO wide SELECT n * 1000 FROM wide;
SELECT SUM(n) FROM wide;
= 9232595408891630582807

-- Names stay text.
CREATE TABLE "../it's ""odd""" ("a b" VARCHAR);
INSERT INTO "../it's ""odd""" VALUES ('\\''; --');
SELECT "a b" FROM "../it's ""odd""";
= \'; --

-- A top N over a file with deleted rows.
CREATE TABLE queue (place INT, skier VARCHAR, pass VARCHAR);
INSERT INTO queue VALUES (3, 'c', 'day'), (1, 'a', 'day'), (2, 'b', 'week');
DELETE FROM queue WHERE place = 1;
SELECT * FROM queue ORDER BY place LIMIT 1;
= 2 | b | week
