package dev.firn.planner.definition;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Dropped;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.Lookups;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.PlanStamp;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Gives a {@link PlanStamp} to each dynamic table whose query, columns, views or functions a catalog change alters. The
 * stamp commits with the change, so a crash cannot lose the refresh that it calls for. Replacing an input table counts
 * as new data, and not as a new definition.
 */
public final class Redefinitions {
    private Redefinitions() {}

    /** The changed catalog with the stamps, for a change that is made at an instant. */
    public static Catalog stamp(Catalog before, Catalog changed, long now) {
        List<CatalogObject> touched = changed.changedSince(before);
        List<CatalogObject> rewritten = Lists.filter(touched, object -> isRewritten(before, object));
        Set<CatalogObject> suspects = readers(changed, rewritten);
        suspects.addAll(touched);
        Catalog catalog = changed;
        for (CatalogObject table : Lists.filter(suspects, object -> object.kind() == ObjectKind.DYNAMIC_TABLE)) {
            Optional<CatalogObject> old =
                    before.byId(table.id()).or(() -> before.dropped(table.id()).map(Dropped::object));
            // CREATE OR ALTER starts from no options, so a stamp that stays is given again.
            Optional<CatalogObject> stamped = old.flatMap(was -> newStamp(before, was, changed, table, rewritten, now)
                            .or(() -> PlanStamp.of(definition(was))))
                    .map(stamp -> table.with(stamp.applyTo(definition(table))))
                    .filter(next -> !next.equals(table));
            catalog = stamped.isPresent() ? catalog.with(stamped.get()) : catalog;
        }
        return catalog;
    }

    /** Whether its text becomes part of its readers' plans. */
    private static boolean isInlined(CatalogObject object) {
        return object.kind() == ObjectKind.VIEW || object.kind() == ObjectKind.FUNCTION;
    }

    /** Whether it is a view or a function, and its name had other text before. */
    private static boolean isRewritten(Catalog before, CatalogObject object) {
        return isInlined(object)
                && !before.find(object.parent(), object.kind(), object.name())
                        .map(CatalogObject::definition)
                        .equals(Optional.of(object.definition()));
    }

    /** What may read the objects, directly or through views and functions. */
    private static Set<CatalogObject> readers(Catalog catalog, List<CatalogObject> objects) {
        Set<CatalogObject> found = new LinkedHashSet<>();
        Deque<CatalogObject> waiting = new ArrayDeque<>(objects);
        while (!waiting.isEmpty()) {
            for (CatalogObject reader : catalog.mentioning(waiting.remove().name())) {
                if (found.add(reader) && isInlined(reader)) {
                    waiting.add(reader);
                }
            }
        }
        return found;
    }

    private static Optional<PlanStamp> newStamp(
            Catalog before,
            CatalogObject old,
            Catalog after,
            CatalogObject table,
            List<CatalogObject> rewritten,
            long now) {
        boolean undropped = before.byId(table.id()).isEmpty();
        // Renaming a schema rewrites the queries in it, and leaves their meaning alone.
        boolean altered = !fieldIds(old).equals(fieldIds(table))
                || (!definition(old).query().equals(definition(table).query())
                        && before.path(old).equals(after.path(table)));
        if (!undropped && !altered && rewritten.isEmpty()) {
            return Optional.empty();
        }
        Lookups lookups = new Lookups();
        String fingerprint = fingerprint(after.recording(lookups), table);
        boolean redefined = undropped
                ? !fingerprint.isEmpty()
                : (altered || rewritten.stream().anyMatch(lookups::found))
                        && !fingerprint.equals(fingerprint(before, old));
        long last = PlanStamp.of(definition(old)).map(PlanStamp::at).orElse(0L);
        return redefined ? Optional.of(new PlanStamp(Math.max(now, last) + 1, fingerprint)) : Optional.empty();
    }

    private static String fingerprint(Catalog catalog, CatalogObject table) {
        DynamicTableDefinition definition = definition(table);
        try {
            return DynamicTableBinder.query(catalog.seenByOwnerOf(table), definition)
                    .fingerprint(definition.fields(), definition.mode());
        } catch (SqlException unresolved) {
            return "";
        }
    }

    private static List<Integer> fieldIds(CatalogObject table) {
        return Lists.map(definition(table).fields(), Field::id);
    }

    private static DynamicTableDefinition definition(CatalogObject table) {
        return (DynamicTableDefinition) table.definition();
    }
}
