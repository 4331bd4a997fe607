package dev.firn.planner.bind.query;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.Types;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** DISTINCT, UNION, INTERSECT and EXCEPT, written with UNION ALL and aggregation. */
final class SetOperations {
    private SetOperations() {}

    static Plan combine(Query.SetOperation operation, List<Plan> given, Environment environment) {
        List<Plan> inputs = operation.byName() ? byName(given) : given;
        List<SqlType> types = commonTypes(operation, inputs);
        List<Plan> alike = Lists.map(inputs, input -> cast(input, types, environment.settings()));
        return switch (operation.operator()) {
            case UNION_ALL -> Plans.unionAll(alike);
            case UNION -> distinct(Plans.unionAll(alike));
            case EXCEPT -> compare(alike.get(0), Plans.unionAll(alike.subList(1, alike.size())), Logic.EQUAL);
            case INTERSECT ->
                alike.stream()
                        .reduce((left, right) -> environment.limits().check(compare(left, right, Logic.GREATER)))
                        .orElseThrow();
        };
    }

    static List<SqlType> commonTypes(Query.SetOperation operation, List<Plan> inputs) {
        List<List<Column>> columns = Lists.map(inputs, Plan::columns);
        int width = columns.get(0).size();
        for (int i = 1; i < columns.size(); i++) {
            if (columns.get(i).size() != width) {
                throw BindErrors.invalid(
                        "This query has " + columns.get(i).size() + " columns, and the first of its "
                                + operation.operator().name().replace('_', ' ') + " has " + width + ".",
                        operation.inputs().get(i).position());
            }
        }
        return Lists.generate(
                width,
                i -> Types.common(Lists.map(columns, input -> input.get(i).type())));
    }

    /** Each input with all the names of any, in order of appearance, and NULL for those that it lacks. */
    private static List<Plan> byName(List<Plan> inputs) {
        List<String> names = Lists.distinct(Lists.map(Lists.flatMap(inputs, Plan::columns), Column::name));
        return Lists.map(inputs, input -> {
            Map<String, Expr> columns = new HashMap<>();
            for (Column column : input.columns()) {
                if (columns.put(column.name(), column) != null) {
                    throw new SqlException(
                            ErrorCode.AMBIGUOUS_NAME,
                            "UNION BY NAME found " + Name.spell(column.name()) + " twice in one query.");
                }
            }
            return new Plan.Project(
                    input,
                    Lists.map(
                            names,
                            name -> Assignment.fresh(
                                    name, columns.getOrDefault(name, Expr.Literal.nullOf(SqlType.NULL)))));
        });
    }

    static Plan cast(Plan input, List<SqlType> types, Settings settings) {
        if (Lists.map(input.columns(), Column::type).equals(types)) {
            return input;
        }
        return new Plan.Project(
                input,
                Lists.zip(
                        input.columns(),
                        types,
                        (column, type) -> column.type().equals(type)
                                ? Assignment.keep(column)
                                : Assignment.fresh(column.name(), Casts.implicit(settings, column, type))));
    }

    static Plan distinct(Plan input) {
        return grouped(input, input.columns(), List.of(), Expr.TRUE);
    }

    /** The distinct rows of the left whose count on the right compares with 0 as given. */
    private static Plan compare(Plan left, Plan right, Logic rightCount) {
        Plan both = Plans.unionAll(List.of(marked(left, true), marked(right, false)));
        int width = left.columns().size();
        List<Assignment> counts =
                Lists.map(both.columns().subList(width, width + 2), mark -> Assignment.count(mark.name(), mark));
        Expr none = Expr.Literal.count(0);
        Expr kept = Logic.AND.of(
                Logic.GREATER.of(counts.get(0).column(), none),
                rightCount.of(counts.get(1).column(), none));
        return grouped(both, both.columns().subList(0, width), counts, kept);
    }

    private static Plan marked(Plan input, boolean isLeft) {
        Expr absent = Expr.Literal.nullOf(SqlType.BOOLEAN);
        return Plans.extend(
                input,
                List.of(
                        Assignment.fresh("left", isLeft ? Expr.TRUE : absent),
                        Assignment.fresh("right", isLeft ? absent : Expr.TRUE)));
    }

    private static Plan grouped(Plan input, List<Column> columns, List<Assignment> counts, Expr kept) {
        List<Assignment> forms = new ArrayList<>();
        List<Assignment> calls = new ArrayList<>(counts);
        List<Column> keys = new ArrayList<>();
        List<Column> outputs = new ArrayList<>();
        for (Column column : columns) {
            Expr comparable = Operators.comparable(column);
            if (comparable.equals(column)) {
                keys.add(column);
                outputs.add(column);
            } else {
                Assignment form = Assignment.fresh(column.name(), comparable);
                Assignment picked = Assignment.fresh(column.name(), Operators.representative(column));
                forms.add(form);
                calls.add(picked);
                keys.add(form.column());
                outputs.add(picked.column());
            }
        }
        Plan groups = new Plan.Aggregate(Plans.extend(input, forms), List.copyOf(keys), List.copyOf(calls));
        return Plans.select(Plans.filter(groups, kept), outputs);
    }
}
