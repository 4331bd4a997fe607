package dev.firn.runtime.statement.database;

import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.Shares;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.runtime.node.AccountDefaults;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.statement.ddl.Creation;
import java.util.List;
import java.util.Optional;

/** CREATE DATABASE ... FROM SHARE. */
final class Imports {
    static final String CLAUSE = "FROM SHARE";

    private Imports() {}

    static Definition define(OperationContext context, Creation creation, Option clause) {
        Catalog whole = context.view().unguarded();
        Name name = ((Option.Word) clause.value()).name();
        Names.check(context.catalog(), Privilege.IMPORT_SHARE, name.position());
        CatalogObject share = whole.objects().stream()
                .filter(object -> Shares.isOffered(object, whole.account()))
                .filter(offered -> List.of(
                                path(whole, offered), path(whole, offered).subList(1, 3))
                        .contains(name.parts()))
                .findFirst()
                .orElseThrow(() -> new SqlException(
                        ErrorCode.NOT_FOUND,
                        "Share '" + name
                                + "' does not exist or not authorized. Name it as account.share, from SHOW SHARES.",
                        name.position()));
        CatalogObject provided = Shares.database(whole, share)
                .orElseThrow(() -> refusal("The provider has not granted a database to " + name + " yet.", name));
        boolean twice = Shares.importOf(whole, whole.account(), provided)
                .filter(other ->
                        !other.name().equals(creation.statement().name().last()))
                .isPresent();
        if (twice) {
            throw refusal(
                    "This account has already imported the database that " + name + " shares. Drop that first.", name);
        }
        if (creation.altered().isPresent()) {
            throw refusal("CREATE OR ALTER cannot turn a database into an imported one. Use OR REPLACE.", name);
        }
        return new Definition.Database(StoredOptions.NONE.with(OptionKey.SHARE, share.id()));
    }

    /** The share that a database was made from, if it was and that is still offered. */
    static Optional<String> origin(Catalog catalog, CatalogObject database) {
        return Shares.behind(catalog, database).map(share -> Name.spell(path(catalog, share)));
    }

    private static List<String> path(Catalog catalog, CatalogObject share) {
        return List.of(
                AccountDefaults.NAME, catalog.byId(share.parent()).orElseThrow().name(), share.name());
    }

    private static SqlException refusal(String message, Name share) {
        return new SqlException(ErrorCode.INVALID_STATEMENT, message, share.position());
    }
}
