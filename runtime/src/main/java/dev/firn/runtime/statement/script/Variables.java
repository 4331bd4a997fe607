package dev.firn.runtime.statement.script;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Script;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.session.Rows;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The steps that declare or change variables, result sets and cursors. */
record Variables(Evaluator evaluator) {
    void apply(Script step, BlockScope scope) {
        if (step instanceof Script.DeclareVariable declared) {
            scope.declare(declared.name(), new BlockVariable.Variable(first(declared, scope)));
        } else if (step instanceof Script.DeclareResultSet declared) {
            BlockVariable.ResultSet slot = new BlockVariable.ResultSet();
            slot.rows = declared.value() == null ? null : rows(declared.value(), scope);
            scope.declare(declared.name(), slot);
        } else if (step instanceof Script.DeclareCursor declared) {
            scope.declare(declared.name(), new BlockVariable.Cursor(declared));
        } else if (step instanceof Script.DeclareException declared) {
            scope.declare(declared.name(), new BlockVariable.Declared(declared));
        } else if (step instanceof Script.Assign assign) {
            assign(assign, scope);
        } else if (step instanceof Script.Open open) {
            BlockVariable.Cursor cursor = cursor(open.cursor(), scope);
            cursor.rows = query(
                    cursor, Lists.map(open.arguments(), text -> evaluator.value(text, scope, bound -> bound)), scope);
            cursor.next = 0;
        } else if (step instanceof Script.Fetch fetch) {
            BlockVariable.Cursor cursor = cursor(fetch.cursor(), scope);
            Optional<List<@Nullable Object>> row = cursor.fetch(fetch.cursor());
            evaluator.assign(fetch.into(), requireNonNull(cursor.rows).columns(), row, scope);
        } else {
            cursor(((Script.Close) step).cursor(), scope).rows = null;
        }
    }

    private Expr.Literal first(Script.DeclareVariable declared, BlockScope scope) {
        Expr.Literal value =
                declared.value() == null ? Expr.Literal.nullOf(SqlType.NULL) : evaluator.value(declared.value(), scope);
        return evaluator.convert(value, declared.type() == null ? widest(value.type()) : declared.type());
    }

    /** As in Snowflake, a variable without a type gets the widest of its first value's kind, and FLOAT for a fraction. */
    private static SqlType widest(SqlType type) {
        return switch (type.kind()) {
            case NUMBER -> type.scale() == 0 ? SqlType.INTEGER : SqlType.FLOAT;
            case TEXT, NULL -> SqlType.TEXT;
            case BINARY -> SqlType.BINARY;
            default -> type;
        };
    }

    private void assign(Script.Assign assign, BlockScope scope) {
        if (scope.find(assign.name().last()).orElse(null) instanceof BlockVariable.ResultSet slot) {
            slot.rows = rows(assign.value(), scope);
        } else {
            BlockVariable.Variable slot = scope.require(assign.name(), BlockVariable.Variable.class, "a variable");
            slot.value = evaluator.convert(evaluator.value(assign.value(), scope), slot.value.type());
        }
    }

    private Rows rows(Script.Value value, BlockScope scope) {
        if (value.statement() == null) {
            throw new SqlException(ErrorCode.TYPE_MISMATCH, "A RESULTSET takes a statement in parentheses.");
        }
        return evaluator.rows(value.statement(), scope, List.of());
    }

    private Rows query(BlockVariable.Cursor cursor, List<Expr.Literal> arguments, BlockScope scope) {
        Script.Text query = cursor.declared.query();
        return query != null
                ? evaluator.rows(query, scope, arguments)
                : resultSet(requireNonNull(cursor.declared.resultSet()), scope);
    }

    /** All the rows of a RESULTSET, or of a cursor, whether or not some were fetched. */
    Rows table(Name source, BlockScope scope) {
        if (scope.find(source.last()).orElse(null) instanceof BlockVariable.Cursor cursor) {
            return cursor.rows == null ? query(cursor, List.of(), scope) : cursor.rows;
        }
        return resultSet(source, scope);
    }

    /** The rows for a FOR loop: those of a RESULTSET, or those that a cursor has left, which closes it. */
    Rows takeRows(Name source, BlockScope scope) {
        Rows rows = table(source, scope);
        if (scope.find(source.last()).orElse(null) instanceof BlockVariable.Cursor cursor && cursor.rows != null) {
            cursor.rows = null;
            return new Rows(
                    rows.columns(),
                    rows.values().subList(cursor.next, rows.values().size()));
        }
        return rows;
    }

    private static Rows resultSet(Name name, BlockScope scope) {
        Rows rows = scope.require(name, BlockVariable.ResultSet.class, "a RESULTSET or a cursor").rows;
        if (rows == null) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "The RESULTSET " + name + " has not been assigned yet.",
                    name.position());
        }
        return rows;
    }

    private static BlockVariable.Cursor cursor(Name name, BlockScope scope) {
        return scope.require(name, BlockVariable.Cursor.class, "a cursor");
    }
}
