package dev.firn.runtime.statement.access;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.Roles;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Access;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Identity;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.CatalogEdits;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.ShowValues;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Roles, and the choice between them. */
final class RoleKind implements KindHandler {
    @Override
    public ObjectKind kind() {
        return ObjectKind.ROLE;
    }

    static Rows use(Context context, Statement.UseRole use) {
        Identity identity = ownIdentity(context);
        String role = context.names().require(ObjectKind.ROLE, use.name()).name();
        if (!identity.availableRoles(context.catalog()).containsKey(role)) {
            throw notGranted(role, use.name().position());
        }
        context.view().assume(identity.withRole(role));
        return Rows.done();
    }

    static Rows useSecondary(Context context, Access.UseSecondaryRoles use) {
        context.view().assume(ownIdentity(context).withSecondaryRoles(use.all()));
        return Rows.done();
    }

    private static Identity ownIdentity(Context context) {
        if (context.session().identity().origin() == Identity.Origin.OWNER) {
            throw new SqlException(
                    ErrorCode.INSUFFICIENT_PRIVILEGES, "What runs with its owner's rights cannot change its roles.");
        }
        return context.session().identity();
    }

    static SqlException notGranted(String role, @Nullable Position position) {
        return new SqlException(
                ErrorCode.INSUFFICIENT_PRIVILEGES,
                "Role '" + Name.spell(role) + "' is not granted to this user. Its owner can run GRANT ROLE "
                        + Name.spell(role) + " TO USER.",
                position);
    }

    @Override
    public Definition define(Context context, Creation creation) {
        if (creation.statement().mode() == Create.Mode.OR_REPLACE) {
            refuseCurrent(context, creation.statement().name());
        }
        return new Definition.Role();
    }

    @Override
    public void drop(Context context, CatalogObject role, Statement.Drop statement) {
        refuseCurrent(context, statement.name());
        CatalogEdits.remove(context, role);
    }

    /** The current role is the heir of a dropped one. */
    private static void refuseCurrent(Context context, Name role) {
        if (role.last().equals(context.role())) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    role + " is the role in use, and cannot drop itself. Run USE ROLE first.",
                    role.position());
        }
    }

    @Override
    public Rows show(Context context, List<CatalogObject> objects) {
        Catalog catalog = context.catalog();
        Identity identity = context.session().identity();
        Roles roles = new Roles(catalog, catalog.account());
        Set<String> inherited = roles.inheritedBy(List.of(context.role())).keySet();
        Optional<String> standard = identity.userIn(catalog)
                .flatMap(user -> UserKind.details(user).options().get(OptionKey.DEFAULT_ROLE));
        Rows.Builder rows = Rows.builder("""
                created_on:time name is_default is_current is_inherited assigned_to_users:number
                granted_to_roles:number granted_roles:number owner comment""");
        for (CatalogObject role : objects) {
            boolean current = role.name().equals(context.role());
            long users = role.grants().stream()
                    .flatMap(grant -> catalog.byId(grant.grantee()).stream())
                    .filter(member -> member.kind() == ObjectKind.USER)
                    .count();
            rows.add(
                    role.createdOn(),
                    role.name(),
                    ShowValues.yn(standard.equals(Optional.of(role.name()))),
                    ShowValues.yn(current),
                    ShowValues.yn(!current && inherited.contains(role.name())),
                    users,
                    role.grants().size() - users,
                    roles.grantedTo(role.id()).size(),
                    role.owner(),
                    ShowValues.comment(role));
        }
        return rows.build();
    }

    @Override
    public Rows describe(Context context, CatalogObject role, Statement.Describe statement) {
        return show(context, List.of(role));
    }

    @Override
    public String ddl(Context context, CatalogObject role, String name) {
        return "create or replace role " + name + DdlText.comment(role) + ";";
    }
}
