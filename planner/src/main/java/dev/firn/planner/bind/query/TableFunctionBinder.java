package dev.firn.planner.bind.query;

import dev.firn.planner.bind.name.Names;
import dev.firn.planner.bind.name.Scope;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.library.TableFunctions;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Binds table functions. */
final class TableFunctionBinder {
    private static final String SYSTEM = "SYSTEM$";
    private static final Map<String, String> UNSUPPORTED = Map.of(
            "GETNEXTVAL",
            "Select the sequence's NEXTVAL in a subquery.",
            "VALIDATE",
            "Run COPY INTO with VALIDATION_MODE = RETURN_ERRORS.");

    private final Environment environment;
    private final ExpressionBinder expressions;

    TableFunctionBinder(Environment environment) {
        this.environment = environment;
        expressions = ExpressionBinder.over(Scope.EMPTY, environment);
    }

    /** Whether the function repeats the rows to its left, as FLATTEN does. */
    static boolean expands(Expression.Call call) {
        return call.name().qualifier().isEmpty()
                && TableFunctions.exists(call.name().last());
    }

    /** The left rows joined with the function's, under the function's names alone. */
    BoundRelation expand(Expression.Call call, BoundRelation left) {
        CallBinder calls = new CallBinder(ExpressionBinder.over(left.scope(), environment));
        TableFunctions.Expansion expansion = TableFunctions.apply(
                environment.callContext(),
                call.name().last(),
                Lists.map(call.arguments(), calls::argument),
                left.plan());
        return new BoundRelation(expansion.plan(), Scope.of(List.of(), expansion.columns()));
    }

    BoundRelation bind(Expression.Call call) {
        Name name = call.name();
        if (expands(call)) {
            return expand(call, BoundRelation.ONE_ROW);
        }
        if (name.parts().equals(List.of(RefreshBoundary.NAME))) {
            return RefreshBoundary.bind(environment, call);
        }
        if (name.parts().equals(List.of("GENERATOR"))) {
            return generator(call);
        }
        if (name.qualifier().isEmpty() && UNSUPPORTED.containsKey(name.last())) {
            throw BindErrors.unsupported(
                    name + " is not supported by Firn. " + UNSUPPORTED.get(name.last()), name.position());
        }
        Plan rows = monitoring(call)
                .or(() -> name.qualifier().isEmpty()
                        ? environment.context().tableFunction(name.last(), expressions.values(call))
                        : Optional.empty())
                .or(() -> new SqlFunctions(expressions).rows(call))
                .orElseThrow(() -> unknown(name));
        return BoundRelation.of(List.of(), rows);
    }

    private SqlException unknown(Name name) {
        if ((!name.qualifier().isEmpty() || environment.context().schema().isPresent())
                && environment.names().find(ObjectKind.PROCEDURE, name).isPresent()) {
            return BindErrors.unsupported(
                    "A procedure in FROM is not supported. Write CALL " + name + "(...) ->> SELECT ... FROM $1.",
                    name.position());
        }
        List<String> known = new ArrayList<>(List.of("FLATTEN", "GENERATOR", "RESULT_SCAN", "SPLIT_TO_TABLE"));
        Stream.of(VirtualTable.values())
                .map(VirtualTable::name)
                .filter(function -> VirtualTable.function(function).isPresent())
                .forEach(known::add);
        return new SqlException(
                ErrorCode.UNKNOWN_FUNCTION,
                "Unknown table function " + name + "." + Names.suggestion(name.last(), known),
                name.position());
    }

    private BoundRelation generator(Expression.Call call) {
        List<Field> parameters =
                List.of(Field.of(1, "ROWCOUNT", SqlType.INTEGER), Field.of(2, "TIMELIMIT", SqlType.INTEGER));
        Map<String, Expression> arguments = ArgumentMatching.match(call, parameters);
        if (arguments.containsKey("TIMELIMIT") && !arguments.containsKey("ROWCOUNT")) {
            throw BindErrors.unsupported("GENERATOR needs ROWCOUNT; it does not stop by the clock.", call.position());
        }
        Column ordinal = Column.fresh("ordinal", SqlType.COUNT);
        long rows =
                Objects.requireNonNullElse(QueryBinder.count(arguments.get("ROWCOUNT"), "ROWCOUNT", environment), 0L);
        return new BoundRelation(new Plan.Series(ordinal, rows), new Scope(List.of(), ordinal, false));
    }

    private Optional<Plan> monitoring(Expression.Call call) {
        Name name = call.name();
        boolean system = name.last().startsWith(SYSTEM);
        if (!name.qualifier().isEmpty() && !name.qualifier().contains(TableBinder.INFORMATION_SCHEMA)) {
            return Optional.empty();
        }
        return VirtualTable.function(system ? name.last().substring(SYSTEM.length()) : name.last())
                .map(table -> {
                    // The SYSTEM$ form takes the table's name first.
                    List<Field> parameters = system
                            ? Lists.union(
                                    Lists.filter(
                                            table.parameters(),
                                            field -> field.name().equals("NAME")),
                                    table.parameters())
                            : table.parameters();
                    Map<String, Expression> given = ArgumentMatching.match(call, parameters);
                    Map<String, Expr> arguments = new TreeMap<>();
                    for (Field parameter : parameters) {
                        Expression argument = given.get(parameter.name());
                        if (argument != null) {
                            arguments.put(parameter.name(), constant(argument, parameter));
                        }
                    }
                    return environment.metadata(table, arguments, name.position());
                });
    }

    private Expr constant(Expression argument, Field parameter) {
        // Where a list is wanted, it is written in parentheses, or is one value.
        Expr value = expressions.bind(
                !parameter.type().is(SqlType.Kind.ARRAY)
                        ? argument
                        : Expression.Call.of(
                                "ARRAY_CONSTRUCT",
                                argument instanceof Expression.Row row ? row.values() : List.of(argument),
                                argument.position()));
        if (!Exprs.isConstant(value) || Exprs.hasSubquery(value)) {
            throw BindErrors.invalid(parameter.name() + " must be a constant.", argument.position());
        }
        return BindErrors.at(
                argument.position(), () -> Casts.implicit(environment.settings(), value, parameter.type()));
    }
}
