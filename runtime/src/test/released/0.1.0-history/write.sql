-- What the release ran to make data.zip, on the test kit's clock: the rare states of a table's history.
-- A statement that follows "-- other" ran on a second connection.
CREATE ROLE guide;
CREATE USER noor PASSWORD = 'a fixture''s password' DEFAULT_ROLE = guide;
GRANT ROLE guide TO USER noor;
CREATE TABLE ledger (id INT, n INT) CLUSTER BY (n);
CREATE STREAM entries ON TABLE ledger APPEND_ONLY = TRUE;
CREATE STREAM postings ON TABLE ledger;
CREATE DYNAMIC TABLE totals TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT id % 3 AS k, SUM(n) AS n, COUNT(DISTINCT n) AS kinds FROM ledger GROUP BY k;
CREATE TABLE seen (n INT);
INSERT INTO ledger VALUES (1, 10), (2, 20);
INSERT INTO seen SELECT n FROM postings;
+ 10

-- A transaction reserves positions, and commits inside the range of a file that was merged meanwhile.
-- other
BEGIN;
-- other
INSERT INTO ledger VALUES (3, 30), (4, 40);
-- other
SELECT COUNT(*) FROM ledger;
BEGIN FOR i IN 5 TO 11 DO INSERT INTO ledger SELECT :i, :i * 10 FROM seen LIMIT 1; END FOR; END;
+ 40
-- other
COMMIT;
+ 10
UPDATE ledger SET n = n + 1 WHERE id IN (1, 3, 5);
ALTER DYNAMIC TABLE totals REFRESH;
+ 10
CREATE TABLE nested CLONE ledger;
DELETE FROM nested WHERE id IN (4, 6);

-- Rows that move unseen, and a TRUNCATE of carried rows.
ALTER TABLE ledger RECLUSTER;
+ 10
DELETE FROM ledger WHERE id = 7;
INSERT INTO ledger VALUES (12, 12345678901234567890123);
+ 10
TRUNCATE TABLE ledger;
INSERT INTO ledger VALUES (13, 130), (14, 140), (15, 150);
+ 10
CREATE TABLE shown (a INT, b INT);
INSERT INTO shown VALUES (1, 1), (2, 2), (3, 3);
CREATE DYNAMIC TABLE redefined TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS SELECT a FROM shown WHERE b < 3;
CREATE STREAM redefinitions ON DYNAMIC TABLE redefined;
+ 10
CREATE OR ALTER DYNAMIC TABLE redefined TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS SELECT a FROM shown WHERE b > 1 GROUP BY a, b;
ALTER DYNAMIC TABLE redefined REFRESH;

-- Removals that are large enough to keep their files.
CREATE TABLE bulk AS SELECT SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => 40000));
+ 10
DELETE FROM bulk WHERE n < 17000;
+ 10
TRUNCATE TABLE bulk;
+ 10

-- No retention, so only a stream holds the past. The dynamic table has a snapshot, and refreshes after it.
CREATE TABLE brief (n INT) DATA_RETENTION_TIME_IN_DAYS = 0;
CREATE DYNAMIC TABLE counted TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL DATA_RETENTION_TIME_IN_DAYS = 0 AS
  SELECT n FROM brief WHERE n % 50 = 0;
BEGIN FOR i IN 1 TO 105 DO INSERT INTO brief VALUES (:i); ALTER DYNAMIC TABLE counted REFRESH; END FOR; END;
+ 60
CREATE STREAM briefings ON TABLE brief;
DELETE FROM brief WHERE n < 3;
+ 60
+ 120
+ 120
-- An appender then added 1 to KEYED, with the idempotency key ("meter", 41).
CREATE TABLE keyed (n INT);

-- The journal was cut as a crash would: SECOND is prepared in a transaction that has committed, and THIRD and FOURTH
-- in one that was never decided.
CREATE TABLE first (n INT);
CREATE TABLE second AS SELECT 1 AS n;
CREATE TABLE third (n INT);
CREATE TABLE fourth (n INT);
BEGIN;
INSERT INTO first VALUES (1);
UPDATE second SET n = 2;
COMMIT;
BEGIN;
INSERT INTO third VALUES (3);
INSERT INTO fourth VALUES (4);
COMMIT;
