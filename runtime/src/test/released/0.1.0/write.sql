-- What the release ran to make data.zip: every kind of object, event and file.
CREATE WAREHOUSE lifts WAREHOUSE_SIZE = SMALL AUTO_SUSPEND = 60;
CREATE DATABASE resort;
CREATE SEQUENCE tickets START = 100;
CREATE TABLE passes (id INT DEFAULT tickets.NEXTVAL, holder VARCHAR NOT NULL, price NUMBER(8, 2)) COMMENT = 'sold';
CREATE TABLE scans (pass INT, gate VARCHAR, metres INT) CLUSTER BY (gate);
CREATE TABLE every_type (n NUMBER(38, 3), f FLOAT, t VARCHAR, b BOOLEAN, x BINARY, d DATE, c TIME, ntz TIMESTAMP_NTZ,
  ltz TIMESTAMP_LTZ, tz TIMESTAMP_TZ, v VARIANT);
INSERT INTO passes (holder, price) VALUES ('Ada', 40), ('Bo', 25.5), ('Cy', NULL);
INSERT INTO scans SELECT 100 + SEQ4() % 3, 'g' || SEQ4() % 4, SEQ4() FROM TABLE(GENERATOR(ROWCOUNT => 16000));
ALTER TABLE scans ADD SEARCH OPTIMIZATION ON EQUALITY(metres);
INSERT INTO every_type SELECT 12345678901234567890.125, 0.1, 'é', TRUE, X'00FF', '2030-02-03', '04:05:06', '2030-02-03 04:05:06',
  '2030-02-03 04:05:06 +00:00', '2030-02-03 04:05:06 +05:30', PARSE_JSON('{"b": [1.50], "a": null}');

CREATE FUNCTION doubled(n INT) RETURNS INT AS 'n * 2';
CREATE SECURE VIEW holders AS SELECT id, holder FROM passes;
CREATE DYNAMIC TABLE joined TARGET_LAG = DOWNSTREAM AS
  SELECT holder, gate, metres FROM scans LEFT JOIN holders ON pass = id;
CREATE DYNAMIC TABLE by_holder TARGET_LAG = '1 minute' REFRESH_MODE = INCREMENTAL AS
  SELECT holder, COUNT(*) AS scans, COUNT(DISTINCT gate) AS gates, MAX(metres) AS top, MEDIAN(metres) AS middle FROM joined GROUP BY holder;
CREATE DYNAMIC TABLE latest TARGET_LAG = '1 minute' REFRESH_MODE = INCREMENTAL AS
  SELECT gate, doubled(metres) AS metres FROM scans QUALIFY ROW_NUMBER() OVER (PARTITION BY gate ORDER BY metres DESC) = 1;
CREATE DYNAMIC TABLE archive TARGET_LAG = '1 minute' REFRESH_MODE = INCREMENTAL FROZEN WHERE (id < 101) AS SELECT id, holder FROM passes;
UPDATE archive SET holder = 'Ada L.' WHERE id = 100;
CREATE MATERIALIZED VIEW takings AS SELECT COUNT(*) AS passes, SUM(price) AS price FROM passes;
CREATE STREAM pass_changes ON TABLE passes;

-- Deletes that are listed, and deletes in a file; a transaction that reads its own rows; a compaction.
DELETE FROM scans WHERE metres >= 13000;
DELETE FROM scans WHERE metres IN (1, 2);
BEGIN;
INSERT INTO passes (holder, price) VALUES ('Di', 10);
UPDATE passes SET price = 12 WHERE holder IN ('Cy', 'Di');
INSERT INTO scans VALUES (103, 'g0', 20000);
COMMIT;
+ 120
CREATE TABLE churn (n INT) DATA_RETENTION_TIME_IN_DAYS = 0;
CREATE DYNAMIC TABLE passing TARGET_LAG = '1 minute' DATA_RETENTION_TIME_IN_DAYS = 0 AS SELECT n FROM churn;
BEGIN FOR i IN 1 TO 110 DO INSERT INTO churn VALUES (:i); END FOR; END;
BEGIN FOR i IN 1 TO 110 DO EXECUTE IMMEDIATE 'ALTER WAREHOUSE lifts SET AUTO_SUSPEND = ' || (60 + i); END FOR; END;
+ 120
DROP DYNAMIC TABLE passing;
INSERT INTO churn VALUES (0);
+ 240

