package dev.firn.planner.catalog;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A named object. Names point to ids, and everything else points to ids too, so a rename moves nothing.
 *
 * @param id letters and digits only, and never reused: it names the object's actor and its folder
 * @param parent the id of the schema or database that holds it, or {@link Catalog#ACCOUNT}
 * @param createdOn microseconds since the epoch, as every stored instant is
 */
public record CatalogObject(
        String id,
        String parent,
        String name,
        long createdOn,
        String owner,
        @Nullable String comment,
        Definition definition) {

    public static String newId() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    public ObjectKind kind() {
        return definition.kind();
    }

    public CatalogObject with(Definition changed) {
        return new CatalogObject(id, parent, name, createdOn, owner, comment, changed);
    }

    public CatalogObject withComment(@Nullable String changed) {
        return new CatalogObject(id, parent, name, createdOn, owner, changed, definition);
    }

    public CatalogObject named(String newParent, String newName) {
        return new CatalogObject(id, newParent, newName, createdOn, owner, comment, definition);
    }
}
