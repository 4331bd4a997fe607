CREATE STAGE drops;
CREATE FILE FORMAT headed TYPE = CSV PARSE_HEADER = TRUE;
CREATE FILE FORMAT bare TYPE = CSV SKIP_HEADER = 1;
CREATE FILE FORMAT lines TYPE = JSON;
CREATE FILE FORMAT columnar TYPE = PARQUET;
CREATE TABLE huts AS SELECT * FROM VALUES (7, 1.25, '0042', '2031-02-03'::DATE, TRUE), (120, NULL, '17', NULL, FALSE)
  AS v ("beds", price, zip, opens, staffed);
COPY INTO @drops/csv/ FROM (SELECT * FROM huts ORDER BY 1) HEADER = TRUE;
COPY INTO @drops/parquet/ FROM huts FILE_FORMAT = columnar HEADER = TRUE;
COPY INTO @drops/json/ FROM (SELECT {'a b': price, 'n': IFF(staffed, 1::VARIANT, 'x'::VARIANT), 'zip': zip, 'tags': [1]} FROM huts)
  FILE_FORMAT = lines;

SELECT column_name, type, expression, order_id FROM TABLE(INFER_SCHEMA(LOCATION => '@drops/csv/', FILE_FORMAT => 'headed'));
= beds | NUMBER(3, 0) | $1::NUMBER(3, 0) | 0
= PRICE | NUMBER(3, 2) | $2::NUMBER(3, 2) | 1
= ZIP | TEXT | $3::TEXT | 2
= OPENS | DATE | $4::DATE | 3
= STAFFED | BOOLEAN | $5::BOOLEAN | 4
SELECT column_name, type, filenames FROM TABLE(INFER_SCHEMA(LOCATION => '@drops/csv/', FILE_FORMAT => 'bare',
  FILES => 'data_0_0_0.csv.gz', MAX_RECORDS_PER_FILE => 1)) WHERE order_id = 0;
= c1 | NUMBER(1, 0) | csv/data_0_0_0.csv.gz
SELECT column_name, expression FROM TABLE(INFER_SCHEMA(LOCATION => '@drops/json/', FILE_FORMAT => 'lines'));
= a b | $1:"a b"::NUMBER(3, 2)
= n | $1:n::TEXT
= tags | $1:tags::ARRAY
= zip | $1:zip::TEXT
SELECT * FROM TABLE(INFER_SCHEMA(LOCATION => '@drops/csv/', FILE_FORMAT => 'columnar'));
! not a Parquet file
SELECT * FROM TABLE(INFER_SCHEMA(LOCATION => '@drops/csv/'));
! needs LOCATION

CREATE TABLE copied USING TEMPLATE (SELECT ARRAY_AGG(OBJECT_CONSTRUCT(*)) WITHIN GROUP (ORDER BY order_id)
  FROM TABLE(INFER_SCHEMA(LOCATION => '@drops/parquet/', FILE_FORMAT => 'columnar', IGNORE_CASE => TRUE)));
COPY INTO copied FROM @drops/parquet/ FILE_FORMAT = columnar MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE;
SELECT * FROM copied WHERE beds = 7;
= 7 | 1.25 | 0042 | 2031-02-03 | true
CREATE TABLE none USING TEMPLATE (SELECT ARRAY_AGG(OBJECT_CONSTRUCT(*))
  FROM TABLE(INFER_SCHEMA(LOCATION => '@drops/nothing/', FILE_FORMAT => 'columnar')));
! A template must give one array
CREATE TABLE odd USING TEMPLATE (SELECT [{'COLUMN_NAME': 'a', 'TYPE': 'INT, b INT'}]);
! The TYPE of column "a"
