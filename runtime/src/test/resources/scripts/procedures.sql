CREATE TABLE lifts (id INT, name VARCHAR, seats INT);
INSERT INTO lifts VALUES (1, 'north', 4), (2, 'south', 6), (3, 'summit', 2);

-- Variables, binds and control flow.
DECLARE total INT DEFAULT 0; word VARCHAR := ''; BEGIN FOR i IN REVERSE 1 TO 4 DO total := total * 10 + i; END FOR; LET half := 2.5; RETURN total || word || '/' || half; END;
= 4321/2.5
BEGIN LET n := 0; LET trail := ''; LOOP n := n + 1; WHILE (TRUE) DO IF (n = 2) THEN CONTINUE outer_loop; ELSEIF (n = 4) THEN BREAK outer_loop; ELSE BREAK; END IF; END WHILE; trail := trail || n; END LOOP outer_loop; REPEAT n := n - 3; UNTIL (n < 0) END REPEAT; RETURN trail || n; END;
= 13-2
BEGIN LET k := 'b'; CASE k WHEN 'a' THEN RETURN 1; WHEN 'b' THEN CASE WHEN NULL THEN RETURN 2; ELSE RETURN 3; END; END CASE; END;
= 3
DECLARE seats INT := 5; t VARCHAR := 'lifts'; n INT; top VARCHAR; BEGIN SELECT COUNT(*), MAX(name) INTO :n, top FROM IDENTIFIER(:t) WHERE seats < :seats; RETURN n || top || (SELECT MAX(seats) FROM TABLE(:t)); END;
= 2summit6
BEGIN LET x := 1; BEGIN LET x := 2; END; NULL; RETURN x; END;
= 1
BEGIN UPDATE lifts SET seats = seats WHERE id > 1; RETURN SQLROWCOUNT || SQLFOUND; END;
= 2true
BEGIN SELECT 1; END;
= NULL
BEGIN LET least_seats := 3; SELECT * FROM lifts WHERE seats > least_seats; END;
! write :LEAST_SEATS
BEGIN LET n INT; SELECT id INTO :n FROM lifts; END;
! One row was expected
BEGIN LET total := 1; totl := 2; END;
! Did you mean TOTAL?
BEGIN BREAK; END;
! outside any loop
SELECT 1 INTO :x;
! in none
SELECT :x;
! not declared
BEGIN CREATE PIPE feed; END;
! not supported

-- Cursors and result sets.
DECLARE c CURSOR FOR SELECT name, seats FROM lifts WHERE seats > ? ORDER BY id; a VARCHAR; b INT; s INT := 0; BEGIN OPEN c USING (1); FETCH c INTO a, b; FOR r IN c DO s := s + r.seats; END FOR; RETURN a || b || s; END;
= north48
DECLARE rs RESULTSET; BEGIN LET n := 2; rs := (EXECUTE IMMEDIATE 'SELECT name FROM lifts WHERE id >= ?' USING (n)); RETURN TABLE(rs); END;
= south
= summit
BEGIN LET rs RESULTSET := (SHOW TABLES); LET c CURSOR FOR rs; FOR t IN c DO RETURN t.name; END FOR; END;
= LIFTS
BEGIN LET rs RESULTSET := (SELECT SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => 30000))); SELECT 1; RETURN TABLE(rs); END ->> SELECT COUNT(*) FROM $1;
= 30000
EXECUTE IMMEDIATE $$ BEGIN SELECT 7 AS n; RETURN (SELECT n FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()))); END; $$;
= 7
EXECUTE IMMEDIATE 'SELECT * FROM nowhere';
! In the text of EXECUTE IMMEDIATE, at line 1, column 15

BEGIN LET s := ''; FOR r IN (SELECT name FROM lifts ORDER BY id DESC) DO s := s || LEFT(r.name, 2); END FOR; RETURN s; END;
= susono
BEGIN LET n := 99999999999999999999999999999999999999; RETURN n - 1 + 2; END;
! 100046

-- Exceptions.
DECLARE full EXCEPTION (-20042, 'No seats'); BEGIN BEGIN RAISE full; EXCEPTION WHEN STATEMENT_ERROR THEN RETURN 'inner'; END; EXCEPTION WHEN full THEN RETURN SQLCODE || SQLSTATE || SQLERRM; END;
= -20042P0001No seats
BEGIN SELECT * FROM nowhere; EXCEPTION WHEN EXPRESSION_ERROR THEN RETURN 0; WHEN STATEMENT_ERROR THEN RETURN SQLCODE; END;
= 2003
BEGIN RETURN 1 / 0; EXCEPTION WHEN OTHER THEN RAISE; END;
! 100051
DECLARE n INT := 0; BEGIN FOR i IN 1 TO 3 DO n := n + 6 / (i - 2); END FOR; RETURN n; EXCEPTION WHEN EXPRESSION_ERROR CONTINUE THEN n := n + 100; END;
= 100

