package dev.firn.runtime.statement.load;

import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.session.OperationContext;
import java.util.ArrayList;
import java.util.List;

/** PURGE. The rows are committed by now, so nothing here fails the statement: a notice names the files that are left. */
final class Purge {
    /** After this many failures in a row the stage counts as unreachable, since each attempt can take minutes. */
    private static final int MOST_FAILURES = 3;

    private static final int MOST_NAMED = 10;

    private Purge() {}

    static void run(OperationContext context, List<StagedFile> files) {
        List<String> left = new ArrayList<>();
        String reason = "";
        int failures = 0;
        for (StagedFile file : files) {
            if (failures == MOST_FAILURES) {
                left.add(file.shown());
                continue;
            }
            try {

                if (file.unchanged()) {
                    file.delete();
                } else {
                    context.notice("PURGE kept the files that have changed since they were loaded.");
                }
                failures = 0;
            } catch (SqlException e) {
                left.add(file.shown());
                reason = e.getMessage();
                failures++;
            }
        }
        if (!left.isEmpty()) {
            context.notice("The rows are loaded, but PURGE left " + left.size() + " of " + files.size() + " files: "
                    + String.join(", ", left.subList(0, Math.min(left.size(), MOST_NAMED)))
                    + (left.size() > MOST_NAMED ? " and others. " : ". ") + reason + " Delete them with REMOVE.");
        }
    }
}
