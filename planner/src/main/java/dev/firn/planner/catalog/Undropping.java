package dev.firn.planner.catalog;

import dev.firn.planner.plan.Lists;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Keeps what is dropped or replaced for its retention period, and brings it back. */
public final class Undropping {
    public static final Set<ObjectKind> KINDS =
            Set.of(ObjectKind.TABLE, ObjectKind.DYNAMIC_TABLE, ObjectKind.SCHEMA, ObjectKind.DATABASE);

    private Undropping() {}

    /** The catalog after a change, in which the objects that the change dropped are kept for UNDROP. */
    public static Catalog follow(Catalog before, Catalog changed, long now) {
        Catalog catalog = changed;
        for (String id : changed.touchedSince(before)) {
            CatalogObject object = before.byId(id).orElse(null);
            if (object != null
                    && KINDS.contains(object.kind())
                    && changed.byId(object.id()).isEmpty()) {
                int days = (object.definition() instanceof Definition.Stored table
                                ? table.retention()
                                : Retention.inside(before, object.id()))
                        .days();
                if (days > 0) {
                    Dropped named = new Dropped(
                            object, before.accountOf(object), object.id(), now, now + TimeUnit.DAYS.toMicros(days));
                    catalog = keep(before, catalog, named);
                }
            }
        }
        return catalog;
    }

    private static Catalog keep(Catalog before, Catalog into, Dropped dropped) {
        Catalog catalog = into.withDropped(dropped);
        for (CatalogObject held : before.held(dropped.object().id())) {
            catalog = keep(before, catalog, dropped.as(held));
        }
        return catalog;
    }

    /** The dropped objects of one name, the latest first. */
    public static List<Dropped> named(Catalog catalog, String parent, ObjectKind kind, String name) {
        return catalog.dropped().stream()
                .filter(dropped -> dropped.wasNamed()
                        && dropped.object().parent().equals(parent)
                        && dropped.object().kind() == kind
                        && dropped.object().name().equals(name))
                .sorted(Comparator.comparingLong(Dropped::at).reversed())
                .toList();
    }

    /** The catalog with the object back, and all that went with it. */
    public static Catalog restore(Catalog catalog, String id) {
        Catalog restored = catalog;
        for (Dropped dropped :
                Lists.filter(catalog.dropped(), each -> each.with().equals(id))) {
            restored = restored.withoutDropped(dropped.object().id()).with(marked(dropped.object(), catalog.version()));
        }
        return restored;
    }

    private static CatalogObject marked(CatalogObject object, long version) {
        return object.definition() instanceof Definition.Table table
                ? object.with(table.withOptions(table.options().with(OptionKey.DROPPED_THROUGH, version)))
                : object;
    }

    /** Whether the table has been brought back since that version of the catalog. */
    public static boolean restoredSince(Definition.Table table, long version) {
        return table.options()
                .get(OptionKey.DROPPED_THROUGH)
                .filter(through -> through >= version)
                .isPresent();
    }
}
