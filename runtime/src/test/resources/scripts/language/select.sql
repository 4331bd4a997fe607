-- Names
SELECT id, "NAME", b.town AS "Town", id + 1, $2 FROM buyers b WHERE id = 1;
: ID | NAME | Town | ID + 1 | $2
= 1 | Ines | Oslo | 2 | Ines
SELECT shop.public.buyers.id, public.buyers.name FROM shop..buyers WHERE IDENTIFIER('id') = $two;
= 2 | Jon
SELECT nmae FROM buyers;
! line 1, column 8: Invalid identifier 'NMAE'. Did you mean NAME?
SELECT "name" FROM buyers;
! Did you mean NAME?
SELECT buyers.id FROM buyers b;
! Did you mean B.ID?
SELECT * FROM byers;
! Table 'SHOP.PUBLIC.BYERS' does not exist or not authorized. Did you mean BUYERS?
SELECT * FROM pubic.buyers;
! Did you mean PUBLIC?
SELECT id FROM buyers, sales;
! Ambiguous column name 'ID'. Write BUYERS.ID or SALES.ID.
SELECT $three;
! Session variable '$THREE' does not exist
SELECT DATEADDD(day, 1, 2);
! DATEADD
SELECT 1 AS date, 2 comment, 3 AS left, date + comment + left FROM dual;
= 1 | 2 | 3 | 6

-- Aliases
SELECT qty * 2 AS twice, twice + 1 AS more, FROM sales WHERE more > 5;
= 10 | 11
SELECT qty + 100 AS qty FROM sales WHERE qty = 5;
= 105
SELECT 10 / qty AS share FROM sales WHERE qty <> 0 AND share > 6;
= 10.000000
SELECT COUNT(*) FROM (SELECT RANDOM() AS r, r AS again, r + 0 AS more FROM sales) WHERE r = again AND r = more;
= 4
SELECT (SELECT MAX(qty) FROM sales) AS top, top - 1, (SELECT COUNT(*) FROM sales WHERE qty < top);
= 5 | 4 | 3
SELECT COUNT(CASE UNIFORM(1, 2, RANDOM()) WHEN 1 THEN 1 WHEN 2 THEN 1 END) FROM TABLE(GENERATOR(ROWCOUNT => 100));
= 100

-- Stars
SELECT * EXCLUDE town REPLACE (id * 10 AS id) RENAME name AS who FROM buyers WHERE id = 3;
: ID | WHO
= 30 | Kim
SELECT s.* ILIKE 'i%', b.* EXCLUDE (id, town) FROM sales s JOIN buyers b ON b.id = buyer WHERE qty = 1;
= 12 | axe | Jon
SELECT * EXCLUDE twon FROM buyers;
! Did you mean TOWN?
SELECT x.* FROM buyers;
! no table 'X'
SELECT *;
! needs a FROM

-- Operators
SELECT -2 * -3 + 4 % 3, 'n' || 1 + 2, NOT 1 = 2 AND 2 BETWEEN 1 AND 3, 1 IS DISTINCT FROM NULL, NULL IS NOT TRUE;
= 7 | n3 | true | true | true
SELECT 'a\tb' = 'a' || CHAR(9) || 'b', 'it''s', $$a\n$$, '\x41\u0042\103';
= true | it's | a\n | ABC
SELECT name FROM buyers WHERE name ILIKE ANY ('i%', '%M') AND name NOT LIKE 'K^%' ESCAPE '^';
= Ines
= Kim
SELECT id FROM sales WHERE (buyer, item) IN ((1, 'axe'), (2, 'rope')) OR (id, qty) = (13, 0);
= 10
= 13
SELECT DATE '2026-01-31' + INTERVAL '1' MONTH = '2026-02-28', EXTRACT(year FROM '2026-03-01'::DATE), POSITION('b' IN 'ab');
= true | 2026 | 2
SELECT v:a.order[1]::INT, v['a']."order"[0]::INT FROM (SELECT {'a': {'order': [7, 8]}} AS v);
= 8 | 7
SELECT INTERVAL '1 day' * 2;
! use DATEADD

-- Order and limits
SELECT town FROM buyers ORDER BY town DESC, id;
= NULL
= Oslo
= Oslo
SELECT -id AS id FROM buyers ORDER BY id LIMIT $two;
= -3
= -2
SELECT TOP 1 item FROM sales ORDER BY qty * -1;
= rope
SELECT item, qty FROM sales ORDER BY ALL DESC OFFSET 1 ROWS FETCH NEXT 1 ROW ONLY;
= rope | 0
SELECT DISTINCT UPPER(item) FROM sales ORDER BY LENGTH(UPPER(item)) DESC LIMIT NULL;
= ROPE
= AXE
SELECT DISTINCT item FROM sales ORDER BY qty;
! ORDER BY can use only what is selected
SELECT id FROM sales ORDER BY 2;
! ORDER BY 2 is not in the select list
SELECT id FROM sales LIMIT -1;
! LIMIT must be

-- Subqueries
SELECT name, (SELECT SUM(qty) FROM sales WHERE buyer = b.id) FROM buyers b WHERE EXISTS (SELECT * FROM sales WHERE buyer = b.id);
= Ines | 7
= Jon | 1
SELECT id FROM buyers WHERE id NOT IN (SELECT buyer FROM sales);
= (none)
SELECT id FROM sales WHERE qty >= ALL (SELECT qty FROM sales) OR qty < ANY (SELECT id FROM buyers WHERE id = 1);
= 11
= 13
SELECT name FROM buyers WHERE (id, 'rope') IN (SELECT buyer, item FROM sales);
= Ines
SELECT (SELECT MAX(qty) FROM sales) BETWEEN 1 AND 9, ((SELECT 1) + 1);
= true | 2
SELECT (SELECT id, name FROM buyers);
! must select one column

-- Windows
SELECT id, SUM(qty) OVER (ORDER BY id) FROM sales QUALIFY ROW_NUMBER() OVER (PARTITION BY item ORDER BY id DESC) = 1;
= 12 | 8
= 13 | 8
SELECT id, LAG(qty) OVER (ORDER BY id) AS before, MAX(before) OVER () FROM sales QUALIFY before = 1;
= 13 | 1 | 5
SELECT id FROM sales WHERE RANK() OVER (ORDER BY id) = 1;
! Filter on it with QUALIFY
SELECT SUM(qty) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 1 PRECEDING) FROM sales;
! starts after it ends

-- Frames
SELECT id, NTH_VALUE(qty, 2) FROM LAST OVER (ORDER BY id ROWS BETWEEN 2 PRECEDING AND CURRENT ROW) FROM sales;
= 10 | NULL
= 11 | 2
= 12 | 5
= 13 | 1
SELECT SUM(qty) OVER (ORDER BY id, qty RANGE 1 PRECEDING) FROM sales;
! needs ORDER BY one column
SELECT SUM(qty) OVER (ORDER BY item RANGE 1 PRECEDING) FROM sales;
! cannot be added to a TEXT
SELECT SUM(qty) OVER (ORDER BY id RANGE INTERVAL '1 day' PRECEDING) FROM sales;
! cannot be added to a NUMBER

-- A unit after an interval is no alias
SELECT DATE '2031-02-03' + INTERVAL '500' MILLISECOND, DATE '2031-02-03' + INTERVAL '2' QUARTERS;
= 2031-02-03 00:00:00.500 | 2031-08-03
SELECT DATE '2031-02-03' + INTERVAL '1 day' day;
! put AS before it
