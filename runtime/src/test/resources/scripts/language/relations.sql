-- Joins
SELECT * FROM (SELECT id AS buyer, name FROM buyers) FULL JOIN sales USING (buyer) WHERE qty IS NULL OR name IS NULL;
: BUYER | NAME | ID | ITEM | QTY
= 3 | Kim | NULL | NULL | NULL
= NULL | NULL | 13 | rope | 0
SELECT id, a.id, b.* FROM (VALUES (1)) a (id) RIGHT JOIN (VALUES (1), (2)) b (id) USING (id);
= 1 | 1 | 1
= 2 | NULL | 2
SELECT * FROM buyers NATURAL JOIN (SELECT 'Jon' AS name, 7 AS size);
= Jon | 2 | Oslo | 7
SELECT COUNT(*) FROM buyers, (VALUES (1)) a (k) RIGHT JOIN (VALUES (1), (2)) b (k) ON a.k = b.k;
= 6
SELECT COUNT(*) FROM buyers b, (VALUES (1)) a JOIN sales s ON s.buyer = b.id;
= 3
SELECT name, n FROM buyers b, LATERAL (SELECT COUNT(*) AS n FROM sales WHERE buyer = b.id) WHERE n <> 1;
= Ines | 2
= Kim | 0
SELECT 1 FROM buyers b, (SELECT b.id);
! Invalid identifier 'B.ID'
SELECT 1 FROM buyers JOIN buyers ON TRUE;
! Duplicate alias
SELECT 1 FROM buyers JOIN sales USING (name);
! the right side of the join has no such column

-- Set operations
SELECT buyer FROM sales UNION SELECT id FROM buyers ORDER BY buyer DESC LIMIT 2;
= NULL
= 3
SELECT buyer FROM sales MINUS SELECT 2 EXCEPT SELECT 3;
= 1
= NULL
SELECT 9 UNION ALL SELECT buyer FROM sales INTERSECT SELECT NULL;
= 9
= NULL
SELECT 1 AS a, 2.5 AS b UNION ALL BY NAME SELECT 3 AS b, 'x' AS c;
= 1 | 2.5 | NULL
= NULL | 3.0 | x
(SELECT id FROM sales ORDER BY id LIMIT 1) UNION ALL (SELECT 1);
= 10
= 1
SELECT 1 UNION SELECT 1, 2;
! This query has 2 columns
VALUES (1, 2), (3);
! This row has 1 values

-- CTEs and views
WITH big (who, n) AS (SELECT buyer, SUM(qty) FROM sales GROUP BY 1) SELECT a.who FROM big a, big b WHERE a.n = b.n + 6;
= 1
WITH buyers AS (SELECT id FROM buyers WHERE id = 1 UNION ALL SELECT id FROM buyers WHERE id = 2) SELECT SUM(id) FROM buyers;
= 3
WITH RECURSIVE halves (n, x, trail) AS (SELECT 1, 1, 'a' UNION ALL SELECT n + 1, x + 0.5, trail || 'b' FROM halves WHERE n < 12)
SELECT a.x, LENGTH(b.trail) FROM halves a JOIN halves b USING (n) WHERE n = 12;
= 6.5 | 12
WITH totals AS (SELECT 1) SELECT * FROM total;
! Did you mean TOTALS?
CREATE VIEW towns (place) AS SELECT DISTINCT town FROM buyers;
WITH buyers AS (SELECT 1) SELECT a.place FROM towns a JOIN towns b ON a.place = b.place;
= Oslo
CREATE VIEW twice AS SELECT id, id FROM buyers;
! Duplicate column name 'ID'
SELECT * FROM towns AT (OFFSET => -1);
! has no past
CREATE VIEW loop1 AS SELECT 1 AS x;
CREATE VIEW loop2 AS SELECT x FROM loop1;
CREATE OR REPLACE VIEW loop1 AS SELECT x FROM loop2;
! cycle
CREATE TABLE drifting (a INT);
CREATE VIEW drift AS SELECT a FROM drifting;
CREATE OR REPLACE TABLE drifting (b INT);
SELECT * FROM drift;
! In view SHOP.PUBLIC.DRIFT, at line 1, column 8: Invalid identifier 'A'

