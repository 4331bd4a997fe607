package dev.firn.planner.consent;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Rights;
import dev.firn.planner.catalog.StoredTexts;
import dev.firn.planner.catalog.Viewer;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import java.util.List;
import java.util.function.Predicate;

/**
 * The task and the procedures that are running with one role's rights. They may call another role's caller's-rights
 * procedure only if it has not changed since they were written or approved.
 *
 * @param frames the outermost first; none for a statement that a user sent
 */
public record CallStack(List<CatalogObject> frames) {
    public static final CallStack EMPTY = new CallStack(List.of());

    /** The stack inside a task, or inside a procedure that runs as its owner. */
    public static CallStack of(CatalogObject object) {
        return new CallStack(List.of(object));
    }

    /** The stack inside a procedure that runs as its caller. Throws if it may not be called from here by that name. */
    public CallStack calling(Catalog callers, CatalogObject callee, Name name) {
        Viewer caller = callers.viewer().orElseThrow();
        Rights authors = callers.seenBy(Viewer.of(callers, caller.account(), callee.owner()))
                .rights();
        Predicate<String> couldActAs = role -> !callee.provenance().awaitsApproval() && authors.covers(role);
        if (!caller.roles().keySet().stream().allMatch(couldActAs)) {
            frames.stream()
                    .filter(frame ->
                            !couldActAs.test(frame.owner()) && !frame.id().equals(callee.id()))
                    .forEach(frame -> check(callers, frame, callee, name));
        }
        return new CallStack(Lists.plus(frames, callee));
    }

    private void check(Catalog catalog, CatalogObject frame, CatalogObject callee, Name name) {
        String outerName = Name.spell(catalog.path(frame));
        String reason = null;
        if (frames.stream().noneMatch(any -> WrittenNames.calls(StoredTexts.searchable(any), name.parts()))) {
            reason = outerName + " does not name it. Write CALL " + name + " in its text.";
        } else if (hasChanged(catalog, frame, callee)) {
            reason = "it has changed since " + outerName + " was written. " + StoredTexts.advice(catalog, frame);
        }
        if (reason != null) {
            throw new SqlException(
                    ErrorCode.INSUFFICIENT_PRIVILEGES,
                    Name.spell(catalog.path(callee)) + " runs with its caller's rights, another role wrote it, and "
                            + reason,
                    name.position());
        }
    }

    /** A change by a role that could have rewritten the frame does not count. */
    private static boolean hasChanged(Catalog catalog, CatalogObject frame, CatalogObject callee) {
        return callee.provenance().revisions().entrySet().stream()
                .filter(revision -> revision.getValue() > frame.provenance().chosenAt())
                .anyMatch(revision -> catalog.byId(revision.getKey())
                        .map(role -> catalog.seenBy(Viewer.of(catalog, catalog.account(), role.name())))
                        .filter(revisers -> revisers.rights().covers(frame.owner()))
                        .isEmpty());
    }
}
