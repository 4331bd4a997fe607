-- A bill of materials. A part that is reached in two ways is there twice.
CREATE TABLE parts (whole VARCHAR, part VARCHAR, qty INT, note VARCHAR);
INSERT INTO parts (whole, part, qty) VALUES
  ('bike', 'wheel', 2), ('bike', 'brake', 2), ('wheel', 'bolt', 3), ('brake', 'bolt', 3);

CREATE DYNAMIC TABLE needs TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  WITH RECURSIVE down (part, qty) AS (
    SELECT part, qty FROM parts WHERE whole = 'bike'
    UNION ALL SELECT p.part, d.qty * p.qty FROM down d JOIN parts p ON p.whole = d.part)
  SELECT * FROM down;
-- No branch reads the CTE, so it is a plain union.
CREATE DYNAMIC TABLE not_recursive TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  WITH RECURSIVE names AS (SELECT whole FROM parts UNION ALL SELECT part FROM parts) SELECT * FROM names;
SELECT * FROM needs;
= wheel | 2
= brake | 2
= bolt | 6
= bolt | 6

INSERT INTO parts (whole, part, qty) VALUES ('bolt', 'nut', 1);
ALTER DYNAMIC TABLE needs REFRESH;
SELECT * FROM needs WHERE part = 'nut';
= nut | 6
= nut | 6

-- A part moves with all that is below it.
UPDATE parts SET whole = 'wheel' WHERE part = 'brake';
ALTER DYNAMIC TABLE needs REFRESH;
SELECT * FROM needs;
= wheel | 2
= brake | 4
= bolt | 6
= nut | 6
= bolt | 12
= nut | 12

DELETE FROM parts WHERE part = 'bolt';
ALTER DYNAMIC TABLE needs REFRESH;
SELECT * FROM needs;
= wheel | 2
= brake | 4

-- Every refresh after the first applied the change, and none recomputed.
SELECT name, refresh_action, COUNT(*)
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.'))
WHERE refresh_trigger = 'MANUAL' GROUP BY ALL;
= NEEDS | INCREMENTAL | 3

-- A cycle fails the refresh, and the last version stays.
INSERT INTO parts (whole, part, qty) VALUES ('brake', 'wheel', 1);
ALTER DYNAMIC TABLE needs REFRESH;
! A recursive CTE never ends
SELECT COUNT(*) FROM needs;
= 2
UPDATE parts SET part = 'pad' WHERE whole = 'brake';
ALTER DYNAMIC TABLE needs REFRESH;
SELECT * FROM needs WHERE part = 'pad';
= pad | 4

-- What no rule follows is refused by name.
CREATE DYNAMIC TABLE refused TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  WITH RECURSIVE down (part) AS (SELECT 'bike' UNION ALL SELECT DISTINCT p.part FROM down d JOIN parts p ON p.whole = d.part)
  SELECT * FROM down;
! A recursive CTE whose step has an aggregate or DISTINCT
CREATE DYNAMIC TABLE refused TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  WITH RECURSIVE up (n) AS (SELECT qty FROM parts UNION ALL SELECT n + 1 FROM up) SELECT * FROM up LIMIT 3;
! A recursive CTE whose step has no condition
CREATE DYNAMIC TABLE refused TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT (WITH RECURSIVE up (n) AS (SELECT qty UNION ALL SELECT n + 1 FROM up WHERE n < 5) SELECT SUM(n) FROM up) AS n FROM parts;
! A recursive CTE that reads columns of an outer query

-- A stream stores no rows, so it cannot follow a recursion.
CREATE VIEW below AS
  WITH RECURSIVE down (part) AS (SELECT 'bike' UNION ALL SELECT p.part FROM down d JOIN parts p ON p.whole = d.part)
  SELECT * FROM down;
CREATE STREAM moves ON VIEW below;
! it has a recursive CTE
