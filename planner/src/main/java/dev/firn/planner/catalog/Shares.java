package dev.firn.planner.catalog;

import java.util.Comparator;
import java.util.Optional;

/**
 * How one account reads another's objects. A share is granted USAGE on one database, and the consumer has an imported
 * database that names the share. Nothing is copied: names inside the imported one lead to the provider's objects.
 */
public final class Shares {
    private Shares() {}

    public static boolean isImported(CatalogObject object) {
        return object.storageOptions().has(OptionKey.SHARE);
    }

    /** The share of an imported database, for as long as it is offered to that database's account. */
    public static Optional<CatalogObject> behind(Catalog catalog, CatalogObject imported) {
        return imported.storageOptions()
                .get(OptionKey.SHARE)
                .flatMap(catalog::byId)
                .filter(share -> isOffered(share, imported.parent()));
    }

    public static boolean isOffered(CatalogObject share, String account) {
        return share.definition() instanceof Definition.Share offer
                && offer.accounts().contains(account);
    }

    /** The provider's database that the share opens. */
    public static Optional<CatalogObject> database(Catalog catalog, CatalogObject share) {
        return catalog.held(share.parent()).stream()
                .filter(object -> object.grants().stream().anyMatch(grant -> grant.gives(Privilege.USAGE, share.id())))
                .findFirst();
    }

    /** The account's imported database through which it reaches another account's database, or an object in one. */
    public static Optional<CatalogObject> importOf(Catalog catalog, String account, CatalogObject foreign) {
        if (foreign.kind() != ObjectKind.DATABASE) {
            return catalog.byId(foreign.parent()).flatMap(parent -> importOf(catalog, account, parent));
        }
        return catalog.held(account).stream()
                .filter(imported -> behind(catalog, imported)
                        .filter(share ->
                                foreign.grants().stream().anyMatch(grant -> grant.gives(Privilege.USAGE, share.id())))
                        .isPresent())
                .min(Comparator.comparingLong(CatalogObject::createdOn));
    }
}
