package dev.firn.runtime.session;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Privilege;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** Runs a procedure as its owner, on its caller's warehouse, and apart from the rest of the caller's session. */
public final class OwnersRights {
    private OwnersRights() {}

    public static <T> T run(Context context, CatalogObject procedure, Supplier<T> body) {
        Session session = context.session();
        Identity caller = session.identity();
        Optional<CatalogObject> warehouse = context.view()
                .currentWarehouse()
                .filter(found ->
                        session.lends(found) || context.catalog().rights().allows(Privilege.USAGE, found));
        Identity owner = Identity.ownerOf(context.catalog(), procedure)
                .calledBy(Objects.requireNonNullElse(caller.caller(), context.user()));
        return context.view().actingAs(owner, () -> session.apart(context.catalog(), procedure, warehouse, body));
    }
}
