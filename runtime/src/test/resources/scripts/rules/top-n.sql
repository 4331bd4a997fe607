-- Under a bound on a rank, only the rows within the bound are stored, and new rows are ranked among them.
CREATE TABLE sales (id INT, shop VARCHAR, qty INT);
INSERT INTO sales VALUES (1, 'east', 5), (2, 'east', 2), (3, 'west', 7);

CREATE DYNAMIC TABLE latest TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT shop, id FROM sales QUALIFY ROW_NUMBER() OVER (PARTITION BY shop ORDER BY id DESC) = 1;
CREATE DYNAMIC TABLE best_two TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT id, qty FROM sales ORDER BY qty DESC, id LIMIT 2;
CREATE DYNAMIC TABLE best_with_ties TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT shop, id FROM sales QUALIFY RANK() OVER (PARTITION BY shop ORDER BY qty DESC) <= 1;
-- A lower bound keeps any number of rows.
CREATE DYNAMIC TABLE not_bounded TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT id FROM sales QUALIFY ROW_NUMBER() OVER (PARTITION BY shop ORDER BY id DESC) > 1;
SELECT * FROM latest;
= east | 2
= west | 3
SELECT * FROM best_two;
= 1 | 5
= 3 | 7
SELECT * FROM best_with_ties;
= east | 1
= west | 3
SELECT * FROM not_bounded;
= 1

-- One new row is the latest of its shop and ties for the best. The other ranks last.
INSERT INTO sales VALUES (4, 'east', 5), (0, 'west', 1);
ALTER DYNAMIC TABLE latest, best_two, best_with_ties, not_bounded REFRESH;
SELECT * FROM latest;
= east | 4
= west | 3
SELECT * FROM best_two;
= 1 | 5
= 3 | 7
SELECT * FROM best_with_ties;
= east | 1
= east | 4
= west | 3
SELECT * FROM not_bounded;
= 0
= 1
= 2

-- The best row falls behind rows that were not stored.
UPDATE sales SET qty = 0 WHERE id = 3;
ALTER DYNAMIC TABLE latest, best_two, best_with_ties, not_bounded REFRESH;
SELECT * FROM latest;
= east | 4
= west | 3
SELECT * FROM best_two;
= 1 | 5
= 4 | 5
SELECT * FROM best_with_ties;
= east | 1
= east | 4
= west | 0
SELECT * FROM not_bounded;
= 0
= 1
= 2

-- When the first row is deleted, the next takes its place.
DELETE FROM sales WHERE id = 4;
ALTER DYNAMIC TABLE latest, best_two, best_with_ties, not_bounded REFRESH;
SELECT * FROM latest;
= east | 2
= west | 3
SELECT * FROM best_two;
= 1 | 5
= 2 | 2
SELECT * FROM best_with_ties;
= east | 1
= west | 0
SELECT * FROM not_bounded;
= 0
= 1

-- A partition goes with its last row.
DELETE FROM sales WHERE shop = 'west';
ALTER DYNAMIC TABLE latest, best_two, best_with_ties, not_bounded REFRESH;
SELECT * FROM latest;
= east | 2
SELECT * FROM best_two;
= 1 | 5
= 2 | 2
SELECT * FROM best_with_ties;
= east | 1
SELECT * FROM not_bounded;
= 1

-- Every refresh after the first applied the change, and none recomputed.
SELECT name, refresh_action, COUNT(*)
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.'))
WHERE refresh_trigger = 'MANUAL' GROUP BY ALL;
= LATEST | INCREMENTAL | 4
= BEST_TWO | INCREMENTAL | 4
= BEST_WITH_TIES | INCREMENTAL | 4
= NOT_BOUNDED | INCREMENTAL | 4
