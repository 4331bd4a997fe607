-- A clone remembers exactly the files whose rows it got.
CREATE STAGE inbox;
CREATE TABLE lifts (n INT);
COPY INTO @inbox/a FROM (SELECT 1);
COPY INTO lifts FROM @inbox;
COPY INTO @inbox/b FROM (SELECT 20);
COPY INTO lifts FROM @inbox;
SET second = LAST_QUERY_ID();

CREATE TABLE today CLONE lifts;
COPY INTO today FROM @inbox;
~ 0 files processed

-- The two are independent from then on.
COPY INTO @inbox/c FROM (SELECT 300);
COPY INTO today FROM @inbox;
COPY INTO lifts FROM @inbox;
SELECT (SELECT SUM(n) FROM today), (SELECT SUM(n) FROM lifts);
= 321 | 321

CREATE TABLE before_second CLONE lifts BEFORE (STATEMENT => $second);
SELECT SUM(n) FROM before_second;
= 1
COPY INTO before_second FROM @inbox;
SELECT SUM(n) FROM before_second;
= 321

CREATE TABLE at_second CLONE lifts AT (STATEMENT => $second);
COPY INTO at_second FROM @inbox;
SELECT SUM(n) FROM at_second;
= 321

-- TRUNCATE forgets the files, but not for a clone that undoes it.
TRUNCATE TABLE lifts;
SET emptied = LAST_QUERY_ID();
CREATE TABLE empty CLONE lifts;
COPY INTO empty FROM @inbox;
COPY INTO lifts FROM @inbox;
CREATE TABLE rescued CLONE lifts BEFORE (STATEMENT => $emptied);
COPY INTO rescued FROM @inbox;
~ 0 files processed
SELECT (SELECT SUM(n) FROM empty), (SELECT SUM(n) FROM lifts), (SELECT SUM(n) FROM rescued);
= 321 | 321 | 321

CREATE SCHEMA trial CLONE public;
COPY INTO trial.lifts FROM @public.inbox;
~ 0 files processed
