package dev.firn.runtime.statement.access;

import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.Shares;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.node.AccountDefaults;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.Alterations;
import dev.firn.runtime.statement.ddl.CatalogEdits;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.ShowValues;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shares, as their provider defines them and as their consumers find them. */
final class ShareKind implements KindHandler {

    @Override
    public Definition define(OperationContext context, Creation creation) {
        return new Definition.Share(List.of());
    }

    @Override
    public Rows alter(OperationContext context, CatalogObject object, Alter statement) {
        if (!(statement.action() instanceof Alter.ShareWith change)) {
            throw Alterations.notApplicable(statement);
        }
        Names.check(context.catalog(), Privilege.create(ObjectKind.SHARE), statement.position());
        List<String> named = Lists.map(
                change.accounts(), name -> AccountKind.named(context, name).id());
        if (named.contains(object.parent())) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "A share is for other accounts. Within this one, grant to a role.",
                    statement.position());
        }
        CatalogEdits.update(context, object, current -> {
            List<String> offered = ((Definition.Share) current.definition()).accounts();
            return current.with(new Definition.Share(
                    switch (change.verb()) {
                        case ADD -> Lists.union(offered, named);
                        case REMOVE -> Lists.minus(offered, named);
                        case SET -> Lists.union(List.of(), named);
                    }));
        });
        return Rows.done();
    }

    @Override
    public List<CatalogObject> fromElsewhere(OperationContext context) {
        Catalog catalog = context.catalog();
        return catalog.rights().allows(Privilege.IMPORT_SHARE)
                ? Lists.filter(
                        context.view().unguarded().objects(), share -> Shares.isOffered(share, catalog.account()))
                : List.of();
    }

    @Override
    public Rows show(OperationContext context, List<CatalogObject> shares) {
        Catalog catalog = context.catalog();
        Predicate<CatalogObject> inbound = catalog.rights()::isForeign;
        return new Columns<CatalogObject>()
                .time("created_on", CatalogObject::createdOn)
                .text("kind", share -> inbound.test(share) ? "INBOUND" : "OUTBOUND")
                .text(
                        "owner_account",
                        share -> account(catalog, share.parent()).findFirst().orElseThrow())
                .text("name", CatalogObject::name)
                .text(
                        "database_name",
                        share -> database(catalog, share)
                                .map(CatalogObject::name)
                                .orElse(""))
                .text("to", share -> inbound.test(share) ? "" : consumers(catalog, share))
                .text("owner", share -> inbound.test(share) ? "" : share.owner())
                .text("comment", ShowValues::comment)
                .rows(shares);
    }

    /** The consumer sees the database that it imported, and the provider the one that it shares. */
    private static Optional<CatalogObject> database(Catalog catalog, CatalogObject share) {
        return catalog.rights().isForeign(share)
                ? catalog.children(Catalog.ACCOUNT).stream()
                        .filter(imported -> Shares.behind(catalog, imported).equals(Optional.of(share)))
                        .findFirst()
                : Shares.database(catalog, share).filter(catalog.rights()::sees);
    }

    private static String consumers(Catalog catalog, CatalogObject share) {
        return ((Definition.Share) share.definition())
                .accounts().stream().flatMap(id -> account(catalog, id)).collect(Collectors.joining(", "));
    }

    private static Stream<String> account(Catalog catalog, String id) {
        return catalog.byId(id).map(account -> AccountDefaults.NAME + "." + account.name()).stream();
    }

    @Override
    public Rows describe(OperationContext context, CatalogObject share, Statement.Describe statement) {
        record Shared(CatalogObject object, long since) {}
        return new Columns<Shared>()
                .text("kind", shared -> shared.object().kind())
                .text("name", shared -> context.names().qualified(shared.object()))
                .time("shared_on", Shared::since)
                .rows(context.view().lasting().objects().stream()
                        .sorted(Comparator.comparing(context.names()::qualified))
                        .flatMap(object -> object.grants().stream()
                                .filter(grant -> grant.grantee().equals(share.id()))
                                .map(grant -> new Shared(object, grant.createdOn())))
                        .toList());
    }

    @Override
    public String ddl(OperationContext context, CatalogObject share, String name) {
        return "create or replace share " + name + DdlText.comment(share) + ";";
    }
}
