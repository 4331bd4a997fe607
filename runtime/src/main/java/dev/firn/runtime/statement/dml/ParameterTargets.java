package dev.firn.runtime.statement.dml;

import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Types;
import dev.firn.planner.function.emit.Template;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.BindValues;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.statement.StatementRunner;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds which of a change's parameters would be read as a date or a time, if they were given as text. */
public record ParameterTargets(QueryExecutor queries, StatementRunner statements) {

    /** By the parameter's index from 0. Empty for a statement that does not bind, which running it will report. */
    public Map<Integer, SqlType> times(OperationContext context, String sql) {
        try {
            SqlParser.Parsed parsed = statements.parse(context, SqlText.of(sql));
            List<Expr> markers = IntStream.range(0, parsed.parameters())
                    .mapToObj(i -> Template.volatileCall(":" + i, "NULL", SqlType.TEXT))
                    .toList();
            List<Plan> operators = operators(context.with(BindValues.of(markers)), parsed.statement());
            Map<Integer, SqlType> targets = new HashMap<>();
            for (int i = 0; i < markers.size(); i++) {
                int index = i;
                target(operators, markers.get(i)).ifPresent(type -> targets.put(index, type));
            }
            return targets;
        } catch (SqlException reportedLater) {
            return Map.of();
        }
    }

    private List<Plan> operators(OperationContext context, Statement statement) {
        statements.authorize(context, statement);
        if (statement instanceof Dml.Insert insert) {
            return Plans.operators(queries.binder(context).insert(insert).rows());
        }
        return statement instanceof Dml.Mutating change
                ? Plans.operators(
                        queries.binder(context).mutation(change).mutation().rows())
                : List.of();
    }

    /** Follows the marker upwards, through the columns that copy it, to a conversion that is given no format. */
    private static Optional<SqlType> target(List<Plan> operators, Expr marker) {
        Set<Expr> copies = new HashSet<>(Set.of(marker));
        for (Plan operator : operators) {
            for (Expr expression : Plans.expressions(operator)) {
                for (Expr node : Exprs.nodes(expression)) {
                    if (Types.isTemporal(node.type()) && converts(node, copies)) {
                        return Optional.of(node.type());
                    }
                }
            }
            definitions(operator)
                    .filter(column -> isCopy(column.value(), copies))
                    .forEach(column -> copies.add(column.column()));
        }
        return Optional.empty();
    }

    private static boolean converts(Expr expr, Set<Expr> copies) {
        return expr instanceof Expr.Call call
                && call.args().size() == 1
                && isCopy(call.args().get(0), copies);
    }

    private static boolean isCopy(Expr expr, Set<Expr> copies) {
        return copies.contains(expr) || (expr.type().is(SqlType.Kind.TEXT) && converts(expr, copies));
    }

    private static Stream<Assignment> definitions(Plan operator) {
        if (operator instanceof Plan.Values values) {
            return values.rows().stream().flatMap(row -> Lists.zip(values.columns(), row, Assignment::new).stream());
        }
        return operator instanceof Plan.Project project ? project.assignments().stream() : Stream.empty();
    }
}
