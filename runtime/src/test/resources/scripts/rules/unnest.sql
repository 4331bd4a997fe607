-- FLATTEN is applied to the change.
CREATE TABLE posts (id INT, tags VARCHAR);
INSERT INTO posts VALUES (1, '[7, 8]'), (2, '[]');

CREATE DYNAMIC TABLE tagged TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT id, f.index, f.value::INT AS tag FROM posts, LATERAL FLATTEN(INPUT => PARSE_JSON(tags)) f;
CREATE DYNAMIC TABLE all_posts TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT id, f.value::INT AS tag FROM posts, LATERAL FLATTEN(INPUT => PARSE_JSON(tags), OUTER => TRUE) f;
-- Taking one element repeats no row.
CREATE DYNAMIC TABLE not_flattened TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
  SELECT id, PARSE_JSON(tags)[0]::INT AS tag FROM posts;
SELECT * FROM tagged;
= 1 | 0 | 7
= 1 | 1 | 8
SELECT * FROM all_posts;
= 1 | 7
= 1 | 8
= 2 | NULL
SELECT * FROM not_flattened;
= 1 | 7
= 2 | NULL

-- Equal elements are kept apart by their places.
INSERT INTO posts VALUES (3, '[9, 9]'), (4, NULL);
ALTER DYNAMIC TABLE tagged, all_posts, not_flattened REFRESH;
SELECT * FROM tagged;
= 1 | 0 | 7
= 1 | 1 | 8
= 3 | 0 | 9
= 3 | 1 | 9
SELECT * FROM all_posts;
= 1 | 7
= 1 | 8
= 2 | NULL
= 3 | 9
= 3 | 9
= 4 | NULL
SELECT * FROM not_flattened;
= 1 | 7
= 2 | NULL
= 3 | 9
= 4 | NULL

-- One array gets shorter, and an empty one gets an element.
UPDATE posts SET tags = '[8]' WHERE id IN (1, 2);
ALTER DYNAMIC TABLE tagged, all_posts, not_flattened REFRESH;
SELECT * FROM tagged;
= 1 | 0 | 8
= 2 | 0 | 8
= 3 | 0 | 9
= 3 | 1 | 9
SELECT * FROM all_posts;
= 1 | 8
= 2 | 8
= 3 | 9
= 3 | 9
= 4 | NULL
SELECT * FROM not_flattened;
= 1 | 8
= 2 | 8
= 3 | 9
= 4 | NULL

-- A deleted row takes all its elements with it.
DELETE FROM posts WHERE id IN (3, 4);
ALTER DYNAMIC TABLE tagged, all_posts, not_flattened REFRESH;
SELECT * FROM tagged;
= 1 | 0 | 8
= 2 | 0 | 8
SELECT * FROM all_posts;
= 1 | 8
= 2 | 8
SELECT * FROM not_flattened;
= 1 | 8
= 2 | 8

-- Every refresh after the first applied the change, and none recomputed.
SELECT name, refresh_action, COUNT(*)
FROM TABLE(information_schema.dynamic_table_refresh_history(NAME_PREFIX => CURRENT_DATABASE() || '.'))
WHERE refresh_trigger = 'MANUAL' GROUP BY ALL;
= TAGGED | INCREMENTAL | 3
= ALL_POSTS | INCREMENTAL | 3
= NOT_FLATTENED | INCREMENTAL | 3
