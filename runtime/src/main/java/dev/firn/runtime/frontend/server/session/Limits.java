package dev.firn.runtime.frontend.server.session;

import java.time.Duration;

/**
 * What a server's clients may hold, and for how long.
 *
 * @param queuedStatements those that wait behind another of their session, over all sessions
 * @param resultBytes of the results that are kept for collection
 * @param sessionTimeout the silence after which a session ends
 * @param abandonedAfter the silence after which a client loses its transaction, or the statement that it waited for
 * @param resultLife so long after its last use, a delivered result is dropped, and an unread one may be evicted
 */
public record Limits(
        int sessions,
        int queuedStatements,
        long resultBytes,
        long uploadBytes,
        Duration tokenLife,
        Duration sessionTimeout,
        Duration abandonedAfter,
        Duration resultLife) {}
