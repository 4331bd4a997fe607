package dev.firn.runtime.session;

import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a server knows of a statement before it runs.
 *
 * @param queryId which the client may already have been told
 * @param retryKey the same whenever, and on whichever node, the client sends this request
 * @param uploads the folder of the files that the client sent for a PUT
 * @param onStart is given the statement as it starts, to watch and to cancel
 */
public record Submission(
        String queryId, String retryKey, @Nullable Path uploads, Consumer<Context> onStart) {}
