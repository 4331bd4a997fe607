CREATE TABLE peaks (name VARCHAR, metres INT);
INSERT INTO peaks VALUES ('Horn', 2400), ('Knoll', 300);
CREATE VIEW high (peak) AS SELECT name FROM peaks WHERE metres > 1000;
CREATE VIEW higher AS SELECT * FROM high;
CREATE OR REPLACE VIEW high AS SELECT * FROM higher;
! cycle
INSERT INTO high VALUES ('x');
! is a view

-- A view's names are looked up from its own schema.
CREATE SCHEMA elsewhere;
CREATE TABLE peaks (name VARCHAR, metres INT);
SELECT peak FROM public.higher;
= Horn
USE SCHEMA public;
CREATE OR REPLACE VIEW high AS SELECT name, metres FROM peaks;
DESCRIBE VIEW higher ->> SELECT "name" FROM $1;
= NAME
= METRES

CREATE SEQUENCE bibs START = 10 INCREMENT = 5;
CREATE SEQUENCE stuck INCREMENT = 0;
! cannot be 0
SELECT bibs.NEXTVAL;
= 10
CREATE TABLE runners (bib INT DEFAULT bibs.NEXTVAL, place INT IDENTITY, name VARCHAR);
INSERT INTO runners (name) SELECT name FROM peaks;
SELECT MIN(bib), MAX(bib), MIN(place), MAX(place) FROM runners;
= 15 | 20 | 1 | 2
SHOW SEQUENCES ->> SELECT "name", "next_value" FROM $1;
= BIBS | 25
CREATE TABLE numbered (id INT AUTOINCREMENT, name VARCHAR) AS SELECT 7, 'x';
CREATE TABLE worded (id VARCHAR AUTOINCREMENT);
! needs a numeric column

CREATE FUNCTION feet(metres INT) RETURNS INT AS 'metres * 3';
CREATE FUNCTION feet(label VARCHAR) RETURNS VARCHAR AS $$ label || ' ft' $$;
CREATE FUNCTION feet(m NUMBER(9,2)) RETURNS INT AS '0';
! already exists
CREATE FUNCTION broken(m INT) RETURNS INT AS 'n + 1';
! 000904
CREATE FUNCTION above(least_metres INT) RETURNS TABLE (name VARCHAR) AS 'SELECT name FROM peaks WHERE metres > least_metres';
SELECT feet(100), feet('nine'), name FROM TABLE(above(500));
= 300 | nine ft | Horn
DROP FUNCTION feet;
! FEET(NUMBER), FEET(VARCHAR)
DROP FUNCTION feet(VARCHAR);
SHOW USER FUNCTIONS LIKE 'f%' ->> SELECT "arguments" FROM $1;
= FEET(NUMBER) RETURN NUMBER(38,0)
DESCRIBE FUNCTION feet(INT);
~ metres * 3
