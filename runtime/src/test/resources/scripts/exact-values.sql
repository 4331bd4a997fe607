-- Rows that are gone raise no error, however they are hidden.
CREATE TABLE readings AS SELECT SEQ8() AS id, IFF(id % 10 = 0, 'bad', id::VARCHAR) AS raw FROM TABLE(GENERATOR(ROWCOUNT => 20000));
DELETE FROM readings WHERE id % 10 = 0;
SELECT COUNT(*) FROM readings WHERE raw::INT > 19990;
= 9
CREATE DYNAMIC TABLE high TARGET_LAG = DOWNSTREAM AS SELECT id FROM readings WHERE raw::INT > 19990;
UPDATE readings SET id = -id WHERE raw::INT = 19999;
ALTER DYNAMIC TABLE high REFRESH;
SELECT MIN(id) FROM high;
= -19999
INSERT INTO readings VALUES (0, 'worse');
SELECT COUNT(*) FROM readings WHERE raw::INT > 19990;
! 'worse'
! column RAW

-- An infinity stays one, in any order of rows.
CREATE TABLE gauges AS SELECT column1 AS k, column2::FLOAT AS x FROM VALUES (1, 'inf'), (1, '1'), (2, '1'), (2, '-inf'), (3, '2');
CREATE DYNAMIC TABLE levels TARGET_LAG = DOWNSTREAM AS SELECT k, SUM(x) AS total, AVG(x) AS mean FROM gauges GROUP BY k;
INSERT INTO gauges VALUES (1, 5), (3, 'inf');
DELETE FROM gauges WHERE x = '-inf';
ALTER DYNAMIC TABLE levels REFRESH;
SELECT * FROM levels;
= 1 | inf | inf
= 2 | 1 | 1
= 3 | inf | inf
ALTER DYNAMIC TABLE levels VERIFY;

-- Instants a nanosecond apart stay apart in files, look-ups, joins, groups and streams.
CREATE TABLE ticks AS SELECT SEQ8() AS id, DATEADD(microsecond, id, '2031-01-01'::TIMESTAMP_NTZ) AS at FROM TABLE(GENERATOR(ROWCOUNT => 20000));
ALTER TABLE ticks ADD SEARCH OPTIMIZATION;
CREATE STREAM new_ticks ON TABLE ticks;
CREATE DYNAMIC TABLE instants TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT a.at, COUNT(*) AS pairs FROM ticks a JOIN ticks b ON a.at = b.at GROUP BY a.at;
INSERT INTO ticks SELECT -id, DATEADD(nanosecond, 1, at) FROM ticks WHERE id > 0;
INSERT INTO ticks VALUES (30000, '2031-01-01 00:00:00.000007002');
ALTER DYNAMIC TABLE instants REFRESH;
SELECT COUNT(*), MAX(pairs) FROM instants;
= 40000 | 1
SELECT id FROM ticks WHERE at = '2031-01-01 00:00:00.000007001';
= -7
SELECT id FROM ticks WHERE at = '2031-01-01 00:00:00.000007';
= 7
SELECT id FROM ticks WHERE at > '2031-01-01 00:00:00.019999';
= -19999
UPDATE ticks SET at = DATEADD(nanosecond, -2, at) WHERE id = 30000;
ALTER TABLE ticks CLUSTER BY (at);
ALTER TABLE ticks RECLUSTER;
ALTER DYNAMIC TABLE instants REFRESH;
SELECT TO_CHAR(at, 'SS.FF9'), pairs FROM instants WHERE at BETWEEN '2031-01-01 00:00:00.000007' AND '2031-01-01 00:00:00.000007999';
= 00.000007000 | 4
= 00.000007001 | 1
ALTER DYNAMIC TABLE instants VERIFY;
SELECT COUNT(*), SUM(DATE_PART(nanosecond, at) % 1000) FROM new_ticks;
= 20000 | 19999

-- A value that can fail may order a RANGE frame.
SELECT COUNT(*) OVER (ORDER BY x / k RANGE 1 PRECEDING) FROM gauges WHERE k = 2;
= 1

-- A table that has KURTOSIS as a FLOAT, as the first release made it, goes on.
CREATE TABLE depths AS SELECT column1::FLOAT AS cm FROM VALUES (1), (2), (3), (4);
CREATE DYNAMIC TABLE tails TARGET_LAG = DOWNSTREAM AS SELECT KURTOSIS(cm) AS k FROM depths;
CREATE OR REPLACE TABLE depths AS SELECT cm::INT AS cm FROM depths;
ALTER DYNAMIC TABLE tails REFRESH;
SELECT k FROM tails;
= -1.2
