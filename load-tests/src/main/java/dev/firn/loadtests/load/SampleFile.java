package dev.firn.loadtests.load;

/** A kind of file to load: how DuckDB writes and reads it, and how COPY reads it. */
enum SampleFile {
    CSV("(FORMAT csv, HEADER false)", SampleFile.READ_CSV + ")", SampleFile.QUOTED + ")"),
    GZIP(
            "(FORMAT csv, HEADER false, COMPRESSION gzip)",
            SampleFile.READ_CSV + ", compression = 'gzip')",
            SampleFile.QUOTED + ")"),
    /** Escapes that DuckDB's reader would not take as Snowflake does, so that COPY must copy the records. */
    ESCAPED(
            "(FORMAT csv, HEADER false, ESCAPE '\\')",
            SampleFile.READ_CSV + ", escape = '\\')",
            SampleFile.QUOTED + " ESCAPE = '\\\\')"),
    JSON(
            "(FORMAT json)",
            "read_json(%s, format = 'newline_delimited', columns = " + SampleFile.COLUMNS + ")",
            "(TYPE = JSON)" + SampleFile.BY_NAME),
    /** The same file, which COPY keeps as whole documents, in canonical form. */
    VARIANT(JSON.writeOptions, JSON.reader, "(TYPE = JSON)"),
    PARQUET("(FORMAT parquet)", "read_parquet(%s)", "(TYPE = PARQUET)" + SampleFile.BY_NAME);

    static final String SUMS =
            "SELECT COUNT(*), SUM(customer), SUM(amount), SUM(LENGTH(remark)), COUNT(DISTINCT due) FROM orders";

    private static final String TABLE = """
            (id INT, customer INT, city VARCHAR, remark VARCHAR, placed_at TIMESTAMP, due DATE, amount NUMBER(12, 2),
            paid BOOLEAN)""";

    /** Takes the number of rows. */
    static final String ROWS = """
            SELECT i AS id, (hash(i) %% 1000000)::BIGINT AS customer,
                ['Oslo', 'Zürich', 'Lima', 'Perth', 'Nairobi'][i %% 5 + 1] AS city,
                CASE i %% 10 WHEN 0 THEN 'ring twice, then say "hello"' WHEN 1 THEN NULL ELSE md5(i::VARCHAR) END AS remark,
                TIMESTAMP '2025-01-01' + INTERVAL (i * 7) SECOND AS placed_at,
                DATE '2025-01-01' + (i %% 700)::INT AS due,
                (hash(i, 1) %% 1000000 / 100)::DECIMAL(12, 2) AS amount, i %% 3 = 0 AS paid
            FROM range(%d) AS numbers(i)""";

    private static final String COLUMNS = "{id: 'BIGINT', customer: 'BIGINT', city: 'VARCHAR', remark: 'VARCHAR',"
            + " placed_at: 'TIMESTAMP', due: 'DATE', amount: 'DECIMAL(12, 2)', paid: 'BOOLEAN'}";
    private static final String READ_CSV =
            "read_csv(%s, auto_detect = false, header = false, quote = '\"', columns = " + COLUMNS;
    private static final String QUOTED = "(TYPE = CSV FIELD_OPTIONALLY_ENCLOSED_BY = '\"'";
    private static final String BY_NAME = " MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE";

    final String writeOptions;

    /** Takes the path. */
    final String reader;

    final String fileFormat;

    SampleFile(String writeOptions, String reader, String fileFormat) {
        this.writeOptions = writeOptions;
        this.reader = reader;
        this.fileFormat = fileFormat;
    }

    String table() {
        return this == VARIANT ? "(v VARIANT)" : TABLE;
    }

    String firnSums() {
        return this == VARIANT
                ? "WITH orders AS (SELECT v:customer::INT AS customer, v:amount::NUMBER(12, 2) AS amount, v:remark::VARCHAR AS remark, v:due::DATE AS due FROM public.orders) "
                        + SUMS
                : SUMS;
    }
}
