package dev.firn.planner.bind.query;

import dev.firn.planner.bind.name.Namespace;
import dev.firn.planner.bind.name.Scope;
import dev.firn.planner.bind.sequence.NextValue;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Binds expressions over one namespace.
 *
 * @param operators where aggregates and window calls go; without it they are refused
 * @param preferred the aliases that win over columns here
 */
public record ExpressionBinder(
        Environment environment,
        Namespace namespace,
        @Nullable SelectOperators operators,
        Map<String, Expr> preferred) {
    /** The functions that are written without parentheses too. */
    private static final Set<String> BARE_FUNCTIONS =
            Set.of("CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "CURRENT_USER", "LOCALTIME", "LOCALTIMESTAMP");

    /** For a place outside a select list, where no aggregate can stand. */
    public static ExpressionBinder over(Scope scope, Environment environment) {
        return new ExpressionBinder(environment, new Namespace(scope, Map.of(), environment.outer()), null, Map.of());
    }

    ExpressionBinder preferring(Map<String, Expr> aliases) {
        return new ExpressionBinder(environment, namespace, operators, aliases);
    }

    public Scope scope() {
        return namespace.scope();
    }

    public Settings settings() {
        return environment.settings();
    }

    public Expr bind(Expression expression) {
        ExpansionLimit limits = environment.limits();
        try {
            Expr bound = limits.nested(() -> dispatch(expression));
            limits.measure(bound);
            return bound;
        } catch (SqlException e) {
            throw e.at(expression.position());
        }
    }

    public List<Expr> all(List<Expression> expressions) {
        List<Expr> bound = new ArrayList<>();
        for (Expression expression : expressions) {
            bound.add(bind(expression));
        }
        return List.copyOf(bound);
    }

    /** The arguments of a call that takes only plain values. */
    public List<Expr> values(Expression.Call call) {
        return all(Lists.map(call.arguments(), Expression.Argument::value));
    }

    public Expr condition(Expression expression) {
        Expr value = bind(expression);
        return BindErrors.at(expression.position(), () -> Operators.condition(settings(), value));
    }

    /** A query inside an expression, which sees this one's names. */
    Plan subquery(Query query) {
        return QueryBinder.bind(query, environment.within(namespace));
    }

    private Expr dispatch(Expression expression) {
        if (expression instanceof Expression.Numeral number) {
            return Literals.number(number.digits());
        }
        if (expression instanceof Expression.Text text) {
            return Literals.text(text.value());
        }
        if (expression instanceof Expression.Null) {
            return Expr.Literal.nullOf(SqlType.NULL);
        }
        if (expression instanceof Expression.Truth truth) {
            return truth.value() ? Expr.TRUE : Expr.FALSE;
        }
        if (expression instanceof Expression.Hex hex) {
            return Literals.binary(hex.digits());
        }
        if (expression instanceof Expression.Reference reference) {
            return reference(reference.name());
        }
        if (expression instanceof Expression.Positional positional) {
            return positional(positional);
        }
        if (expression instanceof Expression.Variable variable) {
            return environment.context().variable(variable.name()).orElseThrow(() -> missing(variable));
        }
        if (expression instanceof Expression.Placeholder placeholder) {
            return environment
                    .context()
                    .parameter(placeholder.number())
                    .orElseThrow(() -> new SqlException(
                            ErrorCode.BINDING,
                            "Bind parameter " + placeholder.number()
                                    + " has no value. The query of a view, dynamic table or"
                                    + " function cannot hold one."));
        }
        if (expression instanceof Expression.Local local) {
            return environment
                    .context()
                    .local(local.name(), true)
                    .orElseThrow(
                            () -> new SqlException(
                                    ErrorCode.BINDING,
                                    "The variable :" + local.name()
                                            + " is not declared here. Only a block has variables, and not the views, tasks or dynamic SQL that it makes."));
        }
        if (expression instanceof Expression.Call call) {
            return new CallBinder(this).bind(call);
        }
        if (expression instanceof Expression.Cast cast) {
            Expr value = bind(cast.value());
            return cast.lenient()
                    ? Casts.attempt(settings(), value, cast.type())
                    : Casts.explicit(settings(), value, cast.type());
        }
        if (expression instanceof Expression.Case choice) {
            return choice(choice);
        }
        if (expression instanceof Expression.Subquery subquery) {
            return scalar(subquery(subquery.query()));
        }
        if (expression instanceof Expression.Exists exists) {
            return new Expr.Subquery(Expr.Subquery.Kind.EXISTS, subquery(exists.query()), Expr.TRUE);
        }
        return new OperatorBinder(this).bind(expression);
    }

    /** The parameter, alias or column of that name. */
    Optional<Expr> find(Name name) {
        Expr local = name.qualifier().isEmpty()
                ? environment.parameters().getOrDefault(name.last(), preferred.get(name.last()))
                : null;
        return Optional.ofNullable(local)
                .or(() -> namespace.find(name))
                .or(() -> environment.context().local(name, false));
    }

    private Expr reference(Name name) {
        boolean bare = name.qualifier().isEmpty();
        Optional<Expr> found = find(name);
        if (found.isPresent()) {
            return found.get();
        }
        if (bare && BARE_FUNCTIONS.contains(name.last())) {
            return bind(Expression.Call.of(name.last(), List.of(), name.position()));
        }
        if (!bare && name.last().equals(NextValue.NAME)) {
            CatalogObject sequence =
                    environment.names().require(ObjectKind.SEQUENCE, new Name(name.qualifier(), name.position()));
            environment.names().check(Privilege.USAGE, sequence, name.position());
            environment.calls().putIfAbsent(NextValue.NAME, name.position());
            Expr next = NextValue.of(sequence.id());
            return operators == null ? next : operators.define(NextValue.NAME, next);
        }
        if (environment.context().local(name, true).isPresent()) {
            throw new SqlException(
                    ErrorCode.INVALID_IDENTIFIER,
                    "Invalid identifier '" + name + "'. For the variable, write :" + name + ".");
        }
        throw namespace.missing(name);
    }

    private Expr positional(Expression.Positional positional) {
        List<Scope.Entry> columns = scope().columns(positional.qualifier());
        if (positional.place() <= columns.size()) {
            return columns.get(positional.place() - 1).value();
        }
        if (scope().ragged() && (positional.qualifier().isEmpty() || !columns.isEmpty())) {
            return Expr.Literal.nullOf(SqlType.TEXT);
        }
        Namespace outer = namespace.outer();
        if (columns.isEmpty() && outer != null) {
            return new ExpressionBinder(environment, outer, operators, preferred).positional(positional);
        }
        throw new SqlException(
                ErrorCode.INVALID_IDENTIFIER,
                "Invalid identifier '$" + positional.place() + "': there are " + columns.size() + " columns here.");
    }

    private static SqlException missing(Expression.Variable variable) {
        return new SqlException(
                ErrorCode.NOT_FOUND,
                "Session variable '$" + variable.name() + "' does not exist. Give it a value with SET. The query of a"
                        + " view, dynamic table or function cannot read one.");
    }

    private Expr choice(Expression.Case choice) {
        Expr subject = choice.operand() == null ? null : bind(choice.operand());
        List<Expr> whens = new ArrayList<>();
        List<Expr> thens = new ArrayList<>();
        for (Expression branch : choice.branches()) {
            (whens.size() == thens.size() ? whens : thens).add(bind(branch));
        }
        return Operators.caseOf(
                settings(), subject, whens, thens, choice.otherwise() == null ? null : bind(choice.otherwise()));
    }

    private static Expr scalar(Plan query) {
        if (query.columns().size() != 1) {
            throw BindErrors.invalid(
                    "A subquery that stands for a value must select one column, not "
                            + query.columns().size() + ".",
                    null);
        }
        // SELECT without FROM is its own expression, as the body of many a SQL function is.
        return query instanceof Plan.Project project && project.input().equals(Plan.Values.ONE_ROW)
                ? project.assignments().get(0).value()
                : new Expr.Subquery(Expr.Subquery.Kind.SCALAR, query, Expr.TRUE);
    }
}
