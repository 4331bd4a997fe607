package dev.firn.runtime.statement.metadata;

import dev.firn.actors.node.Node;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.table.TableSizes;
import dev.firn.runtime.statement.table.TableSizes.Size;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A row of a listing: an object, and a detail of it, such as its size or one of its columns. */
record Listed<T>(OperationContext context, CatalogObject object, T detail) {
    /** A row for each detail of each object. */
    static <T> List<Listed<T>> each(
            OperationContext context, List<CatalogObject> objects, Function<CatalogObject, List<T>> details) {
        return objects.stream()
                .flatMap(object -> details.apply(object).stream().map(detail -> new Listed<>(context, object, detail)))
                .toList();
    }

    /** A row for each table and view. A view has no size. */
    static List<Listed<Optional<Size>>> withSizes(Node node, OperationContext context, List<CatalogObject> objects) {
        Map<String, Size> sizes = TableSizes.of(node, context, objects);
        return each(
                context,
                Lists.filter(objects, object -> object.kind().isListedAsTable()),
                table -> List.of(Optional.ofNullable(sizes.get(table.id()))));
    }

    /** The columns with which most views of INFORMATION_SCHEMA begin. */
    static <T> Columns<Listed<T>> names(String prefix) {
        return new Columns<Listed<T>>()
                .text(prefix + "_CATALOG", Listed::database)
                .text(prefix + "_SCHEMA", Listed::schema)
                .text(prefix + "_NAME", row -> row.object().name());
    }

    String database() {
        return ShowValues.database(context, object);
    }

    String schema() {
        return ShowValues.schema(context, object);
    }

    boolean isTemporary() {
        return context.session().temporaries().holds(object.id());
    }

    String clusterBy() {
        return object.definition() instanceof Definition.Stored table ? ShowValues.clusterBy(table) : "";
    }

    @Nullable
    Integer retentionDays() {
        return object.definition() instanceof Definition.Stored table
                ? table.retention().days()
                : null;
    }
}
