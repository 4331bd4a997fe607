package dev.firn.planner.bind.query;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Operators;
import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Width;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The aggregation of one SELECT, and the rewriting of what is evaluated after it. */
final class GroupByBinder {
    /** GROUPING(...), which stands among the aggregates until each grouping set gives it a constant. */
    enum Indicator implements Aggregation {
        GROUPING;

        @Override
        public Ordering ordering() {
            return Ordering.IRRELEVANT;
        }

        @Override
        public String sql(Expr.Aggregate call, Parts parts, Width width) {
            throw new IllegalStateException("GROUPING outlived its aggregation");
        }
    }

    /** One key: the column that rows are grouped by, and the call that picks its value where that differs. */
    private record GroupKey(
            Expr value, Column grouped, @Nullable Assignment picked) {
        Column output() {
            return picked == null ? grouped : picked.column();
        }
    }

    private final SelectOperators operators;
    private final ExpansionLimit limits;
    private final Set<Column> inputs;
    private final List<GroupKey> keys = new ArrayList<>();

    /** The keys by each expression that stands for one: a select item's column, and its definition. */
    private final Map<Expr, GroupKey> keysByValue = new HashMap<>();

    /** What to read, after the aggregation, in place of an expression over its input. */
    private final Map<Expr, Expr> results = new HashMap<>();

    /** Adds the aggregation to the operators. Without GROUP BY there is one empty grouping set. */
    GroupByBinder(SelectOperators operators, ExpansionLimit limits, List<List<Expr>> sets) {
        this.operators = operators;
        this.limits = limits;
        inputs = new HashSet<>(operators.plan().columns());
        List<List<GroupKey>> keyed = Lists.map(sets, set -> Lists.distinct(Lists.map(set, this::key)));
        List<Assignment> calls = Lists.map(operators.aggregates(), this::anchored);
        operators.prepare(Lists.concat(
                Lists.map(keys, GroupKey::grouped),
                Lists.concat(
                        Lists.map(Lists.filter(keys, key -> key.picked != null), GroupKey::value),
                        Lists.map(Lists.filter(calls, call -> !isIndicator(call)), Assignment::value))));
        if (keyed.size() == 1 && calls.stream().noneMatch(GroupByBinder::isIndicator)) {
            single(keyed.get(0), calls);
        } else {
            several(keyed, calls);
        }
    }

    private GroupKey key(Expr value) {
        Optional<GroupKey> known = find(value);
        GroupKey key = known.orElseGet(() -> {
            Expr comparable = Operators.comparable(value);
            Assignment picked =
                    comparable.equals(value) ? null : Assignment.fresh("key", Operators.representative(value));
            return new GroupKey(value, column(comparable), picked);
        });
        if (known.isEmpty()) {
            keys.add(key);
        }
        keysByValue.put(value, key);
        operators
                .definition(value)
                .filter(text -> !Exprs.isVolatile(text))
                .ifPresent(text -> keysByValue.put(text, key));
        return key;
    }

    private Optional<GroupKey> find(Expr value) {
        return Optional.ofNullable(keysByValue.get(value))
                .or(() -> operators.definition(value).map(keysByValue::get));
    }

    /** The executor would give a call that reads only outer values to the outer query, so they are copied in first. */
    private Assignment anchored(Assignment call) {
        Set<Column> read = Exprs.columns(call.value());
        if (read.isEmpty() || isIndicator(call) || read.stream().anyMatch(this::isLocal)) {
            return call;
        }
        return new Assignment(
                call.column(), Exprs.mapChildren(call.value(), arg -> arg instanceof Expr.Literal ? arg : column(arg)));
    }

    private boolean isLocal(Column column) {
        return inputs.contains(column) || operators.definition(column).isPresent();
    }

    private Column column(Expr value) {
        Expr defined = operators.define("key", value);
        if (defined instanceof Column column && isLocal(column)) {
            return column;
        }
        Assignment constant = Assignment.fresh("key", defined);
        operators.continueWith(Plans.extend(operators.plan(), List.of(constant)));
        return constant.column();
    }

