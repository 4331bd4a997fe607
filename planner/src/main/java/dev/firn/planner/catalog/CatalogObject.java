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
        List<Grant> grants) {

    /** An object that is its owner's alone. */
    public CatalogObject(
            String id,
            String parent,
            String name,
            long createdOn,
            String owner,
            @Nullable String comment,
            Definition definition) {
        this(id, parent, name, createdOn, owner, comment, definition, List.of());
    }

    public static String newId() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    public ObjectKind kind() {
        return definition.kind();
    }

    public CatalogObject with(Definition changed) {
        return new CatalogObject(id, parent, name, createdOn, owner, comment, changed, grants);
    }

    public CatalogObject withComment(@Nullable String changed) {
        return new CatalogObject(id, parent, name, createdOn, owner, changed, definition, grants);
    }

    public CatalogObject named(String newParent, String newName) {
        return new CatalogObject(id, newParent, newName, createdOn, owner, comment, definition, grants);
    }

    public CatalogObject ownedBy(String role) {
        return new CatalogObject(id, parent, name, createdOn, role, comment, definition, grants);
    }

    /** Under another role, which must itself resume a task before that runs with its rights. */
    public CatalogObject handedTo(String role) {
        return definition instanceof TaskDefinition task && !role.equals(owner)
                ? ownedBy(role).with(task.suspended(task.state().since(), "GRANT_OWNERSHIP"))
                : ownedBy(role);
    }

    public CatalogObject withGrants(List<Grant> changed) {
        return new CatalogObject(id, parent, name, createdOn, owner, comment, definition, List.copyOf(changed));
    }
}
