package dev.firn.persistence.refresh;

import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.work.RefreshJob;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.InputRow;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lineage;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.plan.TemporaryTable;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the column and the input row on which a query failed, which the executor's error does not tell. Each operator's
 * expressions are run over its input, from the scans up. The input of the first that fails is stored, and halved until
 * one row is left.
 */
final class FailureSearch {
    private static final Logger LOG = LoggerFactory.getLogger(FailureSearch.class);

    /** The search stops after this long, or after as long as the failed refresh took if that is longer. */
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(10);

    private static final int MAX_TABLES = 3;
    private static final int MAX_COLUMNS = 12;
    private static final int MAX_VALUE_LENGTH = 40;

    /**
     * A call that may fail on a row.
     *
     * @param computes the column that it goes into; none in a condition
     */
    private record Suspect(Expr call, @Nullable Column computes) {}

    private final Workspace workspace;
    private final RefreshableQuery bound;
    private final ErrorCode code;
    private final Plan plan;

    private FailureSearch(
            Workspace workspace, TableStore store, RefreshableQuery bound, RefreshJob job, ErrorCode code) {
        this.workspace = workspace;
        this.bound = bound;
        this.code = code;
        plan = Plans.at(bound.query().recompute().rows(), job.clock());
        store.attach(
                workspace,
                Maps.toMap(
                        bound.query().inputs(), table -> job.input(table.id()).target()));
    }

    /** The failure with its column and row; or as it is, if no single row causes it or the search is cut short. */
    static SqlException explain(
            SqlException failure,
            Duration ranFor,
            Executor executor,
            TableStore store,
            RefreshableQuery bound,
            RefreshJob job,
            Cancellation cancellation) {
        long deadline =
                System.nanoTime() + Comparators.max(LEAST_PATIENCE, ranFor).toNanos();
        try {
            return executor.runCarefully(
                            Executor.Size.of(job.inputRows()),
                            cancellation,
                            workspace -> new FailureSearch(workspace, store, bound, job, failure.code()).find(deadline))
                    .map(problem -> new SqlException(problem, failure))
                    .orElse(failure);
        } catch (SqlException e) {
            LOG.debug(
                    "The row on which table {} failed was not found",
                    job.table().table(),
                    e);
            return failure;
        }
    }

    private Optional<Problem> find(long deadline) {
        for (Plan operator : Plans.operators(plan)) {
            for (Plan input : operator.inputs()) {
                List<Suspect> suspects = suspects(operator, input);
                if (!suspects.isEmpty()
                        && standsAlone(input)
                        && System.nanoTime() - deadline < 0
                        && failure(input, suspects).isPresent()) {
                    return narrow(input, suspects);
                }
            }
        }
        return Optional.empty();
    }

    private static boolean standsAlone(Plan input) {
        return Plans.outerColumns(input).isEmpty()
                && Plans.scans(input).stream().allMatch(scan -> scan.source() instanceof Source.Table);
    }

    /** The operator's largest calls that read this input and no other. */
    private static List<Suspect> suspects(Plan operator, Plan input) {
        List<Suspect> suspects = new ArrayList<>();
        List<Assignment> assignments = Lineage.assignments(operator);
        assignments.forEach(each -> collect(each.value(), each.column(), input, suspects));
        if (assignments.isEmpty()) {
            Plans.expressions(operator).forEach(expr -> collect(expr, null, input, suspects));
        }
        return suspects;
    }

    private static void collect(Expr expr, @Nullable Column computes, Plan input, List<Suspect> suspects) {
        boolean call = expr instanceof Expr.Call || expr instanceof Expr.Subquery;
        if (call && input.columns().containsAll(Exprs.columns(expr))) {
            suspects.add(new Suspect(expr, computes));
        } else {
            Exprs.children(expr).forEach(child -> collect(child, computes, input, suspects));
        }
    }

    /** The error that the calls raise over the rows, if it has the same code as the original failure. */
    private Optional<Problem> failure(Plan rows, List<Suspect> suspects) {
        Plan values = Plans.compute(rows, "value", Lists.map(suspects, Suspect::call));
        List<Assignment> counts = Lists.map(values.columns(), value -> Assignment.count("count", value));
        try {
            workspace.rows(new Plan.Aggregate(values, List.of(), counts));
            return Optional.empty();
        } catch (SqlException e) {
            workspace.cancellation().check();
            return Optional.of(e.problem()).filter(problem -> problem.code() == code);
        }
    }

