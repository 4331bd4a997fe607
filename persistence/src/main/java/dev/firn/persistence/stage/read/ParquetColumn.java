package dev.firn.persistence.stage.read;

import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A column of a Parquet file, with its type as DuckDB names it. */
record ParquetColumn(String name, String stored) {
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)");

    /** The type that holds its values. */
    SqlType type() {
        Matcher decimal = DECIMAL.matcher(stored);
        if (decimal.matches()) {
            return SqlType.number(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
        }
        if (stored.matches("(?s)JSON|VARIANT|(STRUCT|MAP|UNION)\\(.*|.*]")) {
            return SqlType.VARIANT;
        }
        return switch (stored) {
            case "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER", "UBIGINT" ->
                SqlType.INTEGER;
            case "FLOAT", "DOUBLE" -> SqlType.FLOAT;
            case "BOOLEAN" -> SqlType.BOOLEAN;
            case "BLOB" -> SqlType.BINARY;
            case "DATE" -> SqlType.DATE;
            case "TIME", "TIME_NS", "TIME WITH TIME ZONE" -> SqlType.TIME;
            case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" -> SqlType.TIMESTAMP_NTZ;
            case "TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ_NS" -> SqlType.TIMESTAMP_TZ;
            default -> SqlType.TEXT;
        };
    }

    /** SQL for its value as the executor holds that type; for a VARIANT, as JSON that is not yet canonical. */
    String value(String column, Width width) {
        return switch (type().kind()) {
            case VARIANT -> "CAST(CAST(" + column + " AS JSON) AS VARCHAR)";
            case TIMESTAMP_TZ ->
                "CASE WHEN " + column + " IS NOT NULL THEN {'utc': make_timestamp(epoch_us(" + column
                        + ")), 'minutes': 0} END";
            default -> "CAST(" + column + " AS " + width.physical(type()) + ")";
        };
    }
}
