CREATE TABLE boats (id INT, name VARCHAR(5), crew INT);
INSERT INTO boats VALUES (1, 'tern', 2), (2, 'auk', 3);
CREATE DYNAMIC TABLE manned TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS SELECT * FROM boats WHERE id > 0;
CREATE DYNAMIC TABLE fleet TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS SELECT * EXCLUDE id FROM manned;

-- Columns that are only copied come, go and widen without a rebuild, all down the graph.
ALTER TABLE boats ADD COLUMN flag TEXT;
ALTER TABLE boats ALTER COLUMN name TYPE VARCHAR(20);
INSERT INTO boats VALUES (3, 'guillemot', 1, 'NO');
UPDATE boats SET flag = 'IS' WHERE id = 1;
ALTER TABLE boats DROP COLUMN crew;
ALTER DYNAMIC TABLE fleet REFRESH;
SELECT * FROM fleet;
= tern | IS
= auk | NULL
= guillemot | NO
SELECT DISTINCT refresh_action FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY())
WHERE name IN ('MANNED', 'FLEET') AND refresh_trigger <> 'CREATION' AND refresh_action <> 'NO_DATA';
= INCREMENTAL

-- Values that were there before the table read their column need one.
ALTER TABLE boats RENAME COLUMN flag TO ensign;
ALTER TABLE boats ADD COLUMN masts INT DEFAULT 2;
ALTER DYNAMIC TABLE fleet REFRESH;
SELECT name, ensign, masts FROM fleet;
= tern | IS | 2
= auk | NULL | 2
= guillemot | NO | 2
