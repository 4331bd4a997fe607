package dev.firn.runtime.session;

import dev.firn.actors.client.Catalogs;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.plan.Lists;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A session's temporary objects. They hide lasting ones of the same name, and no other session sees them. */
public final class Temporaries {
    private final Map<String, Catalogs.Draft> drafts = new HashMap<>();

    /** The ids of those that text running as its owner made or changed. The session's user did not choose them. */
    private final Set<String> planted = new HashSet<>();

    private Catalog objects = Catalog.EMPTY;

    public boolean holds(String id) {
        return objects.byId(id).isPresent();
    }

    /** The temporary objects alone. */
    public Catalog objects() {
        return objects;
    }

    /** Takes over an object's draft, to close it when the object goes. */
    public void keep(String id, Catalogs.Draft draft) {
        drafts.put(id, draft);
    }

    /** Changes the temporary objects. Those that go lose their rows, and their sequences. */
    void update(UnaryOperator<Catalog> change, Identity actor) {
        Catalog before = objects;
        objects = change.apply(before);
        for (CatalogObject object : before.objects()) {
            if (!holds(object.id())) {
                before.children(object.id()).forEach(child -> objects = objects.without(child.id()));
            }
        }
        if (actor.origin() == Identity.Origin.OWNER) {
            planted.addAll(objects.touchedSince(before));
        }
        planted.removeIf(id -> !holds(id));
        for (String id : Lists.filter(drafts.keySet(), id -> !holds(id))) {
            Objects.requireNonNull(drafts.remove(id)).close();
        }
    }

    /** The catalog as the session sees it. */
    Catalog over(Catalog lasting, Identity identity) {
        Catalog seen = lasting;
        for (CatalogObject object : objects.objects()) {
            if (shows(object, lasting, identity)
                    && (holds(object.parent()) || lasting.byId(object.parent()).isPresent())) {
                seen = seen.with(object);
            }
        }
        return seen;
    }

    /** Neither a caller nor the procedure that it calls can put an object in place of one that the other names. */
    private boolean shows(CatalogObject object, Catalog lasting, Identity identity) {
        boolean own = object.owner().equals(identity.role()) && !identity.secondaryRoles();
        if (own || identity.origin() == Identity.Origin.OWNER) {
            return own;
        }
        return !planted.contains(object.id())
                || (object.kind() != ObjectKind.PROCEDURE
                        && lasting.unguardedIn(identity.account())
                                .find(object.parent(), object.kind(), object.name())
                                .isEmpty());
    }
}