    private Optional<Problem> narrow(Plan input, List<Suspect> suspects) {
        TemporaryTable stored = workspace.createTable(input);
        long from = 0;
        long until = stored.rows();
        while (until - from > 1) {
            long middle = (from + until) >>> 1;
            if (failure(slice(stored, from, middle), suspects).isPresent()) {
                until = middle;
            } else {
                from = middle;
            }
        }
        Plan row = slice(stored, from, until);
        return suspects.stream()
                .flatMap(suspect -> failure(row, List.of(suspect)).stream()
                        .map(problem ->
                                new Problem(code, place(suspect) + problem.message(), null, inputRow(input, row))))
                .findFirst();
    }

    private static Plan slice(TemporaryTable stored, long from, long until) {
        Plan.Scan scan = stored.scan();
        String table = ((Source.Scratch) scan.source()).relation();
        String rows = "(SELECT * FROM " + table + " WHERE rowid >= " + from + " AND rowid < " + until + ")";
        return new Plan.Scan(new Source.Scratch(rows), scan.columns(), scan.fields());
    }

    /** The start of the message, which names the table's columns that the call goes into. */
    private String place(Suspect suspect) {
        Set<Column> derived =
                Lineage.derivedFrom(plan, Stream.ofNullable(suspect.computes()).toList());
        List<String> names = IntStream.range(0, bound.table().fields().size())
                .filter(i -> derived.contains(bound.query().columns().get(i)))
                .mapToObj(i -> Name.spell(bound.table().fields().get(i).name()))
                .limit(MAX_COLUMNS)
                .toList();
        return names.isEmpty() ? "" : (names.size() == 1 ? "Column " : "Columns ") + String.join(", ", names) + ": ";
    }

    /** The stored rows that make up the operator's row. One that an aggregate or a union has made is shown itself. */
    private @Nullable InputRow inputRow(Plan input, Plan row) {
        List<@Nullable Object> values = workspace.rows(row).get(0);
        List<Source.Table> tables = new ArrayList<>();
        List<String> parts = new ArrayList<>();
        for (int i = 0; i < values.size() && parts.size() < MAX_TABLES; i++) {
            Object id = values.get(i);
            Optional<Source.Table> table =
                    Lineage.rowIdOf(input, input.columns().get(i));
            if (id != null && table.isPresent()) {
                tables.add(table.get());
                parts.add(table.get().name() + " " + storedRow(table.get(), id));
            }
        }
        if (parts.isEmpty()) {
            tables.addAll(Plans.tables(input));
            parts.add(describe(input.columns(), values));
        }
        return tables.isEmpty()
                ? null
                : new InputRow(Lists.map(tables, Source.Table::id), "Input row: " + String.join(", ", parts) + ".");
    }

    private String storedRow(Source.Table table, Object id) {
        Plan.Scan whole = Lists.find(
                        Plans.scans(bound.query().plan()), scan -> scan.source().equals(table))
                .orElseThrow();
        Plan.Scan scan = whole.with(Plan.Scan.ROW_ID, "row id");
        Expr wanted = Logic.EQUAL.of(scan.column(Plan.Scan.ROW_ID), new Expr.Literal(id, SqlType.COUNT));
        return describe(
                whole.columns(), workspace.rows(new Plan.Filter(scan, wanted)).get(0));
    }

    private static String describe(List<Column> columns, List<@Nullable Object> values) {
        return IntStream.range(0, Math.min(columns.size(), MAX_COLUMNS))
                .mapToObj(i -> columns.get(i).name() + " = "
                        + shown(values.get(i), columns.get(i).type()))
                .collect(Collectors.joining(", ", "(", columns.size() > MAX_COLUMNS ? ", ...)" : ")"));
    }

    private static String shown(@Nullable Object value, SqlType type) {
        if (value == null) {
            return "NULL";
        }
        String text = Ascii.truncate(Values.render(value, type, Settings.DEFAULT), MAX_VALUE_LENGTH, "...");
        return value instanceof Number || value instanceof Boolean ? text : "'" + text + "'";
    }
}
