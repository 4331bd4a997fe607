package dev.firn.planner.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.firn.planner.catalog.StoredQuery;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/**
 * Splits a query without hidden state into the columns that it only copies from its inputs, and the rest. Copied
 * columns can be added, dropped or widened without rewriting the stored rows, as happens under {@code SELECT *}.
 *
 * @param skeleton changes with anything but the copied columns
 * @param copied by the table's field id
 */
public record Outline(String skeleton, Map<Integer, Origin> copied) {
    /** A field of one of the query's scans, which are counted in a fixed order. */
    public record Origin(int scan, int field) {}

    /** Keeps an outline small enough to travel with every commit. */
    private static final int MAX_COLUMNS = 500;

    /** Nothing unless the query consists of filters, projections, joins and FLATTEN. It must have no obstacle. */
    public static Optional<Outline> of(MaintainedQuery query, StoredQuery text, List<Field> fields) {
        Map<Column, Origin> origins = new HashMap<>();
        int scans = 0;
        for (Plan operator : Plans.operators(query.plan())) {
            if (operator instanceof Plan.Scan scan) {
                int place = scans++;
                Lists.pair(scan.columns(), scan.fields())
                        .forEach((column, field) -> origins.put(column, new Origin(place, field)));
            } else if (operator instanceof Plan.Project project) {
                for (Assignment each : project.assignments()) {
                    Optional.ofNullable(each.value() instanceof Column source ? origins.get(source) : null)
                            .ifPresentOrElse(
                                    origin -> origins.put(each.column(), origin), () -> origins.remove(each.column()));
                }
            }
            if (!isStateless(operator)) {
                return Optional.empty();
            }
        }
        Map<Integer, Origin> copied = new TreeMap<>();
        Map<Integer, Column> computed = new TreeMap<>();
        Lists.pair(fields, query.columns())
                .forEach((field, column) -> Optional.ofNullable(origins.get(column))
                        .ifPresentOrElse(
                                origin -> copied.put(field.id(), origin), () -> computed.put(field.id(), column)));
        if (copied.isEmpty() || copied.size() > MAX_COLUMNS) {
            return Optional.empty();
        }
        Plan rest = new Plan.Project(
                query.plan(),
                Lists.plus(Lists.map(computed.values(), Assignment::keep), Assignment.fresh("any", Expr.TRUE)));
        String skeleton = MaintainedQuery.of(rest, text.settings().zone()).fingerprint()
                + computed.keySet()
                + Lists.map(query.root().key(), Column::name)
                + text.sql();
        return Optional.of(new Outline(
                Hashing.sha256().hashString(skeleton, UTF_8).toString().substring(0, 32), copied));
    }

    private static boolean isStateless(Plan operator) {
        return (operator instanceof Plan.Scan
                        || operator instanceof Plan.Project
                        || operator instanceof Plan.Filter
                        || operator instanceof Plan.Join
                        || operator instanceof Plan.Unnest)
                && Plans.expressions(operator).stream().noneMatch(Exprs::hasSubquery);
    }

    /**
     * Whether rows that were stored under an earlier outline are right under this one.
     *
     * @param wasAllNull whether a field of an input, by the table's id, held only NULLs when they were stored
     */
    public boolean continues(Outline earlier, MaintainedQuery query, BiPredicate<String, Integer> wasAllNull) {
        List<Plan.Scan> scans = Plans.scans(query.plan());
        return skeleton.equals(earlier.skeleton)
                && copied.entrySet().stream().allMatch(column -> {
                    Origin origin = column.getValue();
                    Origin before = earlier.copied.get(column.getKey());
                    return before == null
                            ? wasAllNull.test(
                                    ((Source.Table) scans.get(origin.scan()).source()).id(), origin.field())
                            : before.equals(origin);
                });
    }
}
