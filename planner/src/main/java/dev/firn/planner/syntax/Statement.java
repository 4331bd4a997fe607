package dev.firn.planner.syntax;

import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.Position;
import dev.firn.planner.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement. The parser refuses, by name, those that Firn does not support. */
public sealed interface Statement
        permits Create,
                Access,
                Alter,
                Dml,
                MultiTableInsert,
                Procedural,
                Transfer,
                Statement.Select,
                Statement.Explain,
                Statement.ExplainDynamicTable,
                Statement.Drop,
                Statement.Undrop,
                Statement.Refresh,
                Statement.ExecuteTask,
                Statement.Use,
                Statement.UseRole,
                Statement.Show,
                Statement.Describe,
                Statement.Transaction,
                Statement.SetVariables,
                Statement.UnsetVariables,
                Statement.AlterSession,
                Statement.Chain {

    record Select(Query query) implements Statement {}

    /** Of a {@link Select}, a {@link Dml} or the {@link Create} of a dynamic table. */
    record Explain(Statement statement) implements Statement {}

    record ExplainDynamicTable(Name name) implements Statement {}

    /** The signature is a function's parameter types, where they were given. */
    record Drop(
            ObjectKind kind,
            boolean ifExists,
            Name name,
            @Nullable List<SqlType> signature,
            boolean restrict) implements Statement {}

    record Undrop(ObjectKind kind, Name name) implements Statement {}

    /** ALTER DYNAMIC TABLE ... REFRESH, of one table or several at one data timestamp. */
    record Refresh(boolean ifExists, List<Name> names) implements Statement {}

    /** EXECUTE TASK or EXECUTE ALERT. */
    record ExecuteTask(
            ObjectKind kind,
            Name name,
            boolean retry,
            @Nullable Option config,
            boolean await) implements Statement {}

    /** Without a kind, a name of one part is a database and one of two parts a schema. */
    record Use(ObjectKind kind, Name name) implements Statement {}

    record UseRole(Name name) implements Statement {}

    /**
     * SHOW of any kind of object.
     *
     * @param what the plural in upper case, such as {@code DYNAMIC TABLES}, without TERSE or HISTORY
     * @param from the name after which the listing starts
     */
    record Show(
            String what,
            boolean terse,
            boolean history,
            @Nullable String like,
            @Nullable Scope scope,
            @Nullable String startsWith,
            @Nullable Long limit,
            @Nullable String from,
            Position position)
            implements Statement {
        /**
         * The IN clause.
         *
         * @param kind ACCOUNT, SESSION, DATABASE, SCHEMA, TABLE (also for VIEW) or WAREHOUSE; none before a bare name
         * @param name none for the current database or schema
         */
        public record Scope(@Nullable String kind, @Nullable Name name) {}
    }

    record Describe(ObjectKind kind, Name name, @Nullable List<SqlType> signature) implements Statement {}

    enum Transaction implements Statement {
        BEGIN,
        COMMIT,
        ROLLBACK
    }

    /** The query gives one row, with a value for each name. */
    record SetVariables(List<Name> names, Query values) implements Statement {}

    record UnsetVariables(List<Name> names) implements Statement {}

    record AlterSession(List<Option> set, List<Name> unset) implements Statement {}

    /** Statements joined by {@code ->>}, whose result is the last one's. {@code FROM $1} is already a RESULT_SCAN. */
    record Chain(List<Statement> statements) implements Statement {}
}
