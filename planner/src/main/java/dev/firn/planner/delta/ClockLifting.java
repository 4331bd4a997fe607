package dev.firn.planner.delta;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.error.SqlException;
import dev.firn.planner.formula.FailingValues;
import dev.firn.planner.formula.WrittenCall;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Moves readings of the clock out of a normalized plan. A column that reads the clock is left out of the rows, which carry
 * the values that it is computed from instead. Where an operator needs the column itself, it is computed there after all.
 */
final class ClockLifting {
    /** Substitution can double an expression at each projection, and stored CBOR nests only 1,000 deep. */
    private static final int MOST_NODES = 450;

    /** Rows that lack some columns, and the expression for each of those over the rows. */
    record Lifted(Plan rows, Map<Column, Expr> missing) {
        Expr expanded(Expr expr) {
            return Exprs.substitute(expr, missing);
        }

        /** The same with those of the columns computed that were missing. */
        Lifted having(Collection<Column> columns) {
            List<Column> needed = Lists.filter(missing.keySet(), columns::contains);
            return new Lifted(
                    Plans.extend(rows, Lists.map(needed, column -> new Assignment(column, expanded(column)))),
                    only(Lists.minus(missing.keySet(), needed)));
        }

        Map<Column, Expr> only(List<Column> columns) {
            return Lists.pair(columns, Lists.map(columns, this::expanded));
        }
    }

    private ClockLifting() {}

    /** The plan must have no subquery. */
    static Lifted lift(Plan plan) {
        if (plan instanceof Plan.Project project) {
            return project(lift(project.input()), project.assignments());
        }
        if (plan instanceof Plan.Filter filter) {
            Lifted input = lift(filter.input());
            return new Lifted(new Plan.Filter(input.rows(), input.expanded(filter.condition())), input.missing());
        }
        if (plan instanceof Plan.Join join) {
            return join(join);
        }
        if (plan instanceof Plan.UnionAll union) {
            return union(union);
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            return aggregate(aggregate);
        }
        if (plan instanceof Plan.Unary unary) {
            Lifted input = lift(unary.input()).having(read(plan));
            return new Lifted(Plans.mapInputs(plan, any -> input.rows()), input.missing());
        }
        return new Lifted(plan, Map.of());
    }

    private static List<Column> read(Plan operator) {
        return Exprs.columns(Plans.expressions(operator));
    }

    private static Lifted project(Lifted input, List<Assignment> outputs) {
        List<Assignment> stored = new ArrayList<>();
        Map<Column, Expr> missing = new LinkedHashMap<>();
        Map<Expr, Column> operands = new LinkedHashMap<>();
        for (Assignment output : outputs) {
            Expr value = input.expanded(output.value());
            Optional.of(value)
                    .filter(any -> Exprs.readsClock(value) && Exprs.nodes(value).size() <= MOST_NODES)
                    .flatMap(any -> overOperands(value, false, operands))
                    .ifPresentOrElse(
                            formula -> missing.put(output.column(), formula),
                            () -> stored.add(new Assignment(output.column(), value)));
        }
        operands.forEach((value, operand) -> stored.add(new Assignment(operand, value)));
        return new Lifted(new Plan.Project(input.rows(), stored), missing);
    }

    /**
     * The expression with a column in place of each part that does not read the clock. A part that could fail stays if
     * something guards it, since a stored value is computed for every row.
     */
    private static Optional<Expr> overOperands(Expr expr, boolean guarded, Map<Expr, Column> operands) {
        if (expr instanceof Expr.Literal || expr instanceof Expr.Now) {
            return Optional.of(expr);
        }
        if (!Exprs.readsClock(expr) && !Exprs.isConstant(expr) && !(guarded && FailingValues.exist(expr))) {
            String name = expr instanceof Column column ? column.name() : "";
            return expr.type().is(SqlType.Kind.NULL)
                    ? Optional.of(Expr.Literal.nullOf(SqlType.NULL))
                    : Optional.of(operands.computeIfAbsent(expr, any -> Column.fresh(name, expr.type())));
        }
        return WrittenCall.of(expr).flatMap(call -> {
            List<Optional<Expr>> args = Lists.generate(
                    call.args().size(), i -> overOperands(call.args().get(i), guarded || call.guards(i), operands));
            return args.stream().allMatch(Optional::isPresent)
                    ? bound(call.over(Lists.map(args, Optional::orElseThrow)))
                    : Optional.empty();
        });
    }

    /** A function may take an argument only in the form in which it was written. */
    private static Optional<Expr> bound(WrittenCall call) {
        try {
            return Optional.of(call.bound());
        } catch (SqlException refused) {
            return Optional.empty();
        }
    }

    /** An inner join's condition is a filter, and can follow the clock as one does. */
    private static Lifted join(Plan.Join join) {
        Plan.Join.Kind kind = join.kind();
        List<Column> needed = kind == Plan.Join.Kind.INNER ? List.of() : read(join);
        Lifted left = lift(join.left()).having(needed);
        Lifted right = lift(join.right()).having(needed);
        left = kind == Plan.Join.Kind.FULL ? padded(left) : left;
        right = kind == Plan.Join.Kind.FULL || kind == Plan.Join.Kind.LEFT ? padded(right) : right;
        Map<Column, Expr> missing = new LinkedHashMap<>(left.missing());
        missing.putAll(right.only(Lists.filter(right.missing().keySet(), join.columns()::contains)));
        return new Lifted(
                new Plan.Join(kind, left.rows(), right.rows(), Exprs.substitute(join.condition(), missing)), missing);
    }

