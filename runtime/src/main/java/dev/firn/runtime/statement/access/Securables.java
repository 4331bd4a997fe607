package dev.firn.runtime.statement.access;

import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.Rights;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Access;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.session.OperationContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what a GRANT, a REVOKE or a SHOW GRANTS names. */
final class Securables {
    private Securables() {}

    /** A role, or else one of the other kind. Whoever may grant can name a user without having a privilege on it. */
    static CatalogObject grantee(OperationContext context, Access.Grantee grantee, ObjectKind otherKind) {
        Name name = grantee.name();
        if (grantee.kind() != ObjectKind.ROLE && grantee.kind() != otherKind) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    "This cannot be granted to a " + grantee.kind().keyword() + ". Grant it to a role.",
                    name.position());
        }
        return context.view()
                .unguarded()
                .find(Catalog.ACCOUNT, ObjectKind.USER, name.last())
                .filter(user ->
                        grantee.kind() == ObjectKind.USER && name.qualifier().isEmpty())
                .orElseGet(() -> context.names().require(grantee.kind(), name));
    }

    /** The object that stores the grants. For FUTURE and ALL, it is the schema or database. */
    static CatalogObject target(OperationContext context, Access.Securable on) {
        if (on instanceof Access.OnEach each) {
            return context.names().require(each.containerKind(), each.container());
        } else if (!(on instanceof Access.OnObject object) || isUsageDatabase(context, on)) {
            return context.catalog().byId(context.catalog().account()).orElseThrow();
        } else {
            return named(context, object);
        }
    }

    /** The database SNOWFLAKE is in no catalog, so the account carries the privilege to read its views. */
    static boolean isUsageDatabase(OperationContext context, Access.Securable on) {
        return on instanceof Access.OnObject object
                && object.kind().equals("DATABASE")
                && object.name().parts().equals(List.of("SNOWFLAKE"))
                && context.names().find(ObjectKind.DATABASE, object.name()).isEmpty();
    }

    /** As in Snowflake, TABLE and VIEW stand for each other, and neither for a dynamic table. */
    private static CatalogObject named(OperationContext context, Access.OnObject on) {
        ObjectKind kind = ObjectKind.ofPlural((on.kind().isEmpty() ? "TABLE" : on.kind()) + "S")
                .orElseThrow(() -> unknownKind(on.kind(), on.name().position()));
        CatalogObject object = context.names().requireAny(kind, on.name());
        if (context.session().temporaries().holds(object.id())) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    on.name() + " is temporary: no other session sees it, so it has no grants.",
                    on.name().position());
        }
        boolean interchangeable =
                (kind == ObjectKind.TABLE || kind == ObjectKind.VIEW) && object.kind() != ObjectKind.DYNAMIC_TABLE;
        return on.kind().isEmpty() || interchangeable ? object : context.names().require(kind, on.name());
    }

    static SqlException unknownKind(String words, Position position) {
        return new SqlException(ErrorCode.UNSUPPORTED, "Grants on " + words + " are not supported by Firn.", position);
    }

    /** The objects of exactly this kind that a database or a schema holds, as far as the catalog shows them. */
    static List<CatalogObject> within(Catalog catalog, CatalogObject container, ObjectKind kind) {
        return catalog.children(container.id()).stream()
                .flatMap(child -> child.kind() == kind
                        ? Stream.of(child)
                        : child.kind() == ObjectKind.SCHEMA ? within(catalog, child, kind).stream() : Stream.empty())
                .toList();
    }

    /** Whether the catalog's viewer may grant anything on the object. */
    static boolean hasAuthority(Catalog seen, CatalogObject object) {
        Rights rights = seen.rights();
        return rights.allows(Privilege.OWNERSHIP, manager(seen, object).orElse(object))
                || (rights.allows(Privilege.MANAGE_GRANTS) && !rights.isForeign(object));
    }

    static void checkAuthority(Catalog seen, CatalogObject object, Position position) {
        if (!hasAuthority(seen, object)) {
            Names.check(seen, Privilege.OWNERSHIP, manager(seen, object).orElse(object), position);
        }
    }

    /** The schema around the object, if that has managed access. */
    static Optional<CatalogObject> manager(Catalog catalog, CatalogObject object) {
        return catalog.byId(object.parent()).filter(Securables::managesAccess);
    }

    static boolean managesAccess(CatalogObject object) {
        return object.definition() instanceof Definition.Schema schema && schema.managesAccess();
    }
}
