CREATE FUNCTION doubled(n INT) RETURNS INT AS 'n * 2';
CREATE FUNCTION doubled(s TEXT, gap TEXT DEFAULT '-') RETURNS TEXT AS $$ SELECT s || gap || s $$;
CREATE FUNCTION bought(who INT) RETURNS INT AS 'SELECT SUM(qty) FROM sales WHERE buyer = who';
CREATE FUNCTION items(who INT) RETURNS TABLE (what TEXT) AS 'SELECT item FROM sales WHERE buyer = who';

SELECT doubled(doubled(id)), public.doubled(name), doubled(gap => '+', s => 'a') FROM buyers WHERE id = 1;
= 4 | Ines-Ines | a+a
SELECT doubled(SUM(qty)), bought(MIN(buyer)) FROM sales;
= 16 | 7
SELECT id, bought(id) + bought(1) FROM buyers WHERE id = 2;
= 2 | 8
SELECT name, what FROM buyers, TABLE(items(id)) WHERE id = 2;
= Jon | axe
SELECT bought(1, 2);
! takes at most 1 arguments
SELECT items(1);
! returns a table
CREATE FUNCTION broken(n INT) RETURNS INT AS 'm + 1';
! In the function's body, at line 1, column 1: Invalid identifier 'M'
SELECT TRANSFORM([1, 2], n INT -> n + id) FROM buyers WHERE id = 3;
= [4,5]
CREATE FUNCTION per_sale(n INT) RETURNS INT AS 'SELECT SUM(n) FROM sales';
SELECT per_sale(id) FROM buyers WHERE id > 1;
= 8
= 12
