package dev.firn.runtime.statement.access;

import dev.firn.planner.syntax.Access;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.session.Handlers;
import dev.firn.runtime.statement.ddl.Kinds;

/** Adds the kinds and statements of access control, and the gate before all statements. */
public final class AccessControl {
    private AccessControl() {}

    public static void register(Handlers handlers, Kinds kinds) {
        handlers.guard(new Authorizer());
        kinds.add(new AccountKind());
        kinds.add(new ShareKind());
        kinds.add(new UserKind());
        kinds.add(new RoleKind());
        handlers.statement(Statement.UseRole.class, RoleKind::use);
        handlers.statement(Access.UseSecondaryRoles.class, RoleKind::useSecondary);
        handlers.statement(Access.Membership.class, Memberships::change);
        handlers.statement(Access.GrantPrivileges.class, GrantStatements::grant);
        handlers.statement(Access.RevokePrivileges.class, GrantStatements::revoke);
        GrantListings.register(handlers);
    }
}
