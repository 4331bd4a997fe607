package dev.firn.planner.matching;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * What a materialized view stores, as something that a block of a query can be computed from. The view must keep every
 * row that the block reads, and have every value that the block needs. With F for filters and G for grouping:
 *
 * <pre>
 * F2(t)     = F2(F1(t))          when F2 implies F1
 * G2(F2(t)) = G2'(F2(G1(F1(t)))) when also F2 and the keys of G2 depend only on the keys of G1
 * </pre>
 *
 * G2' adds up sums and counts, and takes the extreme of extremes. With equal keys there is no G2'.
 */
public record Offer(Source.Table view, List<Field> fields, QueryBlock stored, List<Expr> values) {

    /** Empty if the query is not a single block, or neither filters nor aggregates. It has a column for each field. */
    public static Optional<Offer> of(Source.Table view, List<Field> fields, Plan query) {
        return QueryBlock.of(query)
                .filter(block -> block.keys() != null || !block.filters().isEmpty())
                .map(block ->
                        new Offer(view, fields, block, Lists.map(query.columns(), column -> output(block, column))));
    }

    /** Those likely to have the fewest rows come first. */
    static Comparator<Offer> smallestFirst() {
        return Comparator.comparingInt((Offer offer) -> offer.stored.keys() == null
                        ? Integer.MAX_VALUE
                        : offer.stored.keys().size())
                .thenComparingInt(offer -> -offer.stored.filters().size())
                .thenComparing(offer -> offer.view.name());
    }

    /** A plan over the view with the block's columns. Those that are not needed are NULL. */
    Optional<Plan> answer(QueryBlock block, List<Column> columns, Set<Column> needed) {
        if (!block.table().id().equals(stored.table().id())
                || (block.keys() == null) != (stored.keys() == null)
                || !Implication.holds(Logic.all(block.filters()), Logic.all(stored.filters()))) {
            return Optional.empty();
        }
        Plan.Scan scan = Plan.Scan.of(view, fields);
        Map<Expr, Column> all = new HashMap<>();
        Map<Expr, Column> ofOneRow = new HashMap<>();
        for (int i = 0; i < values.size(); i++) {
            Column column = scan.columns().get(i);
            if (column.type().equals(values.get(i).type())) {
                all.put(values.get(i), column);
                if (!Exprs.contains(values.get(i), Expr.Aggregate.class::isInstance)) {
                    ofOneRow.put(values.get(i), column);
                }
            }
        }
        List<Expr> remaining =
                Lists.filter(block.filters(), term -> !Implication.holds(Logic.all(stored.filters()), term));
        // An aggregate without keys has one row even for no input, so it cannot be filtered or grouped further.
        boolean oneRow = List.of().equals(stored.keys());
        if (oneRow && !(remaining.isEmpty() && List.of().equals(block.keys()))) {
            return Optional.empty();
        }
        return over(Logic.all(remaining), ofOneRow)
                .map(condition -> Plans.filter(scan, condition))
                .flatMap(rows -> {
                    if (Set.copyOf(keys(block)).equals(Set.copyOf(keys(stored)))) {
                        return projected(rows, block, columns, needed, all);
                    }
                    Map<Expr, Expr> regrouped = new HashMap<>();
                    return regroup(rows, block, all, ofOneRow, regrouped)
                            .flatMap(groups -> projected(groups, block, columns, needed, regrouped));
                });
    }

    /** Groups the view's rows by the block's keys, and says in the last map how to read the keys and aggregates. */
    private static Optional<Plan> regroup(
            Plan rows, QueryBlock block, Map<Expr, Column> all, Map<Expr, Column> ofOneRow, Map<Expr, Expr> regrouped) {
        List<Assignment> keys = new ArrayList<>();
        for (Expr key : keys(block)) {
            Optional<Assignment> computed = over(key, ofOneRow).map(value -> Assignment.fresh("key", value));
            if (computed.isEmpty()) {
                return Optional.empty();
            }
            keys.add(computed.get());
            regrouped.put(key, computed.get().column());
        }
        List<Assignment> calls = new ArrayList<>();
        all.forEach((value, column) -> {
            if (value instanceof Expr.Aggregate call
                    && !call.distinct()
                    && call.function() instanceof BasicAggregation basic) {
                boolean count = basic == BasicAggregation.COUNT;
                Assignment total =
                        Assignment.fresh("total", (count ? BasicAggregation.SUM : basic).of(call.type(), column));
                calls.add(total);
                regrouped.put(call, count ? Logic.COALESCE.of(total.column(), Expr.Literal.count(0)) : total.column());
            }
        });
        return keys.isEmpty() && calls.isEmpty()
                ? Optional.empty()
                : Optional.of(new Plan.Aggregate(Plans.extend(rows, keys), Lists.map(keys, Assignment::column), calls));
    }

    private static Optional<Plan> projected(
            Plan rows,
            QueryBlock block,
            List<Column> columns,
            Set<Column> needed,
            Map<Expr, ? extends Expr> available) {
        List<Assignment> assignments = new ArrayList<>();
        for (Column column : columns) {
            Optional<Expr> value = needed.contains(column)
                    ? over(output(block, column), available)
                    : Optional.of(Expr.Literal.nullOf(column.type()));
            if (value.isEmpty()) {
                return Optional.empty();
            }
            assignments.add(new Assignment(column, value.get()));
        }
        return Optional.of(new Plan.Project(rows, assignments));
    }

    /** The expression in terms of what is available, if no field or aggregate is left over. */
    private static Optional<Expr> over(Expr expr, Map<Expr, ? extends Expr> available) {
        Expr known = expr instanceof Expr.Literal ? expr : available.get(expr);
        if (known != null) {
            return Optional.of(known);
        } else if (expr instanceof Column || expr instanceof Expr.Aggregate) {
            return Optional.empty();
        }
        List<Optional<Expr>> children = Lists.map(Exprs.children(expr), child -> over(child, available));
        Iterator<Optional<Expr>> next = children.iterator();
        return children.stream().allMatch(Optional::isPresent)
                ? Optional.of(Exprs.mapChildren(expr, child -> next.next().orElseThrow()))
                : Optional.empty();
    }

    private static List<Expr> keys(QueryBlock block) {
        return Objects.requireNonNullElse(block.keys(), List.of());
    }

    private static Expr output(QueryBlock block, Column column) {
        return Objects.requireNonNull(block.outputs().get(column));
    }
}
