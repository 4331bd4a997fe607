package dev.firn.persistence.load.copy;

import dev.firn.persistence.executor.Workspace;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.Timestamps;
import dev.firn.planner.function.VariantSql;
import dev.firn.planner.function.library.Functions;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;

/**
 * A query's rows in the types of an unloaded Parquet file. Those follow the declared types, whatever the width of the work. A
 * time is in microseconds, which span every year, unless its column holds a finer value.
 */
record ParquetRows(Workspace workspace, List<Column> columns, Plan rows, List<Boolean> finer) {
    private static final InternalOperation NULL_IN_ARRAY = new InternalOperation(
            "json",
            "CASE WHEN contains(%1$s, " + VariantSql.UNDEFINED + ") THEN " + Sql.raise(ErrorCode.INVALID_VALUE, "%2$s")
                    + " ELSE %1$s END");

    static ParquetRows of(Workspace workspace, Plan query, Settings settings) {
        Plan rows = new Plan.Project(
                query, Lists.map(query.columns(), column -> Assignment.fresh(column.name(), shown(column, settings))));
        if (!workspace.width().hasNanos()) {
            return new ParquetRows(
                    workspace,
                    query.columns(),
                    rows,
                    Collections.nCopies(query.columns().size(), false));
        }
        Plan held = workspace.materialize(rows).scan();
        Plan mostNanos = new Plan.Aggregate(
                held,
                List.of(),
                Lists.map(
                        held.columns(),
                        column -> Assignment.fresh(
                                "nanos", BasicAggregation.MAX.of(SqlType.COUNT, Timestamps.nanos(column)))));
        List<Boolean> finer = Lists.map(
                workspace.rows(mostNanos).get(0), most -> most instanceof BigDecimal nanos && nanos.signum() > 0);
        return new ParquetRows(workspace, query.columns(), held, finer);
    }

    private static Expr shown(Column column, Settings settings) {
        if (column.type().is(SqlType.Kind.TIMESTAMP_TZ)) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    "Parquet cannot hold the offsets of the TIMESTAMP_TZ column " + column.name()
                            + ". Cast it to TIMESTAMP_LTZ or to VARCHAR.");
        }
        if (!column.type().holdsJson()) {
            return column;
        }
        Expr refusal = Expr.Literal.text(
                "An array in column " + column.name()
                        + " holds SQL's NULL, which Parquet's JSON cannot. Unload TO_JSON of the column, or drop them with ARRAY_COMPACT.");
        return Functions.call(
                CallContext.of(settings), "TO_JSON", List.of(NULL_IN_ARRAY.of(SqlType.VARIANT, column, refusal)));
    }

    /** SQL that can follow FROM. */
    String relation() {
        return "(" + workspace.prepare(rows) + ") AS q";
    }

    /** SQL for a column over the {@link #relation}. */
    String value(int place) {
        String value = "q." + Sql.field(place + 1);
        SqlType type = columns.get(place).type();
        if (finer.get(place)) {
            return inNanos(value, columns.get(place));
        }
        return switch (type.kind()) {
            case NUMBER -> "CAST(" + value + " AS DECIMAL(" + type.precision() + "," + type.scale() + "))";
            case VARIANT, OBJECT, ARRAY -> "CAST(" + value + " AS JSON)";
            case TIME, TIMESTAMP_NTZ -> Nanos.micros(value, type, workspace.width());
            case TIMESTAMP_LTZ -> "CAST(" + Nanos.micros(value, type, workspace.width()) + " AS TIMESTAMPTZ)";
            default -> value;
        };
    }

    private String inNanos(String value, Column column) {
        String micros = Nanos.epochMicros(value, workspace.width());
        String refusal = Sql.raise(
                ErrorCode.INVALID_DATE_TIME,
                Sql.text("Column " + column.name()
                        + " has nanoseconds, with which Parquet holds only the years 1678 to 2261,"
                        + " and a value outside them. Cast it to VARCHAR, or to "
                        + column.type().kind() + "(6)."));
        String type = switch (column.type().kind()) {
            case TIME -> "TIME_NS";
            case TIMESTAMP_LTZ -> "TIMESTAMPTZ_NS";
            default -> "TIMESTAMP_NS";
        };
        return "CAST(CASE WHEN abs(" + micros + ") >= " + Long.MAX_VALUE / Nanos.PER_MICRO + " THEN " + refusal
                + " ELSE make_timestamp_ns(" + micros + " * 1000 + "
                + Nanos.nanos(value, column.type(), workspace.width())
                + ") END AS " + type + ")";
    }
}
