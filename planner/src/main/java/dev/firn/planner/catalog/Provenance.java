package dev.firn.planner.catalog;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Who wrote or approved an object's stored SQL. Versions are the catalog's, and are 0 where they are not known.
 *
 * @param chosenAt the version at which the owner last wrote or approved the text
 * @param revisions by role id, the version at which that role last changed a procedure's text, its name or what a name in it
 *     stands for. Administrators are left out
 * @param awaitsApproval whether the text came from another role, and must not run with the present owner's rights yet
 * @param formerOwner the id of the role that owned the object before this one
 * @param reserved for each name in the SQL that now resolves to nothing, the object that it last resolved to
 */
public record Provenance(
        long chosenAt,
        Map<String, Long> revisions,
        boolean awaitsApproval,
        @Nullable String formerOwner,
        Map<String, Referent> reserved) {
    public static final Provenance NONE = new Provenance(0, Map.of(), false, null, Map.of());

    /** The id of the object that a name stands for, and those of the roles that own it. */
    public record Referent(String id, Set<String> owners) {}

    /** After the owner has written or approved the SQL, with the names as they resolve at that version. */
    public Provenance chosen(long version) {
        return new Provenance(version, revisions, false, formerOwner, Map.of());
    }

    public Provenance revised(String role, long version) {
        Map<String, Long> all = new HashMap<>(revisions);
        all.put(role, version);
        return new Provenance(chosenAt, Map.copyOf(all), awaitsApproval, formerOwner, reserved);
    }

    public Provenance awaitingApproval(boolean awaits) {
        return new Provenance(chosenAt, revisions, awaits, formerOwner, reserved);
    }

    public Provenance takenFrom(@Nullable String role) {
        return new Provenance(chosenAt, revisions, awaitsApproval, role, reserved);
    }

    public Provenance reserving(Map<String, Referent> names) {
        return new Provenance(chosenAt, revisions, awaitsApproval, formerOwner, Map.copyOf(names));
    }

    /** With each dropped role in the reservations replaced by the role that inherits its objects. */
    Provenance succeeded(UnaryOperator<String> heir) {
        Map<String, Referent> names = new HashMap<>(reserved);
        names.replaceAll((name, old) ->
                new Referent(old.id(), old.owners().stream().map(heir).collect(Collectors.toUnmodifiableSet())));
        return reserving(names);
    }
}
