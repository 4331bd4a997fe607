package dev.firn.runtime.statement.metadata;

import dev.firn.persistence.load.format.FileFormat;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.Routine;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.sequence.SequenceKind;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views of INFORMATION_SCHEMA about what a schema holds besides tables. All begin with the same six columns. */
final class ObjectViews {
    private ObjectViews() {}

    static void sequences(Context context, List<CatalogObject> objects, Rows.Builder rows) {
        for (CatalogObject object : objects) {
            // The sequence behind an AUTOINCREMENT column belongs to its table.
            if (object.definition() instanceof Definition.Sequence sequence
                    && context.catalog().path(object).size() == 3) {
                add(
                        context,
                        object,
                        rows,
                        "NUMBER",
                        sequence.start(),
                        SequenceKind.nextValue(context, object),
                        sequence.increment());
            }
        }
    }

    static void routines(Context context, List<CatalogObject> routines, Rows.Builder rows) {
        for (CatalogObject object : routines) {
            boolean shown = context.catalog().rights().showsDefinition(object);
            for (Routine.Overload overload : ((Routine) object.definition()).overloads()) {
                add(
                        context,
                        object,
                        rows,
                        signature(overload.parameters()),
                        overload.result() == null ? "TABLE " + signature(overload.columns()) : overload.result(),
                        "SQL",
                        shown ? overload.body().sql() : null);
            }
        }
    }

    private static String signature(List<Field> fields) {
        return "("
                + String.join(
                        ", ",
                        Lists.map(
                                fields,
                                field -> field.name() + " "
                                        + field.type().toString().replaceFirst("\\(.*", "")))
                + ")";
    }

    static void stages(Context context, List<CatalogObject> objects, Rows.Builder rows) {
        for (CatalogObject object : objects) {
            if (object.definition() instanceof Definition.Stage stage) {
                add(context, object, rows, stage.url(), stage.url() == null ? "Internal Named" : "External Named");
            }
        }
    }

    static void fileFormats(Context context, List<CatalogObject> objects, Rows.Builder rows) {
        for (CatalogObject object : objects) {
            if (object.definition() instanceof Definition.FileFormat format) {
                add(context, object, rows, FileFormat.of(format.options()).type());
            }
        }
    }

    private static void add(Context context, CatalogObject object, Rows.Builder rows, @Nullable Object... own) {
        Stream<@Nullable Object> shared = Stream.of(
                ShowValues.database(context, object),
                ShowValues.schema(context, object),
                object.name(),
                object.owner(),
                object.createdOn(),
                object.comment());
        rows.add(Stream.concat(shared, Stream.of(own)).toArray());
    }
}
