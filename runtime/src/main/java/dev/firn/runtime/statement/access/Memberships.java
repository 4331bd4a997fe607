package dev.firn.runtime.statement.access;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Grant;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.Roles;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Access;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.CatalogEdits;
import java.util.List;

/** GRANT ROLE and REVOKE ROLE. */
final class Memberships {
    private Memberships() {}

    static Rows change(OperationContext context, Access.Membership statement) {
        context.commit();
        CatalogObject member = Securables.grantee(context, statement.grantee(), ObjectKind.USER);
        context.view().change(false, catalog -> {
            Catalog changed = catalog;
            for (Name name : statement.roles()) {
                CatalogObject role =
                        CatalogEdits.current(catalog, context.names().require(ObjectKind.ROLE, name));
                Securables.checkAuthority(context.session().identity().view(catalog), role, name.position());
                if (!role.name().equals(Roles.PUBLIC)) {
                    changed = changed.with(
                            statement.granted()
                                    ? granted(
                                            changed,
                                            role,
                                            CatalogEdits.current(catalog, member),
                                            name,
                                            context.startedAt())
                                    : revoked(role, member, name));
                }
            }
            return changed;
        });
        return Rows.done();
    }

    private static CatalogObject granted(
            Catalog catalog, CatalogObject role, CatalogObject member, Name name, long now) {
        if (role.grants().stream().anyMatch(grant -> grant.gives(Privilege.USAGE, member.id()))) {
            return role;
        }
        if (!member.name().equals(Roles.PUBLIC)
                && new Roles(catalog, catalog.account())
                        .inheritedBy(List.of(role.name()))
                        .containsValue(member.id())) {
            throw new SqlException(
                    ErrorCode.CYCLE,
                    name + " already has the role " + Name.spell(member.name()) + ", so this grant would make a cycle.",
                    name.position());
        }
        return role.withGrants(Lists.plus(role.grants(), Grant.of(Privilege.USAGE, member, now)));
    }

    private static CatalogObject revoked(CatalogObject role, CatalogObject member, Name name) {
        boolean builtIn = role.grants().stream()
                .anyMatch(grant -> grant.gives(Privilege.USAGE, member.id()) && grant.createdOn() == role.createdOn());
        if (builtIn && Roles.isSystem(role) && Roles.isSystem(member)) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT, "The hierarchy of the system roles cannot be cut.", name.position());
        }
        return role.withGrants(Lists.filter(role.grants(), grant -> !grant.gives(Privilege.USAGE, member.id())));
    }
}
