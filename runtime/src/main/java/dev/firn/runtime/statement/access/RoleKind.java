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
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.Identity;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.CatalogEdits;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.ShowValues;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Roles, with USE ROLE and USE SECONDARY ROLES. */
final class RoleKind implements KindHandler {

    static Rows use(OperationContext context, Statement.UseRole use) {
        Identity identity = ownIdentity(context);
        String role = context.names().require(ObjectKind.ROLE, use.name()).name();
        if (!identity.availableRoles(context.catalog()).containsKey(role)) {
            throw notGranted(role, use.name().position());
        }
        context.view().assume(identity.withRole(role));
        return Rows.done();
    }

    static Rows useSecondary(OperationContext context, Access.UseSecondaryRoles use) {
        context.view().assume(ownIdentity(context).withSecondaryRoles(use.all()));
        return Rows.done();
    }

    private static Identity ownIdentity(OperationContext context) {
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
    public Definition define(OperationContext context, Creation creation) {
        if (creation.statement().mode() == Create.Mode.OR_REPLACE) {
            refuseCurrent(context, creation.statement().name());
        }
        return new Definition.Role();
    }

    @Override
    public void drop(OperationContext context, CatalogObject role, Statement.Drop statement) {
        refuseCurrent(context, statement.name());
        CatalogEdits.remove(context, role);
    }

    /** The current role inherits a dropped role's objects, so it cannot be dropped itself. */
    private static void refuseCurrent(OperationContext context, Name role) {
        if (role.last().equals(context.role())) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    role + " is the role in use, and cannot drop itself. Run USE ROLE first.",
                    role.position());
        }
    }

    @Override
    public Rows show(OperationContext context, List<CatalogObject> objects) {
        Catalog catalog = context.catalog();
        Identity identity = context.session().identity();
        Roles roles = new Roles(catalog, catalog.account());
        Set<String> inherited = roles.inheritedBy(List.of(context.role())).keySet();
        Optional<String> standard =
                identity.userIn(catalog).flatMap(user -> UserKind.option(user, OptionKey.DEFAULT_ROLE));
        Predicate<CatalogObject> current = role -> role.name().equals(context.role());
        ToLongFunction<CatalogObject> users = role -> role.grants().stream()
                .flatMap(grant -> catalog.byId(grant.grantee()).stream())
                .filter(member -> member.kind() == ObjectKind.USER)
                .count();
        return new Columns<CatalogObject>()
                .time("created_on", CatalogObject::createdOn)
                .text("name", CatalogObject::name)
                .text("is_default", role -> ShowValues.yn(standard.equals(Optional.of(role.name()))))
                .text("is_current", role -> ShowValues.yn(current.test(role)))
                .text("is_inherited", role -> ShowValues.yn(!current.test(role) && inherited.contains(role.name())))
                .integer("assigned_to_users", users::applyAsLong)
                .integer("granted_to_roles", role -> role.grants().size() - users.applyAsLong(role))
                .integer("granted_roles", role -> roles.grantedTo(role.id()).size())
                .text("owner", CatalogObject::owner)
                .text("comment", ShowValues::comment)
                .rows(objects);
    }

    @Override
    public String ddl(OperationContext context, CatalogObject role, String name) {
        return "create or replace role " + name + DdlText.comment(role) + ";";
    }
}
