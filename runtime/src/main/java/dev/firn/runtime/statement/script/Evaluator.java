package dev.firn.runtime.statement.script;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Operators;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Procedural;
import dev.firn.planner.syntax.Script;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.BindValues;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.StatementRunner;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a block's statements and expressions, each as a statement of its own within the one that started the block. */
final class Evaluator {
    /** A result up to this size is copied to the heap, so that a loop does not keep many result files open. */
    private static final int FEW_CELLS = 10_000;

    private final QueryExecutor queries;
    private final StatementRunner statements;
    private final OperationContext context;
    private final BlockScope outermost;
    /** Expressions in which no variable stands for a name, and which so need parsing only once. */
    private final Map<Script.Text, Expression> parsed = new HashMap<>();

    Evaluator(QueryExecutor queries, StatementRunner statements, OperationContext context, BlockScope outermost) {
        this.queries = queries;
        this.statements = statements;
        this.context = context;
        this.outermost = outermost;
        noteOutcome(null, Rows.done());
    }

    /** Runs a statement for its effect. */
    void run(Script.Text text, BlockScope scope) {
        statement(text, scope, List.of(), rows -> rows);
    }

    /** Runs a statement for rows that last as long as the block. */
    Rows rows(Script.Text text, BlockScope scope, List<Expr.Literal> arguments) {
        return statement(text, scope, arguments, rows -> kept(context, rows));
    }

    /** The rows of a nested statement, kept until the statement of that context ends. */
    static Rows kept(OperationContext context, Rows rows) {
        if (rows.spool().isPresent()
                && (long) rows.values().size() * rows.columns().size() > FEW_CELLS) {
            rows.spool().get().hold();
            context.resources().atEnd(rows.spool().get()::close);
            return rows;
        }
        return new Rows(rows.columns(), new ArrayList<>(rows.values()));
    }

    private Rows statement(
            Script.Text text, BlockScope scope, List<Expr.Literal> arguments, UnaryOperator<Rows> keeping) {
        try {
            return context.nested(
                    text.sql(),
                    inner -> keeping.apply(inner.recorded(() -> {
                        // In SQL a variable needs a colon before it. In a CALL or an inner block it does not.
                        OperationContext bound = inner.with(BindValues.of(arguments)
                                .with((name, marked) -> marked ? scope.value(name) : Optional.empty()));
                        SqlParser.Parsed whole = statements.parse(bound, new SqlText(text.sql(), text.start()));
                        BindValues.checkCount(whole.parameters(), arguments.size());
                        Statement statement = whole.statement() instanceof Procedural.Into into
                                ? into.statement()
                                : whole.statement();
                        Rows rows = statements.run(
                                statement instanceof Procedural ? seeing(bound, scope) : bound, statement);
                        if (whole.statement() instanceof Procedural.Into into) {
                            assign(into.variables(), rows.columns(), onlyRow(rows), scope);
                        }
                        noteOutcome(inner.queryId(), rows);
                        return rows;
                    })));
        } catch (SqlException e) {
            throw ScriptError.of(e.at(text.start()), ScriptError.OF_STATEMENT);
        }
    }

    private static Optional<List<@Nullable Object>> onlyRow(Rows rows) {
        if (rows.values().size() > 1) {
            throw new SqlException(
                    ErrorCode.SUBQUERY_ROWS,
                    "One row was expected, and the statement gave "
                            + rows.values().size() + ". Use a cursor, or add LIMIT 1.");
        }
        return rows.values().stream().findFirst();
    }

