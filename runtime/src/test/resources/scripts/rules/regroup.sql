-- Aggregates that cannot take a row back compute each touched group again.
CREATE TABLE sales (id INT, shop VARCHAR, qty INT);
INSERT INTO sales VALUES (1, 'east', 5), (2, 'east', 2), (3, 'west', 7);

CREATE DYNAMIC TABLE lists TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT shop, LISTAGG(qty, '+') WITHIN GROUP (ORDER BY id) AS terms FROM sales GROUP BY shop;
-- A sum of numbers follows from the change alone.
CREATE DYNAMIC TABLE not_regrouped TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT shop, SUM(qty) AS total FROM sales GROUP BY shop;
SELECT * FROM lists;
= east | 5+2
= west | 7
SELECT * FROM not_regrouped;
= east | 7
= west | 7

-- One group grows, and one is new.
INSERT INTO sales VALUES (0, 'east', 10), (4, NULL, 1);
ALTER DYNAMIC TABLE lists, not_regrouped REFRESH;
SELECT * FROM lists;
= NULL | 1
= east | 10+5+2
= west | 7
SELECT * FROM not_regrouped;
= NULL | 1
= east | 17
= west | 7

-- A row that moves changes two groups.
UPDATE sales SET shop = 'west' WHERE id = 1;
ALTER DYNAMIC TABLE lists, not_regrouped REFRESH;
SELECT * FROM lists;
= NULL | 1
= east | 10+2
= west | 5+7
SELECT * FROM not_regrouped;
= NULL | 1
= east | 12
= west | 12

-- One group shrinks, and one goes.
DELETE FROM sales WHERE id IN (0, 4);
ALTER DYNAMIC TABLE lists, not_regrouped REFRESH;
SELECT * FROM lists;
= east | 2
= west | 5+7
SELECT * FROM not_regrouped;
= east | 2
= west | 12

-- Every refresh after the first applied the change, and none recomputed.
SELECT name, refresh_action, COUNT(*)
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.'))
WHERE refresh_trigger = 'MANUAL' GROUP BY ALL;
= LISTS | INCREMENTAL | 3
= NOT_REGROUPED | INCREMENTAL | 3
