package dev.firn.runtime.statement.session;

import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.node.AccountDefaults;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.SessionParameters;
import dev.firn.runtime.session.SessionParameters.Parameter;
import dev.firn.runtime.statement.StatementRunner;
import dev.firn.runtime.statement.ddl.StatementOptions;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** USE, SET, UNSET, ALTER SESSION, BEGIN, COMMIT, ROLLBACK, and chains of statements. */
public record SessionStatements(QueryExecutor queries) {

    public void register(StatementRunner statements) {
        statements.handle(Statement.Use.class, SessionStatements::use);

        statements.handle(Statement.Transaction.class, SessionStatements::transact);
        statements.handle(Statement.SetVariables.class, this::set);
        statements.handle(Statement.UnsetVariables.class, SessionStatements::unset);
        statements.handle(Statement.AlterSession.class, SessionStatements::alter);
        statements.handle(Statement.Chain.class, (context, chain) -> chain(statements, context, chain.statements()));
    }

    private static Rows use(OperationContext context, Statement.Use use) {
        if (use.kind() == ObjectKind.SCHEMA && use.name().last().equals(AccountDefaults.INFORMATION_SCHEMA)) {
            String database = context.names().parent(ObjectKind.SCHEMA, use.name());
            String name = context.catalog().byId(database).orElseThrow().name();
            context.session()
                    .change(scope -> scope.startingIn(
                            Optional.of(name), Optional.of(use.name().last()), Optional.empty()));
        } else {
            context.session()
                    .change(scope ->
                            scope.using(context.catalog(), context.names().require(use.kind(), use.name())));
        }
        return Rows.done();
    }

    private static Rows transact(OperationContext context, Statement.Transaction statement) {
        switch (statement) {
            case BEGIN -> context.session().begin();
            case COMMIT -> context.commit();
            case ROLLBACK -> context.session().rollback();
        }
        return Rows.done();
    }

    private Rows set(OperationContext context, Statement.SetVariables set) {
        Plan plan = queries.binder(context).query(set.values()).plan();
        Rows rows = queries.query(context, new Plan.Sort(plan, List.of(), 0, 2L));
        if (rows.values().size() > 1 || rows.columns().size() != set.names().size()) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "SET needs one row, with one value for each name.",
                    set.values().position());
        }
        for (int i = 0; i < set.names().size(); i++) {
            Object value = rows.values().isEmpty() ? null : rows.values().get(0).get(i);
            String name = variable(set.names().get(i));
            Expr.Literal literal = new Expr.Literal(value, rows.columns().get(i).type());
            context.session()
                    .change(scope -> scope.withVariables(scope.variables().plus(name, literal)));
        }
        return Rows.done();
    }

    private static Rows unset(OperationContext context, Statement.UnsetVariables unset) {
        for (Name name : unset.names()) {
            if (!context.session().scope().variables().containsKey(variable(name))) {
                throw new SqlException(
                        ErrorCode.NOT_FOUND,
                        "Session variable '$" + variable(name) + "' does not exist.",
                        name.position());
            }
        }
        context.session()
                .change(scope -> scope.withVariables(
                        scope.variables().minusAll(Lists.map(unset.names(), SessionStatements::variable))));
        return Rows.done();
    }

    private static String variable(Name name) {
        return name.last().toUpperCase(Locale.ROOT);
    }

    /** Checks every value before it changes any. */
    private static Rows alter(OperationContext context, Statement.AlterSession alter) {
        StatementOptions options = new StatementOptions(context, "ALTER SESSION", alter.set(), alter.unset());
        SessionParameters parameters = context.session().parameters();
        for (Parameter parameter : Parameter.values()) {
            parameters = changed(parameters, options, parameter.name(), parameter::read);
        }
        for (String name : Lists.concat(Lists.map(alter.set(), Option::name), Lists.map(alter.unset(), Name::last))) {
            if (SessionParameters.isDriversOwn(name)) {
                parameters = changed(parameters, options, name, Option::text);
            }
        }
        SessionParameters.FIXED.forEach(options::requireOnly);
        SessionParameters.FIXED_OUTPUT.forEach(options::requireOnly);
        options.ignore(SessionParameters.WITHOUT_EFFECT);
        options.finish();
        SessionParameters altered = parameters;
        boolean autocommit = context.session().parameters().autocommit();
        context.session().change(scope -> scope.with(altered));
        if (altered.autocommit() != autocommit) {
            context.commit();
        }
        return Rows.done();
    }

    /** Each part but the last leaves a result of its own, which later parts can scan. */
    private static Rows chain(StatementRunner runner, OperationContext context, List<Statement> parts) {
        for (Statement part : parts.subList(0, parts.size() - 1)) {
            Rows result = runner.run(context, part);
            context.session()
                    .past()
                    .add(
                            UUID.randomUUID().toString(),
                            result,
                            context.progress().stamp());
        }
        return runner.run(context, parts.get(parts.size() - 1));
    }

    private static SessionParameters changed(
            SessionParameters old, StatementOptions options, String name, Function<Option, String> reader) {
        SessionParameters base = options.unsets(name) ? old.with(name, null) : old;
        return options.take(name)
                .map(option -> base.with(name, reader.apply(option)))
                .orElse(base);
    }
}