    /** Gives each variable its cell of the row, or NULL without one. A failure changes none of them. */
    void assign(List<Name> names, List<Field> columns, Optional<List<@Nullable Object>> row, BlockScope scope) {
        if (names.size() != columns.size()) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "INTO names " + names.size() + " variables for " + columns.size() + " columns.",
                    names.get(0).position());
        }
        List<BlockVariable.Variable> variables =
                Lists.map(names, name -> scope.require(name, BlockVariable.Variable.class, "a variable"));
        List<Expr.Literal> values = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            Expr.Literal cell = new Expr.Literal(
                    row.isEmpty() ? null : row.get().get(i), columns.get(i).type());
            values.add(convert(cell, variables.get(i).value.type()));
        }
        IntStream.range(0, names.size()).forEach(i -> variables.get(i).value = values.get(i));
    }

    /**
     * Sets SQLROWCOUNT and the related variables from the result's columns, which also covers DML in EXECUTE IMMEDIATE.
     */
    private void noteOutcome(@Nullable String queryId, Rows rows) {
        BigDecimal changed = null;
        for (int i = 0; i < rows.columns().size() && rows.values().size() == 1; i++) {
            if (rows.columns().get(i).name().startsWith("number of rows ")
                    && rows.values().get(0).get(i) instanceof BigDecimal count) {
                changed = changed == null ? count : changed.add(count);
            }
        }
        outermost.put("SQLID", new Expr.Literal(queryId, SqlType.TEXT));
        outermost.put("SQLROWCOUNT", new Expr.Literal(changed, SqlType.INTEGER));
        outermost.put("SQLFOUND", new Expr.Literal(changed == null ? null : changed.signum() > 0, SqlType.BOOLEAN));
        outermost.put("SQLNOTFOUND", new Expr.Literal(changed == null ? null : changed.signum() == 0, SqlType.BOOLEAN));
        outermost.put(
                "ACTIVITY_COUNT",
                new Expr.Literal(
                        changed == null ? BigDecimal.valueOf(rows.values().size()) : changed, SqlType.INTEGER));
    }

    /** An expression's value, or the one cell of a statement's result. */
    Expr.Literal value(Script.Value value, BlockScope scope) {
        if (value.expression() != null) {
            return value(value.expression(), scope, bound -> bound);
        }
        Rows rows = rows(requireNonNull(value.statement()), scope, List.of());
        if (rows.columns().size() != 1) {
            throw new SqlException(
                    ErrorCode.TYPE_MISMATCH,
                    "The statement gives " + rows.columns().size() + " columns. Assign it to a RESULTSET.");
        }
        return new Expr.Literal(
                onlyRow(rows).map(row -> row.get(0)).orElse(null),
                rows.columns().get(0).type());
    }

    /** The value of an expression, after the function has built on it. */
    Expr.Literal value(Script.Text text, BlockScope scope, UnaryOperator<Expr> finish) {
        return context.nested(text.sql(), nested -> {
            OperationContext inner = seeing(nested, scope);
            try {
                Expression expression = expression(text, inner);
                Expr bound = IntegerArithmetic.value(expression, scope)
                        .orElseGet(() -> queries.binder(inner).expression(expression, List.of()));
                return evaluate(queries, inner, finish.apply(bound));
            } catch (SqlException e) {
                throw e.at(text.start());
            }
        });
    }

    private static OperationContext seeing(OperationContext context, BlockScope scope) {
        return context.with(context.values().with((name, marked) -> scope.value(name)));
    }

    private Expression expression(Script.Text text, OperationContext inner) {
        Expression expression = parsed.get(text);
        if (expression == null) {
            Set<String> read = new HashSet<>();
            expression = SqlParser.expression(new SqlText(text.sql(), text.start()), name -> {
                read.add(name);
                return inner.values().texts(inner.session().scope()).text(name);
            });
            if (read.isEmpty()) {
                parsed.put(text, expression);
            }
        }
        return expression;
    }

    /** Whether a condition is TRUE, and neither FALSE nor NULL. */
    boolean holds(Script.Text condition, BlockScope scope) {
        return Expr.TRUE.equals(value(condition, scope, bound -> Operators.condition(context.settings(), bound)));
    }

    boolean matches(Expr.Literal subject, Script.Text other, BlockScope scope) {
        return Expr.TRUE.equals(
                value(other, scope, bound -> Operators.compare(context.settings(), Logic.EQUAL, subject, bound)));
    }

    Expr.Literal convert(Expr.Literal value, SqlType type) {
        return value.value() == null
                ? Expr.Literal.nullOf(type)
                : evaluate(queries, context, Casts.explicit(context.settings(), value, type));
    }

    static Expr.Literal evaluate(QueryExecutor queries, OperationContext context, Expr value) {
        return new Expr.Literal(queries.constant(context, value, "A value in a block"), value.type());
    }
}