-- Table functions and reshaping
SELECT SUM(SEQ4()) FROM TABLE(GENERATOR(ROWCOUNT => 4)) g;
= 6
SELECT name, f.value::INT FROM buyers, LATERAL FLATTEN(INPUT => [id, id * 10]) f JOIN sales s ON s.id = f.value::INT;
= Ines | 10
SELECT * FROM TABLE(information_schema.dynamic_table_refresh_history(NAEM => 'x'));
! Did you mean NAME?
SELECT * FROM information_schema.tabels;
! Did you mean TABLES?
SELECT * FROM (SELECT buyer, item, qty FROM sales) PIVOT (SUM(qty) FOR item IN ('axe', 'rope' AS cord) DEFAULT ON NULL (-1));
: BUYER | 'axe' | CORD
= 1 | 2 | 5
= 2 | 1 | -1
= NULL | -1 | 0
SELECT * FROM buyers UNPIVOT (fact FOR kind IN (name, town)) WHERE id > 1;
: ID | KIND | FACT
= 2 | NAME | Jon
= 2 | TOWN | Oslo
= 3 | NAME | Kim
SELECT (SELECT COUNT(*) FROM sales SAMPLE (3 ROWS)), (SELECT COUNT(*) FROM sales TABLESAMPLE BERNOULLI (100));
= 3 | 4
SELECT * FROM (SELECT buyer, qty FROM sales) PIVOT (MAX(qty) FOR buyer IN (ANY));
: 1 | 2 | NULL
= 5 | 1 | 0
SELECT * FROM (SELECT item, qty FROM sales) PIVOT (SUM(qty) FOR item IN (SELECT item FROM sales ORDER BY 1 DESC));
: 'rope' | 'axe'
= 5 | 3
CREATE VIEW wide AS SELECT * FROM sales PIVOT (SUM(qty) FOR item IN (ANY ORDER BY item));
! List the values
WITH walk AS (SELECT 1 AS n UNION SELECT n + 1 FROM walk) SELECT * FROM walk;
! only after a first query and UNION ALL
SELECT SUBSTRING(name FROM 2 FOR 2) FROM ((SELECT * FROM buyers) b) WHERE b.id == 1;
= ne

-- Aliases in ON, and looser spellings
SELECT UPPER(b.name) AS who, s.item AS what FROM buyers b JOIN (SELECT 'JON' AS n) p ON who = p.n JOIN sales s ON s.buyer = b.id;
= JON | axe
SELECT * RENAME id AS k FROM buyers WHERE k = 3;
= 3 | Kim | NULL
WITH one (SELECT 1 AS n), RECURSIVE up AS (SELECT n FROM one UNION ALL SELECT n + 1 FROM up WHERE n < 2), SELECT * FROM up;
= 1
= 2
SELECT COUNT(*) FROM buyers b INNER DIRECTED JOIN sales s ON s.buyer = b.id;
= 3
SELECT name FROM buyers WHERE name ILIKE ANY (SELECT 'j%' UNION ALL SELECT 'k%') AND name LIKE ALL (SELECT '%m' UNION ALL SELECT '___');
= Kim
WITH n AS (SELECT SEQ4() AS i FROM TABLE(GENERATOR(ROWCOUNT => 1000)))
SELECT COUNT(*) BETWEEN 200 AND 400, SUM(i) = (SELECT SUM(i) FROM n SAMPLE (30) REPEATABLE (7)) FROM n SAMPLE (30) SEED (7);
= true | true
SELECT 1 FROM buyers START WITH id = 1 CONNECT BY id = PRIOR id;
! Use a recursive CTE
SELECT [1]::ARRAY(INT);
! A structured type is not supported
SELECT NOW();
! Did you mean CURRENT_TIMESTAMP?
SELECT value FROM (SELECT [7] AS v), LATERAL FLATTEN(v);
= 7
