CREATE TABLE parcels (id INT, kg INT);
CREATE TABLE light (id INT, kg INT);
CREATE TABLE heavy (id INT NOT NULL, kg INT DEFAULT -1);
CREATE STREAM arrivals ON TABLE parcels;
INSERT INTO parcels VALUES (1, 2), (2, 40), (3, NULL);

INSERT ALL INTO light INTO heavy (id) VALUES (id * 10) INTO heavy VALUES (id, DEFAULT) SELECT id, kg FROM arrivals;
= 3 | 6
~ number of rows inserted into HEAVY
SELECT (SELECT COUNT(*) FROM arrivals), SUM(id), SUM(kg) FROM heavy;
= 0 | 66 | -6
INSERT OVERWRITE FIRST WHEN kg > 9 THEN INTO heavy WHEN kg > 0 THEN INTO light ELSE INTO light VALUES (id, 0)
  SELECT * FROM light;
= 1 | 2
SELECT 'light', * FROM light UNION ALL SELECT 'heavy', * FROM heavy;
= light | 1 | 2
= light | 3 | 0
= heavy | 2 | 40
INSERT ALL WHEN kg > 9 THEN INTO heavy WHEN $2 > 0 THEN INTO light SELECT * FROM parcels;
= 1 | 2
INSERT ALL INTO light INTO heavy SELECT * FROM parcels WHERE FALSE;
= 0 | 0

CREATE SEQUENCE labels;
INSERT OVERWRITE ALL INTO light INTO heavy SELECT labels.NEXTVAL, UNIFORM(1, 1000000, RANDOM()) FROM parcels;
SELECT COUNT(*) FROM light NATURAL JOIN heavy;
= 3

BEGIN;
INSERT ALL INTO light INTO heavy SELECT NULL, 1;
! NULL result in a non-nullable column
INSERT ALL INTO light INTO heavy SELECT 9, 1;
SELECT (SELECT COUNT(*) FROM light), COUNT(*) FROM heavy;
= 4 | 4
ROLLBACK;
SELECT (SELECT COUNT(*) FROM light), COUNT(*) FROM heavy;
= 3 | 3
INSERT ALL INTO light (id) SELECT * FROM parcels;
! expecting 1 but got 2
BEGIN LET most := 4; INSERT ALL WHEN kg < :most THEN INTO light INTO heavy SELECT * FROM parcels; RETURN SQLROWCOUNT; END;
= 2
