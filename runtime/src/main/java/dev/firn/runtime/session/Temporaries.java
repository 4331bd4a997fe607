package dev.firn.runtime.session;

import dev.firn.actors.client.Catalogs;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.plan.Lists;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** A session's temporary objects. They hide lasting ones of the same name, and no other session sees them. */
public final class Temporaries {
    private final Map<String, Catalogs.Draft> drafts = new HashMap<>();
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
    public void update(UnaryOperator<Catalog> change) {
        Catalog before = objects;
        objects = change.apply(before);
        for (CatalogObject object : before.objects()) {
            if (!holds(object.id())) {
                before.children(object.id()).forEach(child -> objects = objects.without(child.id()));
            }
        }
        for (String id : Lists.filter(drafts.keySet(), id -> !holds(id))) {
            Objects.requireNonNull(drafts.remove(id)).close();
        }
    }

    /** The catalog as the session sees it. */
    Catalog over(Catalog lasting, Identity identity) {
        Catalog seen = lasting;
        for (CatalogObject object : objects.objects()) {
            // Or a caller could put a table or a procedure of its own in place of what the owner's text names.
            boolean trusted =
                    identity.origin() != Identity.Origin.OWNER || object.owner().equals(identity.role());
            if (trusted
                    && (holds(object.parent()) || lasting.byId(object.parent()).isPresent())) {
                seen = seen.with(object);
            }
        }
        return seen;
    }
}
