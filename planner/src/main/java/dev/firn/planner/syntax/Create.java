package dev.firn.planner.syntax;

import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Routine;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * CREATE of any kind of object.
 *
 * @param options all of them, COMMENT included; a view's SECURE is an option with the value TRUE
 * @param text the whole statement, without its semicolon
 */
public record Create(Mode mode, Lifetime lifetime, Name name, Body body, List<Option> options, String text)
        implements Statement {

    /** What to do when the name is taken. */
    public enum Mode {
        NEW,
        IF_NOT_EXISTS,
        OR_REPLACE,
        OR_ALTER
    }

    public enum Lifetime {
        PERMANENT,
        TRANSIENT,
        TEMPORARY
    }

    public sealed interface Body {}

    /** A database, schema, warehouse, stage or file format: its options say everything. */
    public record Plain(ObjectKind kind) implements Body {}

    /** With a query, the columns may be missing or lack types. Keys are not enforced. */
    public record Table(
            List<ColumnDefinition> columns,
            List<Key> keys,
            List<Excerpt<Expression>> clusterBy,
            @Nullable Excerpt<Query> query)
            implements Body {}

    /** A copy of another object, which shares its files. */
    public record Clone(ObjectKind kind, Relation.Table source) implements Body {}

    /** USING TEMPLATE: the query gives one array, with an object for each column. */
    public record Template(Query query, List<Excerpt<Expression>> clusterBy) implements Body {}

    public record TableLike(Name source, List<Excerpt<Expression>> clusterBy) implements Body {}

    public record View(List<ColumnDefinition> columns, Excerpt<Query> query) implements Body {}

    /** If it is partial, an existing table keeps what the statement leaves out. SQL has no spelling for that. */
    public record DynamicTable(
            List<ColumnDefinition> columns,
            List<Excerpt<Expression>> clusterBy,
            Relation.@Nullable Table backfill,
            Excerpt<Query> query,
            boolean partial)
            implements Body {}

    /** The kind is what ON calls the source. */
    public record Stream(ObjectKind on, Relation.Table source) implements Body {}

    public record MaterializedView(
            List<ColumnDefinition> columns, List<Excerpt<Expression>> clusterBy, Excerpt<Query> query)
            implements Body {}

    public record Sequence(long start, long increment) implements Body {}

    /**
     * A function written in SQL.
     *
     * @param parameters with ids from 1, and the text of any defaults
     * @param result none for a table function, which has columns
     * @param body the text between the quotes: an expression or a query
     */
    public record SqlFunction(
            List<Field> parameters, @Nullable SqlType result, List<Field> columns, String body) implements Body {}

    /** The routine's body is a block. */
    public record Procedure(SqlFunction routine, List<Routine.Trait> traits) implements Body {}

    /** A task, whose condition is an expression, or an alert, whose condition is a statement that gives rows. */
    public record Task(
            boolean alert, List<Name> after, @Nullable String condition, String statement) implements Body {}

    public ObjectKind kind() {
        if (body instanceof Plain plain) {
            return plain.kind();
        }
        if (body instanceof Clone clone) {
            return clone.kind();
        }
        if (body instanceof View) {
            return ObjectKind.VIEW;
        }
        if (body instanceof DynamicTable) {
            return ObjectKind.DYNAMIC_TABLE;
        }
        if (body instanceof Procedure) {
            return ObjectKind.PROCEDURE;
        }
        if (body instanceof Task task) {
            return task.alert() ? ObjectKind.ALERT : ObjectKind.TASK;
        }
        if (body instanceof Stream) {
            return ObjectKind.STREAM;
        }
        if (body instanceof MaterializedView) {
            return ObjectKind.MATERIALIZED_VIEW;
        }
        if (body instanceof Sequence) {
            return ObjectKind.SEQUENCE;
        }
        return body instanceof SqlFunction ? ObjectKind.FUNCTION : ObjectKind.TABLE;
    }
}
