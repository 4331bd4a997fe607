package dev.firn.runtime.session;

import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What a server or a task knows of a statement before it runs.
 *
 * @param queryId which the client may already have been told
 * @param uploads the folder of the files that the client sent for a PUT
 * @param cancelAll stops the work of the same user's session with this id, and says whether there is one
 * @param onStart is given the progress of the statement as it starts, to watch and to cancel
 */
public record Submission(
        String queryId, Claim claim, @Nullable Path uploads, LongPredicate cancelAll, Consumer<Progress> onStart) {
    public static Submission under(String queryId) {
        return new Submission(queryId, Claim.NONE, null, session -> false, started -> {});
    }

    /** For a statement of this process's own. */
    public static Submission local() {
        return under(UUID.randomUUID().toString());
    }
}
