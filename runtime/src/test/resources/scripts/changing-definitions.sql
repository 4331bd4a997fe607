CREATE TABLE lifts (name VARCHAR(5), seats INT);
INSERT INTO lifts VALUES ('chair', 4), ('tow', 1);
CREATE DYNAMIC TABLE mirror TARGET_LAG = DOWNSTREAM AS SELECT * FROM lifts;
CREATE DYNAMIC TABLE second_mirror TARGET_LAG = DOWNSTREAM AS SELECT * FROM mirror;
CREATE DYNAMIC TABLE seating TARGET_LAG = DOWNSTREAM AS SELECT SUM(seats) AS seats FROM mirror;

-- A star follows its source all down the graph.
ALTER TABLE lifts ADD COLUMN open BOOLEAN DEFAULT TRUE;
ALTER TABLE lifts ALTER COLUMN name SET DATA TYPE VARCHAR(10);
INSERT INTO lifts VALUES ('gondola', 8, FALSE);
ALTER DYNAMIC TABLE second_mirror, seating REFRESH;
SELECT * FROM second_mirror;
= chair | 4 | true
= tow | 1 | true
= gondola | 8 | false
ALTER TABLE lifts DROP COLUMN name;
ALTER DYNAMIC TABLE second_mirror REFRESH;
SELECT * FROM second_mirror;
= 4 | true
= 1 | true
= 8 | false

-- A column of another kind fails the refresh by name.
CREATE OR REPLACE TABLE lifts AS SELECT 2 AS seats, 'yes' AS open;
ALTER DYNAMIC TABLE mirror REFRESH;
! OPEN
SELECT COUNT(*) FROM mirror;
= 3

-- OR ALTER keeps the table and its consumers' place, and starts a refresh.
CREATE OR ALTER DYNAMIC TABLE mirror TARGET_LAG = DOWNSTREAM AS SELECT open, seats * 10 AS tens, seats FROM lifts;
~ successfully altered
SELECT * FROM mirror;
...
= yes | 20 | 2
ALTER DYNAMIC TABLE seating REFRESH;
SELECT * FROM mirror, seating;
= yes | 20 | 2 | 2
ALTER DYNAMIC TABLE mirror VERIFY ->> SELECT "missing_rows", "extra_rows" FROM $1;
= 0 | 0
CREATE OR ALTER DYNAMIC TABLE mirror TARGET_LAG = DOWNSTREAM AS SELECT open, seats * 10 AS tens, seats FROM lifts;
ALTER DYNAMIC TABLE mirror REFRESH;
~ No new data

ALTER DYNAMIC TABLE mirror RENAME TO glass;
ALTER DYNAMIC TABLE seating REFRESH;
! MIRROR

-- SHOW tells when a change to a view has made a table FULL.
CREATE VIEW inner_view AS SELECT seats::INT AS n FROM lifts;
CREATE VIEW outer_view AS SELECT n FROM inner_view;
CREATE DYNAMIC TABLE viewed TARGET_LAG = DOWNSTREAM AS SELECT n FROM outer_view;
CREATE OR REPLACE VIEW inner_view AS SELECT RANDOM()::INT AS n FROM lifts;
SHOW DYNAMIC TABLES LIKE 'viewed' ->> SELECT "refresh_mode" FROM $1;
= FULL
