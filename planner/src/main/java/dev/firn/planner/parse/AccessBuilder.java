package dev.firn.planner.parse;

import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.grammar.SnowflakeParser.GrantPrivilegesContext;
import dev.firn.planner.grammar.SnowflakeParser.GranteeContext;
import dev.firn.planner.grammar.SnowflakeParser.MembershipContext;
import dev.firn.planner.grammar.SnowflakeParser.PrivilegesContext;
import dev.firn.planner.grammar.SnowflakeParser.RevokePrivilegesContext;
import dev.firn.planner.grammar.SnowflakeParser.SecurableContext;
import dev.firn.planner.grammar.SnowflakeParser.ShowFutureGrantsContext;
import dev.firn.planner.grammar.SnowflakeParser.ShowGrantsContext;
import dev.firn.planner.grammar.SnowflakeParser.UseSecondaryRolesContext;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Access;
import dev.firn.planner.syntax.Name;
import java.util.List;

/** Builds GRANT, REVOKE and their listings. */
final class AccessBuilder extends TreeBuilder<Access> {

    AccessBuilder(Tokens tokens) {
        super(tokens);
    }

    @Override
    public Access visitMembership(MembershipContext c) {
        return new Access.Membership(
                Tokens.keyword(c.start).equals("GRANT"), Lists.map(c.name(), words::name), grantee(c.grantee()));
    }

    @Override
    public Access visitGrantPrivileges(GrantPrivilegesContext c) {
        return new Access.GrantPrivileges(
                privileges(c.privileges()),
                securable(c.securable()),
                grantee(c.grantee()),
                c.passable != null,
                c.current == null
                        ? Access.CurrentGrants.UNSAID
                        : Access.CurrentGrants.valueOf(Tokens.keyword(c.current)),
                tokens.position(c.securable()));
    }

    @Override
    public Access visitRevokePrivileges(RevokePrivilegesContext c) {
        return new Access.RevokePrivileges(
                privileges(c.privileges()),
                securable(c.securable()),
                grantee(c.grantee()),
                c.passable != null,
                c.cascade != null,
                tokens.position(c.securable()));
    }

    @Override
    public Access visitShowGrants(ShowGrantsContext c) {
        if (c.securable() != null) {
            return new Access.ShowGrantsOn(securable(c.securable()), tokens.position(c.securable()));
        }
        return c.of != null
                ? new Access.ShowGrantsOf(grantee(c.grantee()))
                : new Access.ShowGrantsTo(false, c.grantee() == null ? null : grantee(c.grantee()));
    }

    @Override
    public Access visitShowFutureGrants(ShowFutureGrantsContext c) {
        return c.grantee() != null
                ? new Access.ShowGrantsTo(true, grantee(c.grantee()))
                : new Access.ShowFutureGrantsIn(ObjectKind.valueOf(Tokens.keyword(c.within)), words.name(c.name()));
    }

    @Override
    public Access visitUseSecondaryRoles(UseSecondaryRolesContext c) {
        String which = Tokens.keyword(c.stop);
        if (c.identifier().size() > 1 || !List.of("ALL", "NONE").contains(which)) {
            throw tokens.unsupported(c, "A list of secondary roles is not supported by Firn. Use ALL or NONE.");
        }
        return new Access.UseSecondaryRoles(which.equals("ALL"));
    }

    private List<Name> privileges(PrivilegesContext c) {
        return Lists.map(c.privilege(), privilege -> Name.of(tokens.keywords(privilege), tokens.position(privilege)));
    }

    private Access.Securable securable(SecurableContext c) {
        if (c.name() == null) {
            return new Access.OnAccount();
        }
        String kind = Lists.join(" ", c.grantWord(), tokens::keywords);
        return c.each == null
                ? new Access.OnObject(kind, words.name(c.name()))
                : new Access.OnEach(
                        Tokens.keyword(c.each).equals("FUTURE"),
                        kind,
                        ObjectKind.valueOf(Tokens.keyword(c.within)),
                        words.name(c.name()));
    }

    private Access.Grantee grantee(GranteeContext c) {
        return new Access.Grantee(
                c.what == null ? ObjectKind.ROLE : ObjectKind.valueOf(Tokens.keyword(c.what)), words.name(c.name()));
    }
}
