package dev.firn.planner.syntax;

import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.Position;
import dev.firn.planner.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * ALTER of any kind of object. COMMENT ON is an ALTER too, which sets the COMMENT option or a column's comment. The
 * grammar allows every action on every kind.
 *
 * @param name none for the current warehouse or user
 * @param signature a function's parameter types, where they were given
 */
public record Alter(
        ObjectKind kind,
        boolean ifExists,
        @Nullable Name name,
        @Nullable List<SqlType> signature,
        Action action,
        Position position)
        implements Statement {

    public sealed interface Action {}

    public record SetOptions(List<Option> options) implements Action {}

    public record UnsetOptions(List<Name> names) implements Action {}

    public record Rename(Name to) implements Action {}

    public record Swap(Name with) implements Action {}

    /** Changes the accounts that a share is offered to. */
    public record ShareWith(Verb verb, List<Name> accounts) implements Action {
        public enum Verb {
            ADD,
            REMOVE,
            SET
        }
    }

    public record AddColumns(List<ColumnDefinition> columns, boolean ifNotExists) implements Action {}

    public record DropColumns(List<Name> columns, boolean ifExists) implements Action {}

    public record RenameColumn(Name from, Name to) implements Action {}

    public record AlterColumns(List<ColumnChange> changes) implements Action {}

    /** No expressions for DROP CLUSTERING KEY. */
    public record ClusterBy(List<Excerpt<Expression>> expressions) implements Action {}

    public record Recluster() implements Action {}

    /** ADD or DROP SEARCH OPTIMIZATION, on the whole table if nothing is named. */
    public record Search(boolean add, List<Expression> on) implements Action {}

    /** A clause that changes neither rows nor access, such as ADD PRIMARY KEY. */
    public record Advisory(String clause) implements Action {}

    /** What only a task or an alert takes. */
    public sealed interface TaskChange extends Action {}

    /** ADD AFTER or REMOVE AFTER. */
    public record Relink(boolean adds, List<Name> tasks) implements TaskChange {}

    public record SetBody(String statement) implements TaskChange {}

    /** No condition for REMOVE WHEN. */
    public record SetCondition(@Nullable String condition) implements TaskChange {}

    public enum Command implements Action {
        SUSPEND,
        RESUME,
        RESUME_IF_SUSPENDED,
        VERIFY
    }

    public sealed interface ColumnChange {
        Name column();
    }

    public record SetType(Name column, SqlType type) implements ColumnChange {}

    public record SetNullable(Name column, boolean nullable) implements ColumnChange {}

    /** No value for DROP DEFAULT. */
    public record SetDefault(Name column, @Nullable Excerpt<Expression> value) implements ColumnChange {}

    /** No comment for UNSET COMMENT. */
    public record SetComment(Name column, @Nullable String comment) implements ColumnChange {}
}
