package dev.firn.persistence.foreign;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.emit.Template;
import dev.firn.planner.function.emit.TimeTemplate;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A foreign type without parts.
 *
 * @param read gives the value as one of the type, and may assume that it is in range
 * @param inVariant makes a VARIANT of what was read
 * @param outside a {@link Template} that holds of the dates and times beyond Firn's range, if there can be any
 */
public record ForeignScalar(
        SqlType type, UnaryOperator<Expr> read, UnaryOperator<Expr> inVariant, Optional<String> outside)
        implements ForeignType {
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)");

    /** DuckDB reads the greatest and the least count of nanoseconds as infinities, which they are not to other programs. */
    private static final String EPOCH_NANOS = "(CASE WHEN isfinite($0) THEN epoch_ns($0) WHEN $0 > '1970-01-01' THEN "
            + Long.MAX_VALUE + " WHEN $0 IS NOT NULL THEN " + -Long.MAX_VALUE + " END)";

    private static final Kernel WIDE_DECIMAL = Kernel.strict(
            "DECIMAL",
            in -> new BigDecimal(new BigInteger(in.bytes(0)), in.integer(1))
                    .stripTrailingZeros()
                    .toPlainString());

    public static ForeignScalar of(SqlType type, UnaryOperator<Expr> read) {
        return new ForeignScalar(type, read, ForeignScalar::asVariant, Optional.empty());
    }

    /** By DuckDB's name for the type. One that is not known is read as its text. */
    public static ForeignScalar named(String name) {
        Matcher decimal = DECIMAL.matcher(name);
        if (decimal.matches()) {
            int scale = Integer.parseInt(decimal.group(2));
            return scale < SqlType.MAX_DIGITS
                    ? cast(SqlType.number(Integer.parseInt(decimal.group(1)), scale))
                    : spelledNumber(cast(SqlType.TEXT).read);
        }
        return switch (name) {
            case "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER", "UBIGINT" ->
                cast(SqlType.INTEGER);
            case "FLOAT", "DOUBLE" -> cast(SqlType.FLOAT);
            case "BOOLEAN" -> cast(SqlType.BOOLEAN);
            case "BLOB" -> cast(SqlType.BINARY);
            case "DATE" -> cast(SqlType.DATE).withinYears("$0");
            case "TIME", "TIME WITH TIME ZONE" -> cast(SqlType.TIME).outside("hour($0) > 23");
            case "TIME_NS" -> nanosOfDay("epoch_ns($0)").outside("epoch_ns($0) >= 86400000000000");
            case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS" ->
                cast(SqlType.TIMESTAMP_NTZ).withinYears("$0");
            case "TIMESTAMP_NS" -> epochNanos(EPOCH_NANOS, SqlType.TIMESTAMP_NTZ);
            case "TIMESTAMP WITH TIME ZONE" ->
                of(
                                SqlType.TIMESTAMP_NTZ,
                                raw -> TimeTemplate.cutting(
                                        "CAST", "make_timestamp(epoch_us($0))", null, SqlType.TIMESTAMP_NTZ, raw))
                        .withinYears("$0")
                        .inUtc();
            case "TIMESTAMPTZ_NS" ->
                epochNanos(EPOCH_NANOS.replace("$0", "CAST($0 AS TIMESTAMP_NS)"), SqlType.TIMESTAMP_NTZ)
                        .inUtc();
            case "JSON", "VARIANT" ->
                of(
                        SqlType.VARIANT,
                        raw -> parsed(Template.call("CAST", "CAST(CAST($0 AS JSON) AS VARCHAR)", SqlType.TEXT, raw)));
            default -> cast(SqlType.TEXT);
        };
    }

    /** A type that DuckDB's own cast converts correctly. */
    public static ForeignScalar cast(SqlType type) {
        return of(type, raw -> TimeTemplate.cutting("READ", "CAST($0 AS $T)", null, type, raw));
    }

    /** Parquet's INT96, read as a struct of a date and a time, since one count of nanoseconds spans too few years. */
    public static ForeignScalar dateAndTime() {
        return fromCount(
                        SqlType.TIMESTAMP_NTZ,
                        "CAST(struct_extract($0, 'date') AS TIMESTAMP) + to_microseconds(%s)",
                        "epoch_ns(struct_extract($0, 'time'))")
                .withinYears("struct_extract($0, 'date')");
    }

    /** A decimal of more digits than a NUMBER has, read as its bytes. It is text, which a cast fits to any column. */
    public static ForeignScalar wideDecimal(int scale) {
        return spelledNumber(raw -> WIDE_DECIMAL.call(
                Settings.DEFAULT,
                SqlType.TEXT,
                Template.call("READ", "$0", SqlType.BINARY, raw),
                Expr.Literal.count(scale)));
    }

    private static ForeignScalar spelledNumber(UnaryOperator<Expr> read) {
        return new ForeignScalar(SqlType.TEXT, read, ForeignScalar::parsed, Optional.empty());
    }

    /** From SQL for the nanoseconds since midnight. */
    public static ForeignScalar nanosOfDay(String count) {
        return fromCount(SqlType.TIME, "CAST(make_timestamp(%s) AS TIME)", count);
    }

    /** From SQL for the nanoseconds since 1970. */
    public static ForeignScalar epochNanos(String count, SqlType type) {
        return fromCount(type, "make_timestamp(%s)", count);
    }

    /**
     * Reads a count of nanoseconds.
     *
     * @param time SQL for a DuckDB time, with {@code %s} for a number of microseconds
     * @param count SQL for that number in nanoseconds
     */
    public static ForeignScalar fromCount(SqlType type, String time, String count) {
        String micros = time.formatted("$1 // 1000 - CAST($1 % 1000 < 0 AS BIGINT)");
        List<SqlType> types = List.of(SqlType.TEXT, SqlType.COUNT);
        return of(
                type,
                raw -> Template.call(
                        "READ",
                        width -> TimeTemplate.withNanos(
                                "(" + micros + ")", "(($1 % 1000 + 1000) % 1000)", type, types, width),
                        null,
                        type,
                        List.of(raw, Template.call("READ", count, SqlType.COUNT, raw))));
    }

    /** Demands that the date or timestamp which this SQL gives lies in the years 1 to 9999. */
    public ForeignScalar withinYears(String timestamp) {
        return outside(timestamp + " < '0001-01-01' OR " + timestamp + " >= '10000-01-01'");
    }

    public ForeignScalar outside(String condition) {
        return new ForeignScalar(type, read, inVariant, Optional.of(condition));
    }

    /** Adds a time zone offset to the instant, given SQL for the offset's minutes. */
    public ForeignScalar atOffset(String minutes) {
        return new ForeignScalar(
                SqlType.TIMESTAMP_TZ,
                raw -> Template.call(
                        "READ",
                        "(CASE WHEN $1 IS NOT NULL THEN {'utc': $1, 'minutes': CAST(" + minutes + " AS INTEGER)} END)",
                        SqlType.TIMESTAMP_TZ,
                        raw,
                        read.apply(raw)),
                inVariant,
                outside);
    }

    private ForeignScalar inUtc() {
        return atOffset("0");
    }

    /** Applies a further expression, of any type, to the value that is read. */
    public ForeignScalar then(SqlType other, UnaryOperator<Expr> change) {
        return new ForeignScalar(other, raw -> change.apply(read.apply(raw)), inVariant, outside);
    }

    @Override
    public Expr value(Expr raw) {
        String range = type.is(SqlType.Kind.TIME) ? "is not a time of day" : "is outside the years 1 to 9999";
        String error =
                Sql.raise(ErrorCode.INVALID_DATE_TIME, "'The value ' || CAST($0 AS VARCHAR) || ' " + range + "'$N");
        return unlessOutside(raw, Template.call("the load", "CAST(" + error + " AS $T)", type, raw), read.apply(raw));
    }

    /** A date beyond the range is kept as text, so that a query can tell it and replace it. */
    @Override
    public Expr variant(Expr raw) {
        return unlessOutside(raw, asVariant(cast(SqlType.TEXT).read.apply(raw)), inVariant.apply(read.apply(raw)));
    }

    private Expr unlessOutside(Expr raw, Expr beyond, Expr within) {
        return outside.map(condition -> Logic.CASE.of(
                        Template.call("OUTSIDE", "(" + condition + ")", SqlType.BOOLEAN, raw), beyond, within))
                .orElse(within);
    }

    private static Expr asVariant(Expr value) {
        return Casts.explicit(Settings.DEFAULT, value, SqlType.VARIANT);
    }

    private static Expr parsed(Expr json) {
        return Casts.parse(Settings.DEFAULT, json, SqlType.VARIANT, null, false);
    }
}
