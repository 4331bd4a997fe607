package dev.firn.runtime.statement.script;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Script;
import dev.firn.planner.type.Field;
import dev.firn.runtime.session.Rows;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a name in a block stands for. */
sealed interface BlockVariable {
    /** A value, always of the type that the variable was declared with. */
    final class Variable implements BlockVariable {
        Expr.Literal value;

        Variable(Expr.Literal value) {
            this.value = value;
        }
    }

    final class ResultSet implements BlockVariable {
        @Nullable
        Rows rows;
    }

    final class Cursor implements BlockVariable {
        final Script.DeclareCursor declared;
        /** None while it is closed. */
        @Nullable
        Rows rows;

        int next;

        Cursor(Script.DeclareCursor declared) {
            this.declared = declared;
        }

        /** The next row of the open cursor, if it has one. */
        Optional<List<@Nullable Object>> fetch(Name name) {
            if (rows == null) {
                throw new SqlException(
                        ErrorCode.INVALID_STATEMENT,
                        "Cursor " + name + " is not open. OPEN it first.",
                        name.position());
            }
            return next < rows.values().size() ? Optional.of(rows.values().get(next++)) : Optional.empty();
        }
    }

    /** The row that a FOR loop has reached. */
    record Row(List<Field> columns, List<@Nullable Object> values) implements BlockVariable {
        /** As SHOW names its columns in lower case, a field matches in any case if none does exactly. */
        Optional<Expr.Literal> field(String name) {
            List<String> names = Lists.map(columns, Field::name);
            return IntStream.range(0, names.size())
                    .filter(i -> names.contains(name)
                            ? names.get(i).equals(name)
                            : names.get(i).equalsIgnoreCase(name))
                    .mapToObj(
                            i -> new Expr.Literal(values.get(i), columns.get(i).type()))
                    .findFirst();
        }
    }

    record Declared(Script.DeclareException exception) implements BlockVariable {}
}
