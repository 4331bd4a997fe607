package dev.firn.runtime.statement.access;

import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.syntax.Access;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.statement.StatementRunner;
import dev.firn.runtime.statement.ddl.Kinds;

/** Adds the kinds and statements of access control. */
public final class AccessControl {
    private AccessControl() {}

    public static void register(StatementRunner statements, Kinds kinds) {

        kinds.add(ObjectKind.ACCOUNT, new AccountKind());
        kinds.add(ObjectKind.SHARE, new ShareKind());
        kinds.add(ObjectKind.USER, new UserKind());
        kinds.add(ObjectKind.ROLE, new RoleKind());
        statements.handle(Statement.UseRole.class, RoleKind::use);
        statements.handle(Access.UseSecondaryRoles.class, RoleKind::useSecondary);
        statements.handle(Access.Membership.class, Memberships::change);
        statements.handle(Access.GrantPrivileges.class, GrantStatements::grant);
        statements.handle(Access.RevokePrivileges.class, GrantStatements::revoke);
        GrantListings.register(statements);
    }
}
