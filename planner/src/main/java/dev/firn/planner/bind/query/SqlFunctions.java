package dev.firn.planner.bind.query;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.Routine;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Casts;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Expands calls of functions written in SQL. */
public final class SqlFunctions {
    /** An overload that can take a call, with the arguments given for its parameters. */
    private record Candidate(Routine.Overload overload, Map<String, Expr> arguments, int conversions) {}

    private final ExpressionBinder expressions;
    private final Environment environment;

    public SqlFunctions(ExpressionBinder expressions) {
        this.expressions = expressions;
        environment = expressions.environment();
    }

    Optional<Expr> value(Expression.Call call) {
        return expand(call, true, SqlFunctions::scalarBody, value -> value);
    }

    Optional<Plan> rows(Expression.Call call) {
        return expand(call, false, SqlFunctions::tableBody, Plans::sealed);
    }

    /** Chooses among a procedure's overloads as among a function's. */
    public BoundCall procedure(Expression.Call call) {
        CatalogObject procedure = environment.names().require(ObjectKind.PROCEDURE, call.name());
        environment.names().check(Privilege.USAGE, procedure, call.position());
        Candidate chosen = choose(call, environment.names().qualified(procedure), (Routine) procedure.definition());

        return new BoundCall(
                procedure,
                chosen.overload,
                Lists.map(
                        chosen.overload.parameters(),
                        parameter -> Casts.explicit(
                                environment.settings(),
                                Optional.ofNullable(chosen.arguments.get(parameter.name()))
                                        .orElseGet(() -> fallback(
                                                parameter, environment.inside(procedure, chosen.overload.body()))),
                                parameter.type())));
    }

    /** Binds a function's body with unknown values for its parameters. */
    public static void check(Routine.Overload function, Environment environment) {
        Environment inner = environment;
        for (Field parameter : function.parameters()) {
            fallback(parameter, environment);
            inner = inner.withParameter(parameter.name(), Column.fresh(parameter.name(), parameter.type()));
        }
        if (function.result() == null) {
            tableBody(function, inner);
        } else {
            scalarBody(function, inner);
        }
    }

    private <T> Optional<T> expand(
            Expression.Call call,
            boolean scalar,
            BiFunction<Routine.Overload, Environment, T> body,
            UnaryOperator<T> seal) {
        boolean findable = !call.name().qualifier().isEmpty()
                || environment.context().schema().isPresent();
        Optional<CatalogObject> found =
                findable ? environment.names().find(ObjectKind.FUNCTION, call.name()) : Optional.empty();
        return found.map(object -> {
            environment.names().check(Privilege.USAGE, object, call.position());
            String name = environment.names().qualified(object);
            Candidate chosen = choose(call, name, (Routine.SqlFunction) object.definition());
            Routine.Overload overload = chosen.overload;
            if (scalar != (overload.result() != null)) {
                throw BindErrors.invalid(
                        name
                                + (scalar
                                        ? " returns a table. Call it in FROM, inside TABLE()."
                                        : " returns a value, not a table."),
                        call.position());
            }
            Environment stored = environment.inside(object, overload.body());
            String signature = "function " + name + signature(overload);
            return environment
                    .limits()
                    .expanding(
                            signature,
                            () -> BindErrors.within(signature, () -> {
                                Environment inner = stored;
                                for (Field parameter : overload.parameters()) {
                                    Expr given = chosen.arguments.get(parameter.name());
                                    inner = inner.withParameter(
                                            parameter.name(), given != null ? given : fallback(parameter, stored));
                                }
                                T expanded = body.apply(overload, inner);
                                environment.calledThrough(stored, call.position());
                                return environment.isSealed(object, call.position()) ? seal.apply(expanded) : expanded;
                            }));
        });
    }

    private Candidate choose(Expression.Call call, String name, Routine function) {
        IdentityHashMap<Expression, Expr> bound = new IdentityHashMap<>();
        call.arguments().forEach(argument -> bound.put(argument.value(), expressions.bind(argument.value())));
        List<Candidate> candidates = new ArrayList<>();
        String reason = "";
        for (Routine.Overload overload : function.overloads()) {
            try {
                candidates.add(candidate(call, overload, bound));
            } catch (SqlException e) {
                reason = function.overloads().size() == 1 ? " " + e.problem().message() : "";
            }
        }
        if (candidates.isEmpty()) {
            throw new SqlException(
                    ErrorCode.INVALID_ARGUMENTS,
                    "Invalid argument types for " + function.kind().keyword().toLowerCase(Locale.ROOT) + " " + name
                            + ", which takes "
                            + Lists.join(" or ", function.overloads(), SqlFunctions::signature) + "."
                            + reason,
                    call.position());
        }
        return Collections.min(candidates, Comparator.comparingInt(Candidate::conversions));
    }

    private Candidate candidate(
            Expression.Call call, Routine.Overload overload, IdentityHashMap<Expression, Expr> bound) {
        Map<String, Expression> given = ArgumentMatching.match(call, overload.parameters());
        Map<String, Expr> arguments = new HashMap<>();
        int conversions = 0;
        for (Field parameter : overload.parameters()) {
            Expr value = bound.get(given.get(parameter.name()));
            if (value != null) {
                conversions += distance(value.type(), parameter.type());
                arguments.put(parameter.name(), convert(value, parameter.type(), environment));
            } else if (parameter.defaultSql() == null) {
                throw BindErrors.invalid("No value is given for " + parameter.name() + ".", null);
            }
        }
        return new Candidate(overload, arguments, conversions);
    }

    /** A conversion to text is the last resort. */
    private static int distance(SqlType from, SqlType to) {
        return from.is(to.kind()) ? 0 : to.is(SqlType.Kind.TEXT) ? 2 : 1;
    }

    /** A plain NUMBER in a signature stands for any number, so it rounds nothing away. */
    private static Expr convert(Expr value, SqlType type, Environment environment) {
        return value.type().is(SqlType.Kind.NUMBER) && type.equals(SqlType.INTEGER)
                ? value
                : Casts.implicit(environment.settings(), value, type);
    }

    private static String signature(Routine.Overload overload) {
        return "("
                + Lists.join(
                        ", ",
                        overload.parameters(),
                        field -> field.type().kind().name()) + ")";
    }

    private static Expr fallback(Field parameter, Environment environment) {
        Expr value = parameter.defaultSql() == null
                ? Expr.Literal.nullOf(parameter.type())
                : environment.bind(SqlParser.expression(parameter.defaultSql()));
        return convert(value, parameter.type(), environment);
    }

    private static Expr scalarBody(Routine.Overload function, Environment environment) {
        Expr value = environment.bind(SqlParser.body(function.body().sql()));
        return convert(value, Objects.requireNonNull(function.result()), environment);
    }

    private static Plan tableBody(Routine.Overload function, Environment environment) {
        Plan rows = QueryBinder.bind(SqlParser.query(function.body().sql()), environment);
        if (rows.columns().size() != function.columns().size()) {
            throw BindErrors.invalid(
                    "The function declares " + function.columns().size() + " columns, and its query gives "
                            + rows.columns().size() + ".",
                    null);
        }
        return new Plan.Project(
                rows,
                Lists.zip(
                        function.columns(),
                        rows.columns(),
                        (field, column) -> Assignment.fresh(field.name(), convert(column, field.type(), environment))));
    }
}
