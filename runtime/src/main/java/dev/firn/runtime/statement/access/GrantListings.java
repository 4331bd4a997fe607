package dev.firn.runtime.statement.access;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.Grant;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Access;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.StatementRunner;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** SHOW GRANTS. A role sees the grants on the objects that it sees. */
final class GrantListings {
    private GrantListings() {}

    /** A grant with the object that carries it. */
    private record Entry(CatalogObject object, Grant grant) {}

    static void register(StatementRunner statements) {
        statements.handle(Access.ShowGrantsOn.class, GrantListings::on);
        statements.handle(Access.ShowGrantsTo.class, GrantListings::to);
        statements.handle(Access.ShowGrantsOf.class, GrantListings::of);
        statements.handle(
                Access.ShowFutureGrantsIn.class,
                (context, show) ->
                        future(context, entries(context, context.names().require(show.kind(), show.container()))));
    }

    private static Rows on(OperationContext context, Access.ShowGrantsOn show) {
        if (show.on() instanceof Access.OnEach) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "SHOW GRANTS ON takes one object. For those to come, run SHOW FUTURE GRANTS IN SCHEMA.",
                    show.position());
        }
        return present(context, entries(context, Securables.target(context, show.on())));
    }

    private static Rows to(OperationContext context, Access.ShowGrantsTo show) {
        Catalog catalog = context.view().lasting();
        Optional<CatalogObject> grantee = show.grantee() == null
                ? context.session().identity().userIn(catalog)
                : Optional.of(context.names()
                        .require(show.grantee().kind(), show.grantee().name()));
        Stream<Entry> entries = catalog.objects().stream()
                .flatMap(object -> entries(context, object))
                .filter(entry -> grantee.map(CatalogObject::id)
                        .equals(Optional.of(entry.grant().grantee())))
                .sorted(Comparator.comparing(
                                (Entry entry) -> entry.object().kind().name())
                        .thenComparing(entry -> name(context, entry))
                        .thenComparing(entry -> entry.grant().privilege().name()));
        if (show.future()) {
            return future(context, entries);
        }
        return grantee.filter(found -> found.kind() != ObjectKind.USER).isPresent()
                ? present(context, entries)
                : members(context, entries);
    }

    private static Rows of(OperationContext context, Access.ShowGrantsOf show) {
        CatalogObject granted =
                context.names().require(show.granted().kind(), show.granted().name());
        if (granted.definition() instanceof Definition.Share share) {
            return new Columns<CatalogObject>()
                    .time("created_on", account -> granted.createdOn())
                    .text("share", account -> granted.name())
                    .text("granted_to", account -> "ACCOUNT")
                    .text("grantee_name", CatalogObject::name)
                    .rows(share.accounts().stream()
                            .flatMap(id -> context.catalog().byId(id).stream())
                            .toList());
        }
        return members(
                context,
                entries(context, granted)
                        .filter(entry -> entry.grant().privilege().equals(Privilege.USAGE)));
    }

    /** The object's grants, with ownership first. Those on another account's objects are not shown. */
    private static Stream<Entry> entries(OperationContext context, CatalogObject object) {
        Catalog catalog = context.catalog();
        boolean part = catalog.byId(object.parent())
                .filter(parent -> parent.kind() != object.kind().holder())
                .isPresent();
        if (part || catalog.rights().isForeign(object)) {
            return Stream.empty();
        }
        Stream<Grant> ownership = catalog.find(Catalog.ACCOUNT, ObjectKind.ROLE, object.owner()).stream()
                .map(owner -> new Grant(Privilege.OWNERSHIP, owner.id(), true, null, null, object.createdOn()));
        return Stream.concat(ownership, object.grants().stream())
                .filter(grant -> catalog.byId(grant.grantee()).isPresent())
                .map(grant -> new Entry(object, grant));
    }

    private static Rows present(OperationContext context, Stream<Entry> entries) {
        return new Columns<Entry>()
                .time("created_on", entry -> entry.grant().createdOn())
                .text("privilege", entry -> entry.grant().privilege())
                .text("granted_on", entry -> entry.object().kind())
                .text("name", entry -> name(context, entry))
                .text("granted_to", entry -> grantee(context, entry).kind())
                .text("grantee_name", entry -> grantee(context, entry).name())
                .text("grant_option", entry -> entry.grant().grantable())
                .text("granted_by", entry -> grantor(context, entry))
                .rows(entries.filter(entry -> entry.grant().future() == null && showsGrantee(context, entry))
                        .toList());
    }

    private static Rows future(OperationContext context, Stream<Entry> entries) {
        return new Columns<Entry>()
                .time("created_on", entry -> entry.grant().createdOn())
                .text("privilege", entry -> entry.grant().privilege())
                .text("grant_on", entry -> entry.grant().future())
                .text(
                        "name",
                        entry -> name(context, entry) + ".<" + entry.grant().future() + ">")
                .text("grant_to", entry -> ObjectKind.ROLE)
                .text("grantee_name", entry -> grantee(context, entry).name())
                .text("grant_option", entry -> entry.grant().grantable())
                .rows(entries.filter(entry -> entry.grant().future() != null).toList());
    }

    private static Rows members(OperationContext context, Stream<Entry> entries) {
        return new Columns<Entry>()
                .time("created_on", entry -> entry.grant().createdOn())
                .text("role", entry -> entry.object().name())
                .text("granted_to", entry -> grantee(context, entry).kind())
                .text("grantee_name", entry -> grantee(context, entry).name())
                .text("granted_by", entry -> grantor(context, entry))
                .rows(entries.filter(entry -> showsGrantee(context, entry)).toList());
    }

    /** A grant to a user or a share is shown only to roles that see the grantee, or could have made the grant. */
    private static boolean showsGrantee(OperationContext context, Entry entry) {
        return context.catalog().rights().sees(grantee(context, entry))
                || Securables.hasAuthority(context.catalog(), entry.object());
    }

    private static String name(OperationContext context, Entry entry) {
        return context.names().qualified(entry.object());
    }

    private static CatalogObject grantee(OperationContext context, Entry entry) {
        return context.catalog().byId(entry.grant().grantee()).orElseThrow();
    }

    private static String grantor(OperationContext context, Entry entry) {
        return Optional.ofNullable(entry.grant().grantor())
                .flatMap(context.catalog()::byId)
                .map(CatalogObject::name)
                .orElse(entry.object().owner());
    }
}
