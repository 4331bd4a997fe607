package dev.firn.runtime.statement.metadata;

import dev.firn.persistence.load.format.FileFormat;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Routine;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.statement.metadata.InformationSchema.View;
import dev.firn.runtime.statement.sequence.SequenceKind;
import java.math.BigDecimal;
import java.util.List;

/** The views of INFORMATION_SCHEMA about what a schema holds besides tables. All begin with the same six columns. */
final class ObjectViews {
    private ObjectViews() {}

    private static <T> Columns<Listed<T>> shared(String prefix) {
        return Listed.<T>names(prefix)
                .text(prefix + "_OWNER", row -> row.object().owner())
                .time("CREATED", row -> row.object().createdOn())
                .text("COMMENT", row -> row.object().comment());
    }

    /** A row for each object that has a definition of the type. */
    private static <T> View<Listed<T>> view(Class<T> type, Columns<Listed<T>> columns) {
        return new View<>(
                columns,
                (node, context, objects) -> Listed.each(
                        context,
                        Lists.filter(objects, object -> type.isInstance(object.definition())),
                        object -> List.of(type.cast(object.definition()))));
    }

    static View<?> sequences() {
        record Sequence(Definition.Sequence definition, BigDecimal next) {}
        return new View<>(
                ObjectViews.<Sequence>shared("SEQUENCE")
                        .text("DATA_TYPE", row -> "NUMBER")
                        .text("START_VALUE", row -> row.detail().definition().start())
                        .text("NEXT_VALUE", row -> row.detail().next())
                        .text("INCREMENT", row -> row.detail().definition().increment()),
                (node, context, objects) -> Listed.each(
                        context,
                        objects,
                        object -> object.definition() instanceof Definition.Sequence sequence
                                ? List.of(new Sequence(sequence, new SequenceKind(node).nextValue(object)))
                                : List.of()));
    }

    static View<?> routines(ObjectKind kind) {
        Columns<Listed<Routine.Overload>> columns = ObjectViews.<Routine.Overload>shared(kind.name())
                .text("ARGUMENT_SIGNATURE", row -> signature(row.detail().parameters()))
                .text(
                        "DATA_TYPE",
                        row -> row.detail().result() == null
                                ? "TABLE " + signature(row.detail().columns())
                                : row.detail().result())
                .text(kind + "_LANGUAGE", row -> "SQL")
                .text(
                        kind + "_DEFINITION",
                        row -> row.context().catalog().rights().showsDefinition(row.object())
                                ? row.detail().body().sql()
                                : null);
        return new View<>(
                columns,
                (node, context, objects) -> Listed.each(
                        context,
                        objects,
                        object -> object.kind() == kind ? ((Routine) object.definition()).overloads() : List.of()));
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

    static View<?> stages() {
        return view(
                Definition.Stage.class,
                ObjectViews.<Definition.Stage>shared("STAGE")
                        .text("STAGE_URL", row -> row.detail().url())
                        .text("STAGE_TYPE", row -> row.detail().url() == null ? "Internal Named" : "External Named"));
    }

    static View<?> fileFormats() {
        return view(
                Definition.FileFormat.class,
                ObjectViews.<Definition.FileFormat>shared("FILE_FORMAT")
                        .text(
                                "FILE_FORMAT_TYPE",
                                row -> FileFormat.of(row.detail().options()).type()));
    }
}
