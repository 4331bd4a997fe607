package dev.firn.runtime.statement.ddl;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.syntax.Key;
import dev.firn.planner.type.Field;
import dev.firn.runtime.session.Context;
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

    public static String database(Context context, CatalogObject object) {
        return context.catalog().path(object).get(0);
    }

    public static String schema(Context context, CatalogObject object) {
        return context.catalog().path(object).get(1);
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
    public static Optional<Definition.Sequence> identity(Context context, Field field) {
        return Optional.ofNullable(field.sequence())
                .flatMap(context.catalog()::byId)
                .map(sequence -> (Definition.Sequence) sequence.definition());
    }

    /** The answer to DESCRIBE of anything with columns. */
    public static Rows describeColumns(Context context, CatalogObject object) {
        Rows.Builder rows = Rows.builder(
                "name type kind null? default primary+key unique+key check expression comment policy+name privacy+domain");
        for (Field field : fields(object)) {
            rows.add(
                    field.name(),
                    field.type(),
                    "COLUMN",
                    yn(field.nullable()),
                    identity(context, field).map(ShowValues::numbering).orElse(field.defaultSql()),
                    yn(Keys.of(object, Key.Kind.PRIMARY).contains(field.id())),
                    yn(Keys.of(object, Key.Kind.UNIQUE).contains(field.id())),
                    null,
                    null,
                    field.comment(),
                    null,
                    null);
        }
        return rows.build();
    }

    public static String numbering(Definition.Sequence sequence) {
        return "IDENTITY START " + sequence.start() + " INCREMENT " + sequence.increment();
    }

    /** The CREATE of a view or a dynamic table, if the role may read it. */
    public static @Nullable String text(Context context, CatalogObject object) {
        if (!context.catalog().rights().showsDefinition(object)) {
            return null;
        }
        return object.definition() instanceof Definition.View view
                ? view.text()
                : ((DynamicTableDefinition) object.definition()).text();
    }
}
