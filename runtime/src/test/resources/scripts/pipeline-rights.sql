SET db = CURRENT_DATABASE();
CREATE ROLE liftie;
CREATE ROLE visitor;
GRANT ROLE liftie TO ROLE accountadmin;
GRANT ROLE visitor TO ROLE accountadmin;
GRANT USAGE ON DATABASE IDENTIFIER($db) TO ROLE liftie;
GRANT USAGE ON DATABASE IDENTIFIER($db) TO ROLE visitor;
GRANT ALL ON SCHEMA public TO ROLE liftie;
GRANT USAGE ON SCHEMA public TO ROLE visitor;
CREATE WAREHOUSE visitors_wh;
GRANT USAGE ON WAREHOUSE visitors_wh TO ROLE visitor;
GRANT USAGE ON WAREHOUSE compute_wh TO ROLE liftie;
CREATE TABLE wages (n INT);
CREATE STREAM raises ON TABLE wages;
GRANT INSERT ON TABLE wages TO ROLE liftie;
GRANT SELECT ON STREAM raises TO ROLE liftie;

-- Changes need SELECT on their table.
USE ROLE liftie;
USE WAREHOUSE compute_wh;
SELECT * FROM raises;
! needs SELECT
SELECT * FROM wages CHANGES(INFORMATION => DEFAULT) AT(OFFSET => 0);
! needs SELECT
CREATE STREAM mine ON TABLE wages;
! needs SELECT

-- A procedure lends its owner's rights, and nothing that it read.
CREATE TABLE codes (code INT);
INSERT INTO codes VALUES (42);
CREATE PROCEDURE knows(guess INT) RETURNS BOOLEAN AS BEGIN SELECT * FROM codes; RETURN (SELECT MAX(code) FROM codes) = guess; END;
CREATE PROCEDURE peeks() RETURNS INT EXECUTE AS CALLER AS BEGIN RETURN (SELECT MAX(code) FROM codes); END;
CREATE PROCEDURE climbs() RETURNS INT AS BEGIN USE ROLE accountadmin; END;
CALL climbs();
! cannot change its roles
GRANT USAGE ON PROCEDURE knows(INT) TO ROLE visitor;
GRANT USAGE ON PROCEDURE peeks() TO ROLE visitor;
USE ROLE visitor;
USE WAREHOUSE visitors_wh;
CALL peeks();
! not authorized
CALL climbs();
! not authorized
CREATE TEMPORARY TABLE codes AS SELECT 1 AS code;
CALL knows(42);
= true
SELECT * FROM TABLE(RESULT_SCAN(LAST_QUERY_ID(-2)));
~ successfully created
DROP TABLE codes;

-- A task runs as its owner, who needs the account's leave.
USE ROLE liftie;
USE WAREHOUSE compute_wh;
CREATE TASK shift WAREHOUSE = compute_wh SCHEDULE = '1 HOUR' AS CALL SYSTEM$SET_RETURN_VALUE(CURRENT_ROLE());
CREATE TASK free AS SELECT 1;
ALTER TASK shift RESUME;
! needs EXECUTE TASK
USE ROLE accountadmin;
GRANT EXECUTE TASK ON ACCOUNT TO ROLE liftie;
EXECUTE TASK free;
! needs EXECUTE MANAGED TASK
EXECUTE TASK shift AWAIT;
USE ROLE visitor;
SELECT * FROM TABLE(INFORMATION_SCHEMA.TASK_HISTORY());
= (none)
USE ROLE liftie;
GRANT MONITOR ON TASK shift TO ROLE visitor;
USE ROLE visitor;
SELECT name, return_value FROM TABLE(INFORMATION_SCHEMA.TASK_HISTORY());
= SHIFT | LIFTIE
EXECUTE TASK shift;
! needs OPERATE
SELECT SYSTEM$TASK_DEPENDENTS_ENABLE('shift');
! needs OPERATE
USE ROLE accountadmin;
ALTER TASK shift RESUME;
DROP ROLE liftie;
SHOW TASKS LIKE 'shift' ->> SELECT "owner", "state" FROM $1;
= ACCOUNTADMIN | suspended
DROP ROLE visitor;
DROP WAREHOUSE visitors_wh;
