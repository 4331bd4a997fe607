package dev.firn.planner.definition;

import dev.firn.planner.bind.Binder;
import dev.firn.planner.bind.BoundQuery;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.RefreshMode;
import dev.firn.planner.catalog.Routine;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.delta.MaintainedQuery;
import dev.firn.planner.delta.Obstacle;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Updates the columns of views and dynamic tables when their inputs change, as under {@code SELECT *}. A column keeps
 * its id, and so its stored values, while its name stays and one of its old and new types fits in the other. It then
 * has the wider type. A new column is NULL until the refresh that {@link Redefinitions} calls for.
 */
public final class SchemaEvolution {

    private SchemaEvolution() {}

    /** The catalog after a change, with the readers of all that it changed brought up to date. */
    public static Catalog follow(Catalog before, Catalog changed) {
        Catalog catalog = changed;
        Set<String> visitedViews = new HashSet<>();

        Deque<CatalogObject> pending = new ArrayDeque<>(Lists.filter(
                changed.changedSince(before),
                object -> !before.find(object.parent(), object.kind(), object.name())
                        .map(old -> List.of(shape(old), old.grants()))
                        .equals(Optional.of(List.of(shape(object), object.grants())))));
        for (String id : changed.touchedSince(before)) {
            // It could not be bound while it awaited approval.
            if (before.byId(id)
                            .filter(old -> hasQuery(old) && old.provenance().awaitsApproval())
                            .isPresent()
                    && changed.byId(id).isPresent()) {
                CatalogObject approved = followed(catalog, catalog.byId(id).orElseThrow());
                catalog = catalog.with(approved);
                pending.add(approved);
            }
        }
        // A cycle could go on for ever. It is refused when the change is committed.
        for (long steps = 4L * changed.objects().size(); !pending.isEmpty() && steps > 0; steps--) {
            CatalogObject input = pending.remove();
            for (CatalogObject reader : Lists.filter(
                    catalog.mentioning(input.name()),
                    other -> hasQuery(other) && !other.id().equals(input.id()))) {
                CatalogObject followed = followed(catalog, reader);
                catalog = catalog.with(followed);
                // What a view computes may have changed, though its columns have not.
                if ((reader.kind() == ObjectKind.VIEW && visitedViews.add(reader.id())) || !followed.equals(reader)) {
                    pending.add(followed);
                }
            }
        }
        return catalog;
    }

    private static boolean hasQuery(CatalogObject object) {
        return object.definition() instanceof Definition.View || object.definition() instanceof DynamicTableDefinition;
    }

    /** What the columns of an object's readers can depend on. */
    private static Object shape(CatalogObject object) {
        Definition definition = object.definition();
        if (definition instanceof Definition.Stored table) {
            return table.fields();
        }
        return definition instanceof Definition.View || definition instanceof Routine.SqlFunction
                ? definition
                : object.id();
    }

    /** A reader whose query does not bind stays as it is, and reports the error when it is next read or refreshed. */
    private static CatalogObject followed(Catalog catalog, CatalogObject reader) {
        try {
            if (reader.definition() instanceof Definition.View view) {
                List<Field> fields = Binder.stored(catalog.seenByOwnerOf(reader), view.query(), view.text())
                        .fields();
                return reader.with(view.withFields(commentedAs(view.fields(), fields)));
            }
            return reader.with(followed(catalog.seenByOwnerOf(reader), (DynamicTableDefinition) reader.definition()));
        } catch (SqlException unresolved) {
            return reader;
        }
    }

    private static DynamicTableDefinition followed(Catalog catalog, DynamicTableDefinition table) {
        BoundQuery query = Binder.stored(catalog, table.query(), table.text());
        List<Field> fields = new ArrayList<>();
        for (Field field : commentedAs(table.fields(), query.fields())) {
            Field old = named(table.fields(), field).orElse(field);
            if (!field.type().fitsIn(old.type()) && !old.type().fitsIn(field.type())) {
                return table;
            }
            fields.add(field.type().fitsIn(old.type()) ? old : field);
        }
        String fullReason = table.fullReason();
        if (table.mode() == RefreshMode.AUTO || table.mode() == RefreshMode.ADAPTIVE) {
            DynamicTableBinder.checkInputs(query.plan());
            fullReason = MaintainedQuery.of(
                            query.plan(), table.query().settings().zone())
                    .obstacle()
                    .map(Obstacle::reason)
                    .orElse(null);
        }
        return succeeding(
                table, table.with(fields, table.clusterBy(), table.options()).withFullReason(fullReason));
    }

    /** The fields, each with the comment of the old field of its name. */
    public static List<Field> commentedAs(List<Field> old, List<Field> fields) {
        return Lists.map(
                fields,
                field -> field.withComment(named(old, field).map(Field::comment).orElse(null)));
    }

    /** A new definition of a table whose stored rows stay, with field ids that fit them. */
    public static DynamicTableDefinition succeeding(DynamicTableDefinition old, DynamicTableDefinition next) {
        int last = old.lastFieldId();
        List<Field> fields = new ArrayList<>();
        for (Field field : next.fields()) {
            SqlType type = named(old.fields(), field)
                    .map(Field::type)
                    .filter(wider -> field.type().fitsIn(wider) && field.type().scale() == wider.scale())
                    .orElse(field.type());
            Optional<Field> kept = named(old.fields(), field)
                    .filter(earlier -> earlier.type().fitsIn(type)
                            && fields.stream().noneMatch(taken -> taken.id() == earlier.id()));
            fields.add(Field.of(kept.isPresent() ? kept.get().id() : ++last, field.name(), type)
                    .withComment(field.comment()));
        }
        StoredOptions options = next.options();
        if (old.options().has(OptionKey.SEARCH_OPTIMIZATION)) {
            options = options.with(OptionKey.SEARCH_OPTIMIZATION, SearchColumns.searched(old));
        }
        if (last > fields.size()) {
            options = options.with(OptionKey.LAST_FIELD_ID, last);
        }
        return next.with(fields, next.clusterBy(), options);
    }

    private static Optional<Field> named(List<Field> fields, Field like) {
        return Lists.find(fields, field -> field.name().equals(like.name()));
    }
}