-- Procedures.
CREATE PROCEDURE add_lift(name VARCHAR, seats INT DEFAULT 2) RETURNS INT NOT NULL LANGUAGE SQL COMMENT = 'Adds one' AS $$
DECLARE id INT := (SELECT MAX(id) + 1 FROM lifts); bad EXCEPTION (-20001, 'Too many'); BEGIN IF (seats > 8) THEN RAISE bad; END IF; INSERT INTO lifts VALUES (:id, :name, :seats); RETURN id; END $$;
CREATE PROCEDURE add_lift() RETURNS TABLE (lift VARCHAR) AS BEGIN LET rs RESULTSET := (SELECT name FROM lifts WHERE id > 3); RETURN TABLE(rs); END;
CALL add_lift('it''s; east');
= 4
CALL add_lift(seats => 3, name => (SELECT 'west'));
~ [ADD_LIFT] [[5]]
CALL add_lift();
~ [LIFT]
= it's; east
= west
CALL add_lift('big', 9);
! .PUBLIC.ADD_LIFT, at line 2
! Uncaught exception of type 'BAD' (-20001): Too many
DECLARE id INT; BEGIN CALL add_lift('big', 9) INTO :id; EXCEPTION WHEN OTHER THEN RETURN SQLCODE || SQLERRM; END;
= -20001Too many
CALL add_lift(1, 2, 3);
! Invalid argument types for procedure
CALL add_lifts();
! Did you mean ADD_LIFT?
SHOW PROCEDURES ->> SELECT "arguments" FROM $1;
= ADD_LIFT(VARCHAR, NUMBER) RETURN NUMBER(38,0)
= ADD_LIFT() RETURN TABLE (LIFT VARCHAR(16777216))
DESCRIBE PROCEDURE add_lift(VARCHAR, INT);
~ [execute as, OWNER]
DROP PROCEDURE add_lift();
EXECUTE IMMEDIATE GET_DDL('PROCEDURE', 'add_lift(VARCHAR, INT)');
CALL add_lift('again');
= 6
CREATE PROCEDURE js() RETURNS INT LANGUAGE JAVASCRIPT AS 'return 1';
! LANGUAGE JAVASCRIPT is not supported
CREATE PROCEDURE broken() RETURNS INT AS 'BEGIN RETURN 1 END';
! Syntax error

-- Owner's rights: the procedure's schema, and none of the caller's variables.
CREATE SCHEMA tools;
CREATE PROCEDURE as_owner() RETURNS VARCHAR AS BEGIN SET v = 'changed'; RETURN CURRENT_SCHEMA(); END;
CREATE PROCEDURE as_caller() RETURNS VARCHAR EXECUTE AS CALLER AS BEGIN RETURN CURRENT_SCHEMA() || $v; END;
USE SCHEMA public;
SET v = '!';
CALL tools.as_owner();
= TOOLS
CALL tools.as_caller();
= PUBLIC!

-- A procedure's transactions are its own.
CREATE TABLE log (line VARCHAR);
CREATE PROCEDURE note(own BOOLEAN) RETURNS INT AS BEGIN IF (own) THEN BEGIN TRANSACTION; END IF; INSERT INTO log VALUES (:own); IF (own) THEN COMMIT; END IF; END;
CREATE PROCEDURE commits() RETURNS INT AS BEGIN COMMIT; END;
CREATE PROCEDURE forgets() RETURNS INT AS BEGIN BEGIN; DELETE FROM log; END;
BEGIN;
CALL note(FALSE);
CALL note(TRUE);
CALL commits();
! began outside this procedure
DELETE FROM log WHERE FALSE;
CALL forgets();
! caller's transaction
ROLLBACK;
CALL forgets();
! rolled back
SELECT * FROM log;
= true

-- Runaways meet limits that no handler can catch.
CREATE PROCEDURE down(n INT) RETURNS INT AS BEGIN IF (n = 0) THEN RETURN 0; END IF; LET below := (CALL down(:n - 1)); RETURN below + n; EXCEPTION WHEN OTHER THEN CALL down(-1); END;
CALL down(10);
= 55
CALL down(-1);
! nested more than 64 deep
ALTER SESSION SET MAX_LOOP_ITERATIONS = 50;
BEGIN LOOP NULL; END LOOP; EXCEPTION WHEN OTHER THEN RETURN 1; END;
! has run 50 times