    private void single(List<GroupKey> set, List<Assignment> calls) {
        List<Assignment> own =
                Lists.map(calls, call -> Assignment.fresh(call.column().name(), call.value()));
        operators.continueWith(aggregate(operators.plan(), set, own));
        record(Lists.concat(Lists.map(keys, GroupKey::output), Lists.map(own, Assignment::column)), calls);
    }

    private static Plan aggregate(Plan input, List<GroupKey> set, List<Assignment> calls) {
        List<Assignment> picks = Lists.mapNonNull(set, GroupKey::picked);
        return new Plan.Aggregate(input, Lists.map(set, GroupKey::grouped), Lists.concat(picks, calls));
    }

    private void several(List<List<GroupKey>> sets, List<Assignment> calls) {
        List<Plan> branches = new ArrayList<>();
        for (List<GroupKey> set : sets) {
            List<Assignment> outputs = new ArrayList<>();
            for (GroupKey key : keys) {
                Column output = key.output();
                outputs.add(Assignment.fresh(
                        output.name(), set.contains(key) ? output : Expr.Literal.nullOf(output.type())));
            }
            for (Assignment call : calls) {
                outputs.add(Assignment.fresh(
                        call.column().name(), isIndicator(call) ? indicator(call, set) : call.column()));
            }
            Plan grouped = aggregate(operators.plan(), set, Lists.filter(calls, call -> !isIndicator(call)));
            branches.add(limits.copy(new Plan.Project(grouped, outputs)).plan());
        }
        operators.continueWith(Plans.unionAll(branches));
        record(operators.plan().columns(), calls);
    }

    /** The outputs are those of the keys, then of the calls. */
    private void record(List<Column> outputs, List<Assignment> calls) {
        keysByValue.forEach((value, key) -> results.put(value, outputs.get(keys.indexOf(key))));
        for (int i = 0; i < calls.size(); i++) {
            results.put(calls.get(i).column(), outputs.get(keys.size() + i));
        }
    }

    private static boolean isIndicator(Assignment call) {
        return call.value() instanceof Expr.Aggregate aggregate && aggregate.function() == Indicator.GROUPING;
    }

    /** A bit for each argument, set where the grouping set leaves it out. */
    private Expr indicator(Assignment call, List<GroupKey> set) {
        long bits = 0;
        for (Expr argument : ((Expr.Aggregate) call.value()).args()) {
            GroupKey key = find(argument)
                    .orElseThrow(() -> new SqlException(
                            ErrorCode.INVALID_GROUPING, "Each argument of GROUPING must be in the GROUP BY."));
            bits = bits * 2 + (set.contains(key) ? 0 : 1);
        }
        return Expr.Literal.count(bits);
    }

    /** The expression over the groups. It must read the input only through keys and aggregates. */
    Expr after(Expr expr) {
        if (expr instanceof Expr.Literal) {
            return expr;
        }
        Expr known = results.get(expr);
        if (known != null) {
            return known;
        }
        if (expr instanceof Column column) {
            return afterColumn(column);
        }
        if (expr instanceof Expr.Subquery subquery) {
            Plan query = Plans.rewriteExpressions(
                    subquery.query(), node -> node instanceof Column column ? after(column) : node);
            return new Expr.Subquery(subquery.kind(), query, after(subquery.test()));
        }
        return limits.nested(() -> Exprs.mapChildren(expr, this::after));
    }

    private Expr afterColumn(Column column) {
        Optional<Expr> definition = operators.definition(column);
        if (definition.isPresent()) {
            Expr redefined = operators.define(column.name(), after(definition.get()));
            results.put(column, redefined);
            return redefined;
        }
        if (inputs.contains(column)) {
            throw new SqlException(
                    ErrorCode.INVALID_GROUPING,
                    Name.spell(column.name()) + " is not a valid group by expression. Add it to GROUP BY, or use it"
                            + " inside an aggregate such as ANY_VALUE.");
        }
        return column;
    }
}
