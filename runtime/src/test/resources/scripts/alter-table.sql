CREATE TABLE skis (id INT, maker VARCHAR(4), length INT) CLUSTER BY (id);
INSERT INTO skis VALUES (1, 'Asp', 170), (2, NULL, 185);

ALTER TABLE skis ADD COLUMN waxed BOOLEAN;
ALTER TABLE skis ADD COLUMN waxed INT;
! Duplicate column name WAXED
ALTER TABLE skis ADD COLUMN IF NOT EXISTS waxed INT;
ALTER TABLE skis ADD COLUMN edge VARCHAR NOT NULL;
! EDGE
ALTER TABLE skis ADD COLUMN unit VARCHAR DEFAULT 'cm' NOT NULL;
INSERT INTO skis (id) VALUES (3);
SELECT * FROM skis;
= 1 | Asp | 170 | NULL | cm
= 2 | NULL | 185 | NULL | cm
= 3 | NULL | NULL | NULL | cm

-- A column that comes back under an old name does not bring the old values.
ALTER TABLE skis DROP COLUMN length, waxed, unit;
ALTER TABLE skis ADD COLUMN length INT;
ALTER TABLE skis RENAME COLUMN maker TO brand;
ALTER TABLE skis RENAME COLUMN brand TO id;
! Duplicate column name ID
SELECT id, brand, length FROM skis WHERE id = 1;
= 1 | Asp | NULL

ALTER TABLE skis DROP COLUMN id;
! clustering key
ALTER TABLE skis RENAME COLUMN id TO pair;
ALTER TABLE skis ALTER COLUMN brand SET DATA TYPE VARCHAR(2);
! only its length or precision can grow
ALTER TABLE skis ALTER COLUMN brand SET DATA TYPE VARCHAR(20);
ALTER TABLE skis ALTER COLUMN brand SET NOT NULL;
! holds NULLs
UPDATE skis SET brand = 'Birkebeiner' WHERE brand IS NULL;
ALTER TABLE skis ALTER COLUMN brand SET NOT NULL;
INSERT INTO skis (pair) VALUES (4);
! BRAND
ALTER TABLE skis ADD COLUMN serial INT AUTOINCREMENT START 100 INCREMENT 10;
INSERT INTO skis (pair, brand) VALUES (4, 'Dal');
SELECT serial FROM skis ORDER BY serial;
= 100
= 110
= 120
= 130
ALTER TABLE skis DROP CLUSTERING KEY;
ALTER TABLE skis DROP COLUMN pair, brand, length, serial;
! at least one column

CREATE TABLE poles (n INT);
INSERT INTO poles VALUES (7);
ALTER TABLE skis SWAP WITH poles;
SELECT * FROM skis;
= 7
ALTER TABLE skis RENAME TO poles;
! 002002
CREATE SCHEMA attic;
ALTER TABLE public.skis RENAME TO attic.sticks;
SELECT * FROM attic.sticks;
= 7
ALTER TABLE IF EXISTS public.skis ADD COLUMN x INT;
ALTER TABLE sticks SUSPEND;
! SUSPEND does not apply
ALTER TABLE sticks ADD SEARCH OPTIMIZATION;
SHOW TABLES LIKE 'sticks' ->> SELECT "search_optimization" FROM $1;
= ON
ALTER TABLE sticks ADD SEARCH OPTIMIZATION ON SUBSTRING(*);
~ has no effect
ALTER TABLE sticks ADD SEARCH OPTIMIZATION ON EQUALITY(nothing);
! has no such column
