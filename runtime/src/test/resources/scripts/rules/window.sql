-- A window merges the change into its stored rows, and computes the calls again over those that it can reach.
CREATE TABLE sales (id INT, shop VARCHAR, qty INT);
INSERT INTO sales VALUES (1, 'east', 5), (2, 'east', 2), (3, 'west', 7);

CREATE DYNAMIC TABLE running TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT id, SUM(qty) OVER (PARTITION BY shop ORDER BY id) AS so_far, LAG(qty) OVER (PARTITION BY shop ORDER BY id) AS earlier
  FROM sales;
CREATE DYNAMIC TABLE halves TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT id, NTILE(2) OVER (ORDER BY id) AS half FROM sales;
-- Under a bound on a rank, only the leaders are stored.
CREATE DYNAMIC TABLE not_unbounded TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT id FROM sales QUALIFY ROW_NUMBER() OVER (ORDER BY id) = 1;

-- A row at the start of a partition changes all that follow it.
INSERT INTO sales VALUES (0, 'east', 10), (4, NULL, 1);
ALTER DYNAMIC TABLE running, halves REFRESH;
SELECT * FROM running NATURAL JOIN halves;
= 0 | 10 | NULL | 1
= 1 | 15 | 10 | 1
= 2 | 17 | 5 | 1
= 3 | 7 | NULL | 2
= 4 | 1 | NULL | 2

-- A row that moves changes two partitions.
UPDATE sales SET shop = 'west' WHERE id = 1;
ALTER DYNAMIC TABLE running, halves REFRESH;
SELECT * FROM running;
= 0 | 10 | NULL
= 1 | 5 | NULL
= 2 | 12 | 10
= 3 | 12 | 5
= 4 | 1 | NULL

-- One partition shrinks, and one goes.
DELETE FROM sales WHERE id IN (0, 4);
ALTER DYNAMIC TABLE running, halves REFRESH;
SELECT * FROM running NATURAL JOIN halves;
= 1 | 5 | NULL | 1
= 2 | 2 | NULL | 1
= 3 | 12 | 5 | 2

-- Every refresh after the first applied the change, and none recomputed.
SELECT name, refresh_action, COUNT(*)
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.'))
WHERE refresh_trigger = 'MANUAL' GROUP BY ALL;
= RUNNING | INCREMENTAL | 3
= HALVES | INCREMENTAL | 3
