package dev.firn.planner.catalog;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known of who chose an object's stored text. Versions are the catalog's, and are 0 for what store format 1 held.
 *
 * @param chosenAt the version at which the owner last wrote or approved the text
 * @param revisedAt the version at which a procedure last got its text or its name, unless an administrator gave them
 * @param awaitsApproval whether the text came from another role, and must not run with the present owner's rights yet
 * @param formerOwner the id of the role that owned the object before this one
 * @param reserved what each name in the text last stood for, while it stands for nothing
 */
public record Provenance(
        long chosenAt,
        long revisedAt,
        boolean awaitsApproval,
        @Nullable String formerOwner,
        Map<String, Referent> reserved) {
    public static final Provenance NONE = new Provenance(0, 0, false, null, Map.of());

    /** The id of the object that a name stands for, and those of the roles that own it. */
    public record Referent(String id, Set<String> owners) {}

    /** Once the owner has written or approved the text, under the names' meanings of that version. */
    public Provenance chosen(long version) {
        return new Provenance(version, revisedAt, false, formerOwner, Map.of());
    }

    public Provenance revised(long version) {
        return new Provenance(chosenAt, version, awaitsApproval, formerOwner, reserved);
    }

    public Provenance awaitingApproval(boolean awaits) {
        return new Provenance(chosenAt, revisedAt, awaits, formerOwner, reserved);
    }

    public Provenance takenFrom(@Nullable String role) {
        return new Provenance(chosenAt, revisedAt, awaitsApproval, role, reserved);
    }

    public Provenance reserving(Map<String, Referent> names) {
        return new Provenance(chosenAt, revisedAt, awaitsApproval, formerOwner, Map.copyOf(names));
    }
}
