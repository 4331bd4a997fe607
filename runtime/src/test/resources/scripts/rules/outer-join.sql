-- An outer join pads a row with NULLs when its last match goes, and takes the padding away when its first comes.
CREATE TABLE buyers (id INT, name VARCHAR);
CREATE TABLE orders (buyer INT, item VARCHAR);
INSERT INTO buyers VALUES (1, 'Ines'), (2, 'Jon');
INSERT INTO orders VALUES (1, 'axe'), (3, 'rope');

CREATE DYNAMIC TABLE all_buyers TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT name, item FROM buyers LEFT JOIN orders ON id = buyer;
CREATE DYNAMIC TABLE everything TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT name, item FROM buyers FULL JOIN orders ON id = buyer;
-- A filter that rejects the padded rows makes it an inner join.
CREATE DYNAMIC TABLE not_outer TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT name, item FROM buyers LEFT JOIN orders ON id = buyer WHERE item <> 'rope';
SELECT * FROM all_buyers;
= Ines | axe
= Jon | NULL
SELECT * FROM everything;
= Ines | axe
= Jon | NULL
= NULL | rope
SELECT * FROM not_outer;
= Ines | axe

-- Jon gets his first match and Ines her second. NULL keys stay unmatched.
INSERT INTO orders VALUES (2, 'tent'), (1, 'saw'), (NULL, 'pan');
INSERT INTO buyers VALUES (NULL, 'Lee');
ALTER DYNAMIC TABLE all_buyers, everything, not_outer REFRESH;
SELECT * FROM all_buyers;
= Ines | axe
= Ines | saw
= Jon | tent
= Lee | NULL
SELECT * FROM everything;
= Ines | axe
= Ines | saw
= Jon | tent
= Lee | NULL
= NULL | pan
= NULL | rope
SELECT * FROM not_outer;
= Ines | axe
= Ines | saw
= Jon | tent

-- Jon changes his key, which leaves the tent unmatched and matches the rope.
UPDATE buyers SET id = 3 WHERE name = 'Jon';
ALTER DYNAMIC TABLE all_buyers, everything, not_outer REFRESH;
SELECT * FROM all_buyers;
= Ines | axe
= Ines | saw
= Jon | rope
= Lee | NULL
SELECT * FROM everything;
= Ines | axe
= Ines | saw
= Jon | rope
= Lee | NULL
= NULL | pan
= NULL | tent
SELECT * FROM not_outer;
= Ines | axe
= Ines | saw

-- Ines loses one of two matches, and Jon his only one.
DELETE FROM orders WHERE item IN ('axe', 'rope');
ALTER DYNAMIC TABLE all_buyers, everything, not_outer REFRESH;
SELECT * FROM all_buyers;
= Ines | saw
= Jon | NULL
= Lee | NULL
SELECT * FROM everything;
= Ines | saw
= Jon | NULL
= Lee | NULL
= NULL | pan
= NULL | tent
SELECT * FROM not_outer;
= Ines | saw

-- Deleting a buyer leaves her order unmatched.
DELETE FROM buyers WHERE id = 1;
ALTER DYNAMIC TABLE all_buyers, everything, not_outer REFRESH;
SELECT * FROM all_buyers;
= Jon | NULL
= Lee | NULL
SELECT * FROM everything;
= Jon | NULL
= Lee | NULL
= NULL | pan
= NULL | saw
= NULL | tent
SELECT * FROM not_outer;
= (none)

-- Every refresh after the first applied the change, and none recomputed.
SELECT name, refresh_action, COUNT(*)
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.'))
WHERE refresh_trigger = 'MANUAL' GROUP BY ALL;
= ALL_BUYERS | INCREMENTAL | 4
= EVERYTHING | INCREMENTAL | 4
= NOT_OUTER | INCREMENTAL | 4
