-- A filter is applied to the change.
CREATE TABLE sales (id INT, shop VARCHAR, qty INT);
INSERT INTO sales VALUES (1, 'east', 5), (2, 'east', 2), (3, 'west', 7);

CREATE DYNAMIC TABLE large TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT id, qty FROM sales WHERE qty > 4;
-- A condition that always holds needs no filter.
CREATE DYNAMIC TABLE not_filtered TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT id FROM sales WHERE TRUE;
SELECT * FROM large;
= 1 | 5
= 3 | 7
SELECT * FROM not_filtered;
= 1
= 2
= 3

-- A row enters only if the condition is true, and not if it is false or NULL.
INSERT INTO sales VALUES (4, 'east', 6), (5, 'east', 4), (6, 'west', NULL);
ALTER DYNAMIC TABLE large, not_filtered REFRESH;
SELECT * FROM large;
= 1 | 5
= 3 | 7
= 4 | 6
SELECT * FROM not_filtered;
= 1
= 2
= 3
= 4
= 5
= 6

-- Updates move row 2 in and row 1 out, and change row 3 where it stays.
UPDATE sales SET qty = 9 - qty WHERE id IN (1, 2);
UPDATE sales SET qty = 8 WHERE id = 3;
ALTER DYNAMIC TABLE large, not_filtered REFRESH;
SELECT * FROM large;
= 2 | 7
= 3 | 8
= 4 | 6
SELECT * FROM not_filtered;
= 1
= 2
= 3
= 4
= 5
= 6

-- One deleted row was in the result, and one was not.
DELETE FROM sales WHERE id IN (4, 5);
ALTER DYNAMIC TABLE large, not_filtered REFRESH;
SELECT * FROM large;
= 2 | 7
= 3 | 8
SELECT * FROM not_filtered;
= 1
= 2
= 3
= 6

-- Every refresh after the first applied the change, and none recomputed.
SELECT name, refresh_action, COUNT(*)
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.'))
WHERE refresh_trigger = 'MANUAL' GROUP BY ALL;
= LARGE | INCREMENTAL | 3
= NOT_FILTERED | INCREMENTAL | 3
