package dev.firn.runtime.statement.ddl;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.syntax.Key;
import dev.firn.planner.type.Field;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.Columns.Accessor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Values as SHOW and DESCRIBE spell them. */
public final class ShowValues {
    private ShowValues() {}

    public static String yn(boolean yes) {
        return yes ? "Y" : "N";
    }

    public static String comment(CatalogObject object) {
        return Objects.requireNonNullElse(object.comment(), "");
    }

    public static String database(OperationContext context, CatalogObject object) {
        return context.catalog().path(object).get(0);
    }

    public static String schema(OperationContext context, CatalogObject object) {
        return context.catalog().path(object).get(1);
    }

    /** The columns with which most answers to SHOW begin, for objects in a schema. */
    public static <R> Columns<R> located(OperationContext context, Accessor<R, CatalogObject> object) {
        return new Columns<R>().from(object, located(context));
    }

    public static Columns<CatalogObject> located(OperationContext context) {
        return new Columns<CatalogObject>()
                .time("created_on", CatalogObject::createdOn)
                .text("name", CatalogObject::name)
                .text("database_name", object -> database(context, object))
                .text("schema_name", object -> schema(context, object));
    }

    /** The answer to DESCRIBE that only names objects. */
    public static Rows names(List<CatalogObject> objects) {
        return new Columns<CatalogObject>()
                .time("created_on", CatalogObject::createdOn)
                .text("name", CatalogObject::name)
                .text("kind", CatalogObject::kind)
                .rows(objects);
    }

    public static String clusterBy(Definition.Stored table) {
        return table.clusterBy().isEmpty() ? "" : "LINEAR(" + String.join(", ", table.clusterBy()) + ")";
    }

    /** The columns of a table, a view or a dynamic table; none for other objects. */
    public static List<Field> fields(CatalogObject object) {
        if (object.definition() instanceof Definition.View view) {
            return view.fields();
        }
        return object.definition() instanceof Definition.Stored stored ? stored.fields() : List.of();
    }

    /** The sequence behind an AUTOINCREMENT column. */
    public static Optional<Definition.Sequence> identity(OperationContext context, Field field) {
        return Optional.ofNullable(field.sequence())
                .flatMap(context.catalog()::byId)
                .map(sequence -> (Definition.Sequence) sequence.definition());
    }

    /** The answer to DESCRIBE of anything with columns. */
    public static Rows describeColumns(OperationContext context, CatalogObject object) {
        return new Columns<Field>()
                .text("name", Field::name)
                .text("type", Field::type)
                .text("kind", field -> "COLUMN")
                .text("null?", field -> yn(field.nullable()))
                .text(
                        "default",
                        field -> identity(context, field)
                                .map(ShowValues::numbering)
                                .orElse(field.defaultSql()))
                .text(
                        "primary key",
                        field -> yn(Keys.of(object, Key.Kind.PRIMARY).contains(field.id())))
                .text("unique key", field -> yn(Keys.of(object, Key.Kind.UNIQUE).contains(field.id())))
                .unused("check", "expression")
                .text("comment", Field::comment)
                .unused("policy name", "privacy domain")
                .rows(fields(object));
    }

    public static String numbering(Definition.Sequence sequence) {
        return "IDENTITY START " + sequence.start() + " INCREMENT " + sequence.increment();
    }

    /** The CREATE of a view or a dynamic table, if the role may read it. */
    public static @Nullable String text(OperationContext context, CatalogObject object) {
        if (!context.catalog().rights().showsDefinition(object)) {
            return null;
        }
        return object.definition() instanceof Definition.View view
                ? view.text()
                : ((DynamicTableDefinition) object.definition()).text();
    }
}
