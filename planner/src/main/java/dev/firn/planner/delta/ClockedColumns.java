package dev.firn.planner.delta;

import dev.firn.planner.formula.FailingValues;
import dev.firn.planner.formula.Formula;
import dev.firn.planner.formula.WrittenCall;
import dev.firn.planner.inline.JavaForms;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.rewrite.ColumnPruning;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.SqlType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The outputs of a query that read the clock, as {@code CURRENT_TIMESTAMP() AS refreshed_at} does. The rules maintain the
 * other outputs and the operands of these, and readers compute them.
 *
 * @param stored the plan without them, and with the hidden columns
 * @param values for each, its expression over the hidden columns
 * @param hiddenFields the field that each hidden column is stored as: first {@link #MARK}, and then the operands
 */
public record ClockedColumns(
        Plan stored, Map<Column, Expr> values, Map<Column, Formula> formulas, Map<Column, Integer> hiddenFields) {
    /** The field that is true in the rows whose columns follow the clock. It is NULL in others, such as frozen ones. */
    public static final int MARK = 500_000;

    private static final int MOST_OPERANDS = 512;

    static ClockedColumns none(Plan plan) {
        return new ClockedColumns(plan, Map.of(), Map.of(), Map.of());
    }

    /**
     * None unless every reading of the instant can be lifted. A query that only reads the date has none either: its values
     * last for a day, and stored ones let readers skip files.
     */
    static ClockedColumns liftedFrom(Plan plan) {
        if (!new ClockUse(plan).stampsRows()
                || Plans.allExpressions(plan).stream().anyMatch(Exprs::hasSubquery)) {
            return none(plan);
        }
        ClockLifting.Lifted lifted = ClockLifting.lift(plan);
        Map<Column, Expr> missing = lifted.only(Lists.filter(plan.columns(), lifted.missing()::containsKey));
        Assignment mark = Assignment.fresh("clocked", Expr.TRUE);
        List<Column> read = Exprs.columns(missing.values());
        List<Assignment> operands = Lists.map(read, column -> Assignment.fresh(column.name(), column));
        List<Assignment> hidden = missing.isEmpty() ? List.of() : Lists.concat(List.of(mark), operands);
        List<Column> columns = Lists.map(hidden, Assignment::column);
        Plan stored = ColumnPruning.keep(
                Plans.extend(lifted.rows(), hidden),
                Lists.concat(Lists.minus(plan.columns(), missing.keySet()), columns));
        Map<Column, Integer> fields = Lists.pair(
                columns,
                Lists.generate(
                        columns.size(),
                        i -> i == 0 ? MARK : field(read.get(i - 1).type(), i)));
        Map<Column, Column> copies = Lists.pair(read, Lists.map(operands, Assignment::column));
        Map<Column, Expr> values = new LinkedHashMap<>();
        Map<Column, Formula> formulas = new LinkedHashMap<>();
        missing.forEach((column, value) -> values.put(column, Exprs.substitute(value, copies)));
        values.forEach(
                (column, value) -> Formula.of(value, fields).ifPresent(formula -> formulas.put(column, formula)));
        return new ClockUse(stored).stampsRows() || formulas.size() < values.size() || read.size() >= MOST_OPERANDS
                ? none(plan)
                : new ClockedColumns(stored, values, formulas, fields);
    }

    /** Their places are stored, as parts of field ids. */
    private static final List<String> KINDS = List.of(
            "NULL",
            "NUMBER",
            "FLOAT",
            "TEXT",
            "BOOLEAN",
            "BINARY",
            "DATE",
            "TIME",
            "TIMESTAMP_NTZ",
            "TIMESTAMP_LTZ",
            "TIMESTAMP_TZ",
            "VARIANT",
            "OBJECT",
            "ARRAY");

    /** A file of history can have the rows of several plans, so an id is only ever given to values of one kind and scale. */
    private static int field(SqlType type, int operand) {
        return MARK
                + (KINDS.indexOf(type.kind().name()) * (SqlType.MAX_DIGITS + 1) + type.scale()) * MOST_OPERANDS
                + operand;
    }

    public boolean any() {
        return !values.isEmpty();
    }

    public List<Column> columns() {
        return List.copyOf(values.keySet());
    }

    public List<Column> hidden() {
        return List.copyOf(hiddenFields.keySet());
    }

    /** Rows that have the hidden columns, with the clocked ones too. */
    public Plan completed(Plan rows) {
        return Plans.extend(rows, Lists.zip(columns(), List.copyOf(values.values()), Assignment::new));
    }

    /** Whether a row that gave values at one instant could fail at another. */
    public boolean canFail() {
        return values.values().stream().anyMatch(FailingValues::exist);
    }

    /** The largest parts of a column's expression that read no row. */
    public static List<Expr> constants(Expr value) {
        return Exprs.isConstant(value)
                ? List.of(value)
                : WrittenCall.of(value)
                        .map(call -> Lists.flatMap(call.args(), ClockedColumns::constants))
                        .orElse(List.of());
    }

    Optional<Explanation.Line> explained() {
        return Optional.of(new Explanation.Line(
                        "Columns that read the clock: "
                                + Lists.join(", ", columns(), column -> Name.spell(column.name())),
                        "Computed on reading, at the data timestamp of the version's refresh",
                        OptionalInt.empty(),
                        canFail()
                                ? "Always: some value could make one fail, so each refresh tests every row"
                                : "A stream reads one, or a consumer filters, joins or groups by one: each gets every row",
                        JavaForms.missing(completed(new Plan.Values(hidden(), List.of())))))
                .filter(line -> any());
    }
}
