-- The tables that the other scripts of this folder share.
CREATE OR REPLACE DATABASE shop;
USE SCHEMA shop.public;
SET two = 2;
CREATE TABLE buyers (id INT, name TEXT, town TEXT);
INSERT INTO buyers VALUES (1, 'Ines', 'Oslo'), (2, 'Jon', 'Oslo'), (3, 'Kim', NULL);
CREATE TABLE sales (id INT, buyer INT, item TEXT, qty INT);
INSERT INTO sales VALUES (10, 1, 'axe', 2), (11, 1, 'rope', 5), (12, 2, 'axe', 1), (13, NULL, 'rope', 0);