    /** A side of an outer join, whose missing columns must be NULL where it has no row. */
    private static Lifted padded(Lifted side) {
        if (side.missing().isEmpty()) {
            return side;
        }
        Assignment present = Assignment.fresh("present", Expr.TRUE);
        Map<Column, Expr> missing = new LinkedHashMap<>();
        side.missing()
                .forEach((column, value) -> missing.put(
                        column, Logic.CASE.of(present.column(), value, Expr.Literal.nullOf(column.type()))));
        return new Lifted(Plans.extend(side.rows(), List.of(present)), missing);
    }

    /** A key that is the same in all rows splits no group, and such a value is its own least and greatest. */
    private static Lifted aggregate(Plan.Aggregate aggregate) {
        Lifted input = lift(aggregate.input());
        Predicate<Expr> uniform = value -> value instanceof Column && Exprs.isConstant(input.expanded(value));
        List<Column> keys = Lists.filter(aggregate.keys(), uniform.negate());
        Map<Column, Expr> missing = new LinkedHashMap<>(input.only(Lists.minus(aggregate.keys(), keys)));
        for (Assignment each : aggregate.keys().isEmpty() ? List.<Assignment>of() : aggregate.calls()) {
            Expr.Aggregate call = (Expr.Aggregate) each.value();
            if ((call.function() == BasicAggregation.MIN || call.function() == BasicAggregation.MAX)
                    && uniform.test(call.args().get(0))) {
                missing.put(each.column(), input.expanded(call.args().get(0)));
            }
        }
        List<Assignment> calls = Lists.filter(aggregate.calls(), call -> !missing.containsKey(call.column()));
        Plan rows = input.having(Lists.concat(keys, Exprs.columns(Lists.map(calls, Assignment::value))))
                .rows();
        if (keys.isEmpty() && !aggregate.keys().isEmpty()) {
            // Without any key, no rows would still make a group.
            Assignment all = Assignment.fresh("all", Expr.TRUE);
            return new Lifted(
                    new Plan.Aggregate(Plans.extend(rows, List.of(all)), List.of(all.column()), calls), missing);
        }
        return new Lifted(new Plan.Aggregate(rows, keys, calls), missing);
    }

    /** Branches share the columns of their operands, so that those with the same formula need not be told apart. */
    private static Lifted union(Plan.UnionAll union) {
        List<Lifted> inputs = Lists.map(union.inputs(), ClockLifting::lift);
        List<Map<Column, Expr>> values = Lists.zip(
                union.inputs(),
                inputs,
                (input, lifted) -> Lists.pair(union.columns(), Lists.map(input.columns(), lifted::expanded)));
        List<Column> clocked = Lists.filter(
                union.columns(),
                column -> values.stream().anyMatch(branch -> Exprs.readsClock(requireNonNull(branch.get(column)))));
        List<Column> slots = new ArrayList<>();
        List<Map<Column, Column>> placed = Lists.map(
                values,
                branch ->
                        place(Exprs.columns(Lists.map(clocked, column -> requireNonNull(branch.get(column)))), slots));
        Column number = Column.fresh("branch", SqlType.COUNT);
        Map<Column, Expr> missing = new LinkedHashMap<>();
        for (Column column : clocked) {
            List<Expr> formulas = Lists.zip(
                    values, placed, (branch, own) -> Exprs.substitute(requireNonNull(branch.get(column)), own));
            missing.put(column, chosenBy(number, formulas, column.type()));
        }
        List<Column> stored = Lists.concat(Lists.minus(union.columns(), clocked), Exprs.columns(missing.values()));
        List<Plan> branches = Lists.generate(inputs.size(), i -> {
            Map<Column, Expr> own = new HashMap<>(values.get(i));
            placed.get(i).forEach((operand, slot) -> own.put(slot, operand));
            own.put(number, Expr.Literal.count(i));
            return new Plan.Project(
                    inputs.get(i).rows(),
                    Lists.map(
                            stored,
                            column -> new Assignment(
                                    column.copy(), own.getOrDefault(column, Expr.Literal.nullOf(column.type())))));
        });
        return new Lifted(new Plan.UnionAll(branches, stored), missing);
    }

    /** A slot of its type for each operand, which is added to the slots if they have too few. */
    private static Map<Column, Column> place(List<Column> operands, List<Column> slots) {
        Map<Column, Column> placed = new HashMap<>();
        for (Column operand : operands) {
            Column slot = Lists.find(slots, free -> free.type().equals(operand.type()) && !placed.containsValue(free))
                    .orElseGet(operand::copy);
            if (!slots.contains(slot)) {
                slots.add(slot);
            }
            placed.put(operand, slot);
        }
        return placed;
    }

    private static Expr chosenBy(Column branch, List<Expr> formulas, SqlType type) {
        List<Expr> cases = new ArrayList<>();
        for (int i = 0; i < formulas.size(); i++) {
            if (!formulas.get(i).equals(Lists.last(formulas))) {
                cases.addAll(List.of(Logic.EQUAL.of(branch, Expr.Literal.count(i)), formulas.get(i)));
            }
        }
        return cases.isEmpty()
                ? Lists.last(formulas)
                : new Expr.Call(Logic.CASE, Lists.plus(cases, Lists.last(formulas)), type);
    }
}
