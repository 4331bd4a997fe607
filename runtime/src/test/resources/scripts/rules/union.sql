-- The change of a UNION ALL is the changes of its branches.
CREATE TABLE sales (id INT, shop VARCHAR, qty INT);
INSERT INTO sales VALUES (1, 'east', 5), (2, 'east', 2), (3, 'west', 7);

-- A row can be in both branches.
CREATE DYNAMIC TABLE picked TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT shop FROM sales WHERE qty > 4 UNION ALL SELECT shop FROM sales WHERE shop = 'east';
-- OR gives such a row once, and needs no union.
CREATE DYNAMIC TABLE not_a_union TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT shop FROM sales WHERE qty > 4 OR shop = 'east';
SELECT * FROM picked;
= east
= east
= east
= west
SELECT * FROM not_a_union;
= east
= east
= west

-- One new row is in both branches, and one in neither.
INSERT INTO sales VALUES (4, 'east', 6), (5, 'north', 1);
ALTER DYNAMIC TABLE picked, not_a_union REFRESH;
SELECT * FROM picked;
= east
= east
= east
= east
= east
= west
SELECT * FROM not_a_union;
= east
= east
= east
= west

-- A row moves from the second branch to the first.
UPDATE sales SET shop = 'south', qty = 8 WHERE id = 2;
ALTER DYNAMIC TABLE picked, not_a_union REFRESH;
SELECT * FROM picked;
= east
= east
= east
= east
= south
= west
SELECT * FROM not_a_union;
= east
= east
= south
= west

-- A deleted row leaves both branches.
DELETE FROM sales WHERE id IN (1, 4);
ALTER DYNAMIC TABLE picked, not_a_union REFRESH;
SELECT * FROM picked;
= south
= west
SELECT * FROM not_a_union;
= south
= west

-- Every refresh after the first applied the change, and none recomputed.
SELECT name, refresh_action, COUNT(*)
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.'))
WHERE refresh_trigger = 'MANUAL' GROUP BY ALL;
= PICKED | INCREMENTAL | 3
= NOT_A_UNION | INCREMENTAL | 3
