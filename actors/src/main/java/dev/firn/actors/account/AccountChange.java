package dev.firn.actors.account;

import dev.firn.actors.messaging.Address;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One step of the catalog's log. Applied to an empty account, one step can also stand for all before it.
 *
 * @param version the catalog's version after it
 * @param removed the ids of objects and drafts that go; their actors are doomed
 * @param doomed further actors to doom, in an image
 * @param reaped doomed actors whose events and files are gone
 */
public record AccountChange(
        int format,
        long version,
        List<CatalogObject> put,
        List<Account.Unpublished> drafted,
        List<String> removed,
        List<Address> doomed,
        List<Address> reaped) {
    static final int FORMAT = 1;

    public static AccountChange draft(Account account, Account.Unpublished draft) {
        return new AccountChange(
                FORMAT, account.catalog().version(), List.of(), List.of(draft), List.of(), List.of(), List.of());
    }

    /** Drops those of the drafts that are still drafts, and forgets the reaped. */
    public static AccountChange tidy(Account account, List<String> drafts, List<Address> reaped) {
        return new AccountChange(
                FORMAT,
                account.catalog().version(),
                List.of(),
                List.of(),
                drafts.stream().filter(account.drafts()::containsKey).toList(),
                List.of(),
                reaped);
    }

    /** What turns one catalog into the other, less the objects whose parent the other no longer has. */
    public static AccountChange between(Catalog before, Catalog after) {
        Set<String> touched = after.touchedSince(before);
        List<CatalogObject> put = touched.stream()
                .flatMap(id -> after.byId(id).stream())
                .filter(object -> !before.byId(object.id()).equals(Optional.of(object)))
                .filter(object -> isRooted(after, object))
                .toList();
        List<String> removed = touched.stream()
                .filter(id -> before.byId(id).isPresent())
                .filter(id ->
                        after.byId(id).filter(object -> isRooted(after, object)).isEmpty())
                .toList();
        return new AccountChange(FORMAT, before.version() + 1, put, List.of(), removed, List.of(), List.of());
    }

    static AccountChange imageOf(Account account) {
        return new AccountChange(
                FORMAT,
                account.catalog().version(),
                List.copyOf(account.catalog().objects()),
                List.copyOf(account.drafts().values()),
                List.of(),
                List.copyOf(account.doomed()),
                List.of());
    }

    private static boolean isRooted(Catalog catalog, CatalogObject object) {
        return object.parent().equals(Catalog.DEPLOYMENT)
                || object.parent().equals(Catalog.ACCOUNT)
                || catalog.byId(object.parent())
                        .filter(parent -> isRooted(catalog, parent))
                        .isPresent();
    }

    boolean changesNothing() {
        return put.isEmpty() && drafted.isEmpty() && removed.isEmpty() && doomed.isEmpty() && reaped.isEmpty();
    }
}
