package dev.firn.runtime.statement.ddl;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.session.OperationContext;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** The ways in which handlers change the catalog. Each is atomic, and works on temporary objects too. */
public final class CatalogEdits {
    private CatalogEdits() {}

    /** Changes the catalog that holds the object. The function gets the object as it is now, and may run twice. */
    public static void around(
            OperationContext context, CatalogObject object, BiFunction<Catalog, CatalogObject, Catalog> change) {
        context.view()
                .change(
                        context.session().temporaries().holds(object.id()),
                        catalog -> change.apply(catalog, current(catalog, object)));
    }

    /** The object's current state in a catalog that is being changed. */
    public static CatalogObject current(Catalog catalog, CatalogObject object) {
        return catalog.byId(object.id())
                .orElseThrow(() -> new SqlException(
                        ErrorCode.CONFLICT,
                        Name.spell(object.name()) + " was dropped or replaced while the statement ran."));
    }

    public static void update(OperationContext context, CatalogObject object, UnaryOperator<CatalogObject> change) {
        around(context, object, (catalog, current) -> catalog.with(change.apply(current)));
    }

    /** Drops the object with all that it holds. */
    public static void remove(OperationContext context, CatalogObject object) {
        around(context, object, (catalog, current) -> catalog.without(current.id()));
    }

    static SqlException taken(Catalog catalog, CatalogObject holder, Position position) {
        return new SqlException(
                ErrorCode.ALREADY_EXISTS,
                "Object '" + Name.spell(catalog.path(holder)) + "' already exists"
                        + (catalog.rights().sees(holder)
                                ? " as " + holder.kind().keyword() + "."
                                : ", but the current role has no privileges on it."),
                position);
    }
}
