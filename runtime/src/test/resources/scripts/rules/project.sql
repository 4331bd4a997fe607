-- A select list is applied to the change.
CREATE TABLE sales (id INT, shop VARCHAR, qty INT);
INSERT INTO sales VALUES (1, 'east', 5), (2, 'east', 2), (3, 'west', 7);

CREATE DYNAMIC TABLE sizes TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT shop, CASE WHEN qty > 4 THEN 'large' ELSE 'small' END AS size FROM sales;
SELECT * FROM sizes;
= east | large
= east | small
= west | large

-- Different rows may give equal results.
INSERT INTO sales VALUES (4, 'east', 6), (5, NULL, NULL);
ALTER DYNAMIC TABLE sizes REFRESH;
SELECT * FROM sizes;
= NULL | small
= east | large
= east | large
= east | small
= west | large

-- The update changes the result of row 2, and leaves that of row 3 as it was.
UPDATE sales SET qty = qty + 10 WHERE id IN (2, 3);
ALTER DYNAMIC TABLE sizes REFRESH;
SELECT * FROM sizes;
= NULL | small
= east | large
= east | large
= east | large
= west | large

-- Two of three equal results go.
DELETE FROM sales WHERE id IN (1, 4);
ALTER DYNAMIC TABLE sizes REFRESH;
SELECT * FROM sizes;
= NULL | small
= east | large
= west | large

-- Every refresh after the first applied the change, and none recomputed.
SELECT name, refresh_action, COUNT(*)
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.'))
WHERE refresh_trigger = 'MANUAL' GROUP BY ALL;
= SIZES | INCREMENTAL | 3
