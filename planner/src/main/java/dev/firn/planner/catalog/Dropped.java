package dev.firn.planner.catalog;

/**
 * An object that UNDROP can bring back. No name and no id leads to it, but its rows and events are kept.
 *
 * @param with the id of the object that the DROP named: this one, or the schema or database that held it
 * @param until when its retention period ends
 */
public record Dropped(CatalogObject object, String account, String with, long at, long until) {
    public boolean wasNamed() {
        return with.equals(object.id());
    }

    public Dropped as(CatalogObject changed) {
        return new Dropped(changed, account, with, at, until);
    }
}
