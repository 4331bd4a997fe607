-- Under EXISTS, IN and their negations, a row comes or goes when its number of matches crosses zero.
CREATE TABLE buyers (id INT, name VARCHAR);
CREATE TABLE orders (buyer INT, item VARCHAR);
INSERT INTO buyers VALUES (1, 'Ines'), (2, 'Jon');
INSERT INTO orders VALUES (1, 'axe'), (3, 'rope');

CREATE DYNAMIC TABLE active TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT name FROM buyers WHERE EXISTS (SELECT 1 FROM orders WHERE buyer = id);
CREATE DYNAMIC TABLE idle TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT name FROM buyers WHERE NOT EXISTS (SELECT 1 FROM orders WHERE buyer = id);
CREATE DYNAMIC TABLE unlisted TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT name FROM buyers WHERE id NOT IN (SELECT buyer FROM orders);
-- In a select list, the test is a value and removes no row.
CREATE DYNAMIC TABLE not_a_filter TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT name, CASE WHEN EXISTS (SELECT 1 FROM orders WHERE buyer = id) THEN 1 ELSE 0 END AS ordered FROM buyers;
SELECT * FROM active;
= Ines
SELECT * FROM idle;
= Jon
SELECT * FROM unlisted;
= Jon
SELECT * FROM not_a_filter;
= Ines | 1
= Jon | 0

-- A second match does not repeat Ines. Kim arrives with a match, and Lee without.
INSERT INTO orders VALUES (1, 'saw');
INSERT INTO buyers VALUES (3, 'Kim'), (4, 'Lee');
ALTER DYNAMIC TABLE active, idle, unlisted, not_a_filter REFRESH;
SELECT * FROM active;
= Ines
= Kim
SELECT * FROM idle;
= Jon
= Lee
SELECT * FROM unlisted;
= Jon
= Lee
SELECT * FROM not_a_filter;
= Ines | 1
= Jon | 0
= Kim | 1
= Lee | 0

-- Kim loses her match. With a NULL in the list, NOT IN is true of no row.
UPDATE orders SET buyer = NULL WHERE item = 'rope';
ALTER DYNAMIC TABLE active, idle, unlisted, not_a_filter REFRESH;
SELECT * FROM active;
= Ines
SELECT * FROM idle;
= Jon
= Kim
= Lee
SELECT * FROM unlisted;
= (none)
SELECT * FROM not_a_filter;
= Ines | 1
= Jon | 0
= Kim | 0
= Lee | 0

-- The NULL goes, and Ines keeps one of her matches.
DELETE FROM orders WHERE item IN ('rope', 'axe');
ALTER DYNAMIC TABLE active, idle, unlisted, not_a_filter REFRESH;
SELECT * FROM active;
= Ines
SELECT * FROM idle;
= Jon
= Kim
= Lee
SELECT * FROM unlisted;
= Jon
= Kim
= Lee
SELECT * FROM not_a_filter;
= Ines | 1
= Jon | 0
= Kim | 0
= Lee | 0

-- Her last match goes, and so does a buyer without one.
DELETE FROM orders;
DELETE FROM buyers WHERE id = 2;
ALTER DYNAMIC TABLE active, idle, unlisted, not_a_filter REFRESH;
SELECT * FROM active;
= (none)
SELECT * FROM idle;
= Ines
= Kim
= Lee
SELECT * FROM unlisted;
= Ines
= Kim
= Lee
SELECT * FROM not_a_filter;
= Ines | 0
= Kim | 0
= Lee | 0

-- Every refresh after the first applied the change, and none recomputed.
SELECT name, refresh_action, COUNT(*)
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.'))
WHERE refresh_trigger = 'MANUAL' GROUP BY ALL;
= ACTIVE | INCREMENTAL | 4
= IDLE | INCREMENTAL | 4
= UNLISTED | INCREMENTAL | 4
= NOT_A_FILTER | INCREMENTAL | 4
