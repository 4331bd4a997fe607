package dev.firn.planner.catalog;

/**
 * An object that UNDROP can bring back. No name and no id leads to it, but its rows and events are kept.
 *
 * @param with the id of the object whose drop took it along, which may be its own
 * @param until when it goes for good
 */
public record Dropped(CatalogObject object, String account, String with, long at, long until) {
    public boolean wasNamed() {
        return with.equals(object.id());
    }

    public Dropped as(CatalogObject changed) {
        return new Dropped(changed, account, with, at, until);
    }
}