CREATE TABLE sold_before CLONE passes;
CREATE DYNAMIC TABLE latest_copy CLONE latest;
CREATE TABLE gone AS SELECT 7 AS n;
DROP TABLE gone;
CREATE TABLE divisors AS SELECT 1 AS n;
CREATE DYNAMIC TABLE failing TARGET_LAG = '1 minute' AS SELECT 6 / n AS share FROM divisors;
INSERT INTO divisors VALUES (0);
+ 60
ALTER DYNAMIC TABLE failing SUSPEND;

CREATE FILE FORMAT piped TYPE = CSV FIELD_DELIMITER = '|';
CREATE STAGE exchange FILE_FORMAT = piped;
CREATE TABLE loaded (gate VARCHAR, seats INT);
COPY INTO @exchange/seats/ FROM (SELECT 'g0', 6);
COPY INTO loaded FROM @exchange/seats/;

CREATE TABLE runs (what VARCHAR);
CREATE PROCEDURE note(what VARCHAR) RETURNS VARCHAR AS BEGIN INSERT INTO runs VALUES (:what); RETURN what; END;
CREATE TASK hourly WAREHOUSE = lifts SCHEDULE = '60 MINUTES' AS CALL note('root');
CREATE TASK next_step WAREHOUSE = lifts AFTER hourly AS CALL note('child');
SELECT SYSTEM$TASK_DEPENDENTS_ENABLE('hourly');
EXECUTE TASK hourly AWAIT;
CREATE TASK unlucky WAREHOUSE = lifts TASK_AUTO_RETRY_ATTEMPTS = 1 AS SELECT 1 / n FROM divisors;
EXECUTE TASK unlucky AWAIT;
CREATE TASK quitting WAREHOUSE = lifts AS SELECT SYSTEM$USER_TASK_CANCEL_ONGOING_EXECUTIONS('quitting');
EXECUTE TASK quitting AWAIT;
CREATE TASK overslept WAREHOUSE = lifts SCHEDULE = '1 SECONDS' WHEN FALSE AS SELECT 1;
ALTER TASK overslept RESUME;
+ 10
ALTER TASK overslept SUSPEND;
CREATE ALERT sold WAREHOUSE = lifts IF (EXISTS (SELECT 1 FROM passes)) THEN CALL note('alert');
EXECUTE ALERT sold AWAIT;
CREATE NOTIFICATION INTEGRATION pager TYPE = WEBHOOK ENABLED = FALSE WEBHOOK_URL = 'http://127.0.0.1:9/pager';

CREATE ROLE guide;
GRANT USAGE ON DATABASE resort TO ROLE guide;
GRANT USAGE ON SCHEMA public TO ROLE guide;
GRANT USAGE ON WAREHOUSE lifts TO ROLE guide;
GRANT SELECT ON VIEW holders TO ROLE guide;
GRANT SELECT ON FUTURE TABLES IN SCHEMA public TO ROLE guide;
CREATE USER noor PASSWORD = 'a fixture''s password' DEFAULT_ROLE = guide DEFAULT_WAREHOUSE = lifts;
GRANT ROLE guide TO USER noor;
GRANT ROLE guide TO USER admin;
CREATE ACCOUNT valley ADMIN_NAME = chief ADMIN_PASSWORD = 'another fixture''s';
CREATE SHARE traffic;
GRANT USAGE ON DATABASE resort TO SHARE traffic;
GRANT USAGE ON SCHEMA public TO SHARE traffic;
GRANT SELECT ON DYNAMIC TABLE by_holder TO SHARE traffic;
ALTER SHARE traffic ADD ACCOUNTS = valley;
+ 120

-- Left for the reader: changes that no refresh has applied, and rows that are still inside their commit.
INSERT INTO every_type SELECT * REPLACE (FALSE AS b) FROM every_type;
INSERT INTO every_type SELECT 1, -0.5, '', NULL, X'', '0001-01-01', '23:59:59', '1969-12-31 23:59:59', '2030-01-01 00:00:00 +00:00',
  '2030-01-01 00:00:00 -07:00', TO_VARIANT(2);
INSERT INTO passes (holder, price) VALUES ('Ed', 1);
DELETE FROM scans WHERE metres = 12999;
