-- The rows are those that the release stored, until a refresh.
SELECT SUM(age) FROM chosen;
= 375
ALTER DYNAMIC TABLE chosen VERIFY;
~ left out
SHOW DYNAMIC TABLES ->> SELECT "name" FROM $1 WHERE "refresh_mode" = 'FULL';
= DECLARED
ALTER DYNAMIC TABLE declared, kept, passed, total, counted REFRESH;
+ 60
DELETE FROM lifts WHERE id = 3;
ALTER DYNAMIC TABLE declared, kept, passed, total REFRESH;
SELECT refresh_action FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => 'chosen', RESULT_LIMIT => 1));
= INCREMENTAL
SELECT * FROM passed JOIN declared USING (id) JOIN kept USING (id), total;
= 1 | 81 | 21 | 0 | 222
= 2 | 141 | 21 | 21 | 222

-- The past stays as it was.
SELECT SUM(age) FROM chosen AT (TIMESTAMP => '2030-01-01 00:01 Z'::TIMESTAMP_TZ);
= 180
SELECT SUM(age) FROM chosen AT (TIMESTAMP => '2030-01-01 00:06 Z'::TIMESTAMP_TZ);
= 375
SELECT SUM(age) FROM chosen AT (OFFSET => -30);
= 420
SELECT SUM(m) FROM declared AT (TIMESTAMP => '2030-01-01 00:06 Z'::TIMESTAMP_TZ);
= 15
SELECT id, age, METADATA$ACTION FROM moved;
= 1 | 60 | DELETE
= 2 | 120 | DELETE
= 1 | 81 | INSERT
= 2 | 141 | INSERT
