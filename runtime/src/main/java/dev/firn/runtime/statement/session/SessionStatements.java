package dev.firn.runtime.statement.session;

import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.node.AccountDefaults;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Handlers;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.SessionParameters;
import dev.firn.runtime.session.SessionParameters.Parameter;
import dev.firn.runtime.statement.ddl.StatementOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** USE, SET, UNSET, ALTER SESSION, BEGIN, COMMIT, ROLLBACK, and chains of statements. */
public final class SessionStatements {
    private SessionStatements() {}

    public static void register(Handlers handlers) {
        handlers.statement(Statement.Use.class, SessionStatements::use);

        handlers.statement(Statement.Transaction.class, SessionStatements::transact);
        handlers.statement(Statement.SetVariables.class, SessionStatements::set);
        handlers.statement(Statement.UnsetVariables.class, SessionStatements::unset);
        handlers.statement(Statement.AlterSession.class, SessionStatements::alter);
        handlers.statement(Statement.Chain.class, SessionStatements::chain);
    }

    private static Rows use(Context context, Statement.Use use) {
        if (use.kind() == ObjectKind.SCHEMA && use.name().last().equals(AccountDefaults.INFORMATION_SCHEMA)) {
            String database = context.names().parent(ObjectKind.SCHEMA, use.name());
            context.session()
                    .useInformationSchema(context.catalog().byId(database).orElseThrow());
        } else {
            context.session().use(context.catalog(), context.names().require(use.kind(), use.name()));
        }
        return Rows.done();
    }

    private static Rows transact(Context context, Statement.Transaction statement) {
        switch (statement) {
            case BEGIN -> context.session().begin();
            case COMMIT -> context.commit();
            case ROLLBACK -> context.session().rollback();
        }
        return Rows.done();
    }

    private static Rows set(Context context, Statement.SetVariables set) {
        Plan plan = context.binder().query(set.values()).plan();
        Rows rows = context.execution().query(new Plan.Sort(plan, List.of(), 0, 2L));
        if (rows.values().size() > 1 || rows.columns().size() != set.names().size()) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "SET needs one row, with one value for each name.",
                    set.values().position());
        }
        for (int i = 0; i < set.names().size(); i++) {
            Object value = rows.values().isEmpty() ? null : rows.values().get(0).get(i);
            context.session()
                    .variables()
                    .put(
                            variable(set.names().get(i)),
                            new Expr.Literal(value, rows.columns().get(i).type()));
        }
        return Rows.done();
    }

    private static Rows unset(Context context, Statement.UnsetVariables unset) {
        for (Name name : unset.names()) {
            if (context.binding().variable(variable(name)).isEmpty()) {
                throw new SqlException(
                        ErrorCode.NOT_FOUND,
                        "Session variable '$" + variable(name) + "' does not exist.",
                        name.position());
            }
        }
        unset.names().forEach(name -> context.session().variables().remove(variable(name)));
        return Rows.done();
    }

    private static String variable(Name name) {
        return name.last().toUpperCase(Locale.ROOT);
    }

    /** Checks every value before it changes any. */
    private static Rows alter(Context context, Statement.AlterSession alter) {
        StatementOptions options = new StatementOptions(context, "ALTER SESSION", alter.set(), alter.unset());
        SessionParameters parameters = context.session().parameters();
        List<Runnable> changes = new ArrayList<>();
        for (Parameter parameter : Parameter.values()) {
            if (options.unsets(parameter.name())) {
                changes.add(() -> parameters.unset(parameter));
            }
            options.take(parameter.name())
                    .map(parameter::read)
                    .ifPresent(value -> changes.add(() -> parameters.set(parameter, value)));
        }
        Stream.concat(
                        alter.set().stream().map(Option::name),
                        alter.unset().stream().map(Name::last))
                .filter(SessionParameters::isDriversOwn)
                .forEach(name -> {
                    String value = options.unsets(name)
                            ? null
                            : options.take(name).map(Option::text).orElse(null);
                    changes.add(() -> parameters.setDriversOwn(name, value));
                });
        SessionParameters.FIXED.forEach(options::requireOnly);
        SessionParameters.FIXED_OUTPUT.forEach(options::requireOnly);
        options.ignore(SessionParameters.WITHOUT_EFFECT);
        options.finish();
        boolean autocommit = parameters.autocommit();
        changes.forEach(Runnable::run);
        if (parameters.autocommit() != autocommit) {
            context.commit();
        }
        return Rows.done();
    }

    private static Rows chain(Context context, Statement.Chain chain) {
        List<Statement> statements = chain.statements();
        statements.subList(0, statements.size() - 1).forEach(context::runPart);
        return context.run(statements.get(statements.size() - 1));
    }
}
