CREATE TABLE purse (owner VARCHAR, coins INT);
CREATE TABLE ledger (entry VARCHAR);
INSERT INTO purse VALUES ('Ida', 10);

-- A transaction reads and changes its own writes.
BEGIN;
INSERT INTO purse VALUES ('Jon', 1), ('Kai', 2);
UPDATE purse SET coins = coins + 5;
DELETE FROM purse WHERE owner = 'Kai';
UPDATE purse SET coins = coins * 2 WHERE owner = 'Jon';
INSERT INTO ledger SELECT owner FROM purse;
-- A failed statement is undone alone.
UPDATE purse SET coins = coins / 0;
! 100051
COMMIT;
SELECT * FROM purse;
= Ida | 15
= Jon | 12
SELECT COUNT(*) FROM ledger;
= 2

BEGIN TRANSACTION;
INSERT INTO purse VALUES ('Liv', 3);
TRUNCATE TABLE purse;
INSERT INTO purse VALUES ('Mo', 4);
SELECT owner FROM purse;
= Mo
ROLLBACK;
SELECT owner FROM purse;
= Ida
= Jon

-- DDL commits what is open.
BEGIN;
DELETE FROM ledger;
CREATE TABLE other (n INT);
ROLLBACK;
SELECT COUNT(*), CURRENT_TRANSACTION() FROM ledger;
= 0 | NULL
COMMIT;

-- Time travel.
UPDATE purse SET coins = 0;
SET emptied = LAST_QUERY_ID();
SET between_writes = CURRENT_TIMESTAMP();
SELECT SUM(coins) FROM purse BEFORE (STATEMENT => $emptied);
= 27
INSERT INTO purse VALUES ('Nea', 8);
SELECT SUM(coins) FROM purse AT (STATEMENT => $emptied);
= 0
SELECT COUNT(*) FROM purse AS a, purse AT (TIMESTAMP => $between_writes) AS b;
= 6
SELECT * FROM purse AT (OFFSET => -3600);
! before the table was created
SELECT * FROM purse AT (OFFSET => 3600);
! in the future
