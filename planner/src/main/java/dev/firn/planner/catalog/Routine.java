package dev.firn.planner.catalog;

import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** All the functions, or all the procedures, of one name. */
public sealed interface Routine extends Definition {
    /** How a procedure is called. A strict one gives NULL for a NULL argument, without running. */
    enum Trait {
        CALLERS_RIGHTS,
        SECURE,
        STRICT,
        NOT_NULL
    }

    List<Overload> overloads();

    /** A procedure that runs with its owner's rights counts as secure too. */
    @Override
    default boolean secure() {
        return overloads().stream()
                .anyMatch(overload -> overload.has(Trait.SECURE)
                        || (kind() == ObjectKind.PROCEDURE && !overload.has(Trait.CALLERS_RIGHTS)));
    }

    /** A table function has columns and no result type. */
    record Overload(
            List<Field> parameters,
            @Nullable SqlType result,
            List<Field> columns,
            StoredQuery body,
            List<Trait> traits) {
        public boolean has(Trait trait) {
            return traits.contains(trait);
        }

        Overload withBody(UnaryOperator<StoredQuery> change) {
            return new Overload(parameters, result, columns, change.apply(body), traits);
        }
    }

    /** Each overload's body is a block. */
    record Procedure(List<Overload> overloads) implements Routine {
        @Override
        public ObjectKind kind() {
            return ObjectKind.PROCEDURE;
        }

        @Override
        public Procedure withQueries(UnaryOperator<StoredQuery> change) {
            return new Procedure(Lists.map(overloads, overload -> overload.withBody(change)));
        }
    }

    record SqlFunction(List<Overload> overloads) implements Routine {
        @Override
        public ObjectKind kind() {
            return ObjectKind.FUNCTION;
        }

        @Override
        public SqlFunction withQueries(UnaryOperator<StoredQuery> change) {
            return new SqlFunction(Lists.map(overloads, overload -> overload.withBody(change)));
        }
    }
}
