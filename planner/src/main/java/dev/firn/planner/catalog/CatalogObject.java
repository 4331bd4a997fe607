package dev.firn.planner.catalog;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A named object. Names point to ids, and everything else points to ids too, so a rename moves nothing.
 *
 * @param id letters and digits only, and never reused: it names the object's actor and its folder
 * @param parent the id of the schema, database or account that holds it, or {@link Catalog#DEPLOYMENT}
 * @param createdOn microseconds since the epoch, as every stored instant is
 * @param owner the name of a role of its account
 */
public record CatalogObject(
        String id,
        String parent,
        String name,
        long createdOn,
        String owner,
        @Nullable String comment,
        Definition definition,
        List<Grant> grants,
        Provenance provenance) {

    /** An object that is its owner's alone. */
    public CatalogObject(
            String id,
            String parent,
            String name,
            long createdOn,
            String owner,
            @Nullable String comment,
            Definition definition) {
        this(id, parent, name, createdOn, owner, comment, definition, List.of(), Provenance.NONE);
    }

    public static String newId() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    public ObjectKind kind() {
        return definition.kind();
    }

    /** The options of a database, a schema or a table of either kind, which tables inherit from above. */
    public StoredOptions storageOptions() {
        if (definition instanceof Definition.Database database) {
            return database.options();
        } else if (definition instanceof Definition.Schema schema) {
            return schema.options();
        }
        return definition instanceof Definition.Stored table ? table.options() : StoredOptions.NONE;
    }

    public boolean isTransient() {
        return storageOptions().has(OptionKey.TRANSIENT);
    }

    public CatalogObject with(Definition changed) {
        return new CatalogObject(id, parent, name, createdOn, owner, comment, changed, grants, provenance);
    }

    public CatalogObject withComment(@Nullable String changed) {
        return new CatalogObject(id, parent, name, createdOn, owner, changed, definition, grants, provenance);
    }

    public CatalogObject named(String newParent, String newName) {
        return new CatalogObject(id, newParent, newName, createdOn, owner, comment, definition, grants, provenance);
    }

    public CatalogObject ownedBy(String role) {
        return new CatalogObject(id, parent, name, createdOn, role, comment, definition, grants, provenance);
    }

    public CatalogObject with(Provenance changed) {
        return new CatalogObject(id, parent, name, createdOn, owner, comment, definition, grants, changed);
    }

    public CatalogObject withGrants(List<Grant> changed) {
        return new CatalogObject(
                id, parent, name, createdOn, owner, comment, definition, List.copyOf(changed), provenance);
    }
}
