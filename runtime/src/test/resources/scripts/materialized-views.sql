CREATE TABLE rides (city TEXT, day DATE, fare NUMBER(8,2), tags ARRAY);
INSERT INTO rides (city, day, fare) VALUES ('Oslo', '2026-03-01', 10), ('Oslo', '2026-03-02', 30), ('Bern', '2026-03-01', 5);
CREATE MATERIALIZED VIEW daily AS
SELECT city, day, SUM(fare) AS fares, COUNT(fare) AS paid, COUNT(*) AS n FROM rides WHERE fare > 0 GROUP BY city, day;

-- Always current: after a commit, and inside a transaction.
UPDATE rides SET fare = 6 WHERE city = 'Bern';
SELECT fares FROM daily WHERE city = 'Bern';
= 6.00
BEGIN;
DELETE FROM rides WHERE city = 'Oslo';
SELECT city FROM daily;
= Bern
SELECT COUNT(*) FROM rides WHERE fare > 0;
= 1
ROLLBACK;
SELECT a.city, b.n FROM daily a JOIN daily b ON a.day < b.day JOIN rides r ON r.day = b.day;
= Oslo | 1
= Bern | 1

EXPLAIN SELECT city, AVG(fare) FROM rides WHERE fare > 0 AND day >= '2026-03-02' GROUP BY city;
~ PUBLIC.DAILY
SELECT city, AVG(fare) FROM rides WHERE fare > 0 AND day >= '2026-03-02' GROUP BY city;
= Oslo | 30.00000000
EXPLAIN SELECT city, SUM(fare) FROM rides GROUP BY city ->> SELECT COUNT(*) FROM $1 WHERE "operator" LIKE 'Materialized%';
= 0

-- A view that is suspended, or that cannot be maintained, changes no answer.
ALTER MATERIALIZED VIEW daily SUSPEND;
INSERT INTO rides (city, day, fare) VALUES ('Bern', '2026-03-03', 0), ('Bern', '2026-03-01', 1);
SELECT fares FROM daily WHERE city = 'Bern';
= 7.00
ALTER MATERIALIZED VIEW daily RESUME;
SELECT fares FROM daily WHERE city = 'Bern';
= 7.00
CREATE MATERIALIZED VIEW inverse AS SELECT city, 1 / (fare - 99) AS x FROM rides WHERE city = 'Riga';
INSERT INTO rides (city, fare) VALUES ('Riga', 99);
SELECT city FROM rides WHERE city = 'Riga';
= Riga
SELECT * FROM inverse;
! Division by zero
DROP MATERIALIZED VIEW inverse;

CREATE MATERIALIZED VIEW tagged AS SELECT city, f.value::TEXT AS tag FROM rides, LATERAL FLATTEN(tags) f;
INSERT INTO rides (city, tags) SELECT 'Graz', ['night'];
SELECT * FROM tagged;
= Graz | night
SHOW MATERIALIZED VIEWS ->> SELECT "name", "source_table_name", "invalid" FROM $1;
= DAILY | RIDES | false
= TAGGED | RIDES | false
SHOW VIEWS LIKE 'daily' ->> SELECT "is_materialized" FROM $1;
= true
SHOW DYNAMIC TABLES;
= (none)
SELECT GET_DDL('VIEW', 'tagged');
~ create or replace materialized view TAGGED

CREATE SCHEMA copied CLONE public;
INSERT INTO rides (city, day, fare) VALUES ('Bern', '2026-03-01', 1);
SELECT (SELECT fares FROM copied.daily WHERE city = 'Bern'), (SELECT fares FROM public.daily WHERE city = 'Bern');
= 8.00 | 7.00
USE SCHEMA public;
DROP SCHEMA copied;

-- It follows its table's changes, and says when it cannot.
ALTER TABLE rides DROP COLUMN fare;
SELECT * FROM daily;
! DAILY is invalid
ALTER TABLE rides ADD COLUMN fare NUMBER(8,2);
SELECT * FROM daily;
= (none)
CREATE OR REPLACE TABLE rides AS SELECT 'Turku' AS city, '2026-01-01'::DATE AS day, 2::NUMBER(8,2) AS fare;
SELECT city, fares FROM daily;
= Turku | 2.00

CREATE MATERIALIZED VIEW no AS SELECT a.city FROM rides a, rides b;
! cannot have a join. Create a dynamic table
CREATE MATERIALIZED VIEW no AS SELECT * FROM daily;
! a materialized view as its source
CREATE MATERIALIZED VIEW no AS SELECT city FROM rides GROUP BY city HAVING COUNT(*) > 1;
! HAVING
CREATE MATERIALIZED VIEW no AS SELECT city FROM rides LIMIT 1;
! ORDER BY or LIMIT
CREATE MATERIALIZED VIEW no AS SELECT city FROM rides WHERE fare > (SELECT MIN(fare) FROM rides);
! a subquery
CREATE MATERIALIZED VIEW no AS SELECT SUM(fare) AS s FROM rides GROUP BY city;
! a GROUP BY key that it does not select
CREATE MATERIALIZED VIEW no AS SELECT city, SUM(fare) AS s FROM rides GROUP BY ROLLUP (city);
! ROLLUP
CREATE MATERIALIZED VIEW no AS SELECT COUNT(DISTINCT city) AS n FROM rides;
! DISTINCT inside an aggregate
CREATE MATERIALIZED VIEW no AS SELECT MEDIAN(fare) AS m FROM rides;
! the aggregate MEDIAN
CREATE MATERIALIZED VIEW no AS SELECT SUM(fare) OVER () AS s FROM rides;
! a window function
CREATE MATERIALIZED VIEW no AS SELECT city FROM rides WHERE day < CURRENT_DATE;
! the clock
CREATE DYNAMIC TABLE no AS SELECT * FROM daily;
! cannot read a materialized view
INSERT INTO daily (city) VALUES ('x');
! is a materialized view
