SELECT UPPER(item) AS what, SUM(qty) AS total, total * 2 FROM sales GROUP BY what HAVING total > 3;
= ROPE | 5 | 10
SELECT LENGTH(item) + 1, COUNT(*) FROM sales GROUP BY LENGTH(item) ORDER BY LENGTH(item) DESC;
= 5 | 2
= 4 | 2
SELECT qty % 2 AS odd, odd + 1, SUM(odd) FROM sales GROUP BY 1;
= 0 | 1 | 0
= 1 | 2 | 2
SELECT 'all', item, COUNT(*) AS n, n + 1 FROM sales WHERE qty > 1 GROUP BY ALL;
= all | axe | 1 | 2
= all | rope | 1 | 2
SELECT 'none', COUNT(*) FROM sales WHERE FALSE GROUP BY ALL;
= none | 0
SELECT 2, ROUND(SUM(qty) / 3, 2) FROM sales GROUP BY 1;
= 2 | 2.67
SELECT item, SUM(qty) AS qty FROM sales GROUP BY item HAVING qty > 0 AND SUM(qty) < 9 ORDER BY -qty;
= rope | 5
= axe | 3
SELECT item, RANK() OVER (ORDER BY SUM(qty) DESC) AS place, SUM(SUM(qty)) OVER () FROM sales GROUP BY item QUALIFY place = 2;
= axe | 2 | 8
SELECT buyer, (SELECT MAX(name) FROM buyers WHERE id = buyer) FROM sales WHERE qty > 1 GROUP BY ROLLUP (buyer);
= 1 | Ines
= NULL | NULL
SELECT 1 FROM sales HAVING COUNT(*) > 9;
= (none)

SELECT buyer, UPPER(item), SUM(qty), GROUPING(buyer, UPPER(item)) FROM sales WHERE id > 11 GROUP BY ROLLUP (1, 2);
= 2 | AXE | 1 | 0
= NULL | ROPE | 0 | 0
= 2 | NULL | 1 | 1
= NULL | NULL | 0 | 1
= NULL | NULL | 1 | 3
SELECT COUNT(*) FROM (SELECT 1 FROM sales GROUP BY id, CUBE (buyer, (item, qty)));
= 16
SELECT item, COUNT(item) FROM sales GROUP BY GROUPING SETS ((item), ()) HAVING GROUPING(item) = 1;
= NULL | 4
SELECT COUNT(*) FROM (SELECT t FROM (SELECT column1::TIMESTAMP_TZ AS t
    FROM VALUES ('2026-01-01 10:00 +01:00'), ('2026-01-01 09:00 +00:00')) GROUP BY t);
= 1

SELECT item, qty FROM sales GROUP BY item;
! column 14: QTY is not a valid group by expression
SELECT (SELECT MAX(id) FROM buyers WHERE id = qty) FROM sales GROUP BY item;
! QTY is not a valid group by expression
SELECT item FROM sales WHERE SUM(qty) > 1 GROUP BY item;
! Filter on it with HAVING
SELECT SUM(qty) FROM sales GROUP BY 1;
! GROUP BY cannot use an aggregate
SELECT MAX(SUM(qty)) FROM sales;
! cannot hold another aggregate
SELECT GROUPING(qty) FROM sales GROUP BY item;
! must be in the GROUP BY
SELECT 1 FROM sales s JOIN buyers b ON SUM(qty) = 1;
! SUM works on many rows
SELECT (SELECT SUM(s.qty) FROM buyers) FROM sales s;
! SUM reads only the query around this subquery
SELECT item, MAX(qty) AS most, (SELECT COUNT(*) FROM buyers WHERE id <= most) FROM sales GROUP BY item;
= axe | 2 | 2
= rope | 5 | 3
