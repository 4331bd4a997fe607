package dev.firn.runtime.frontend.server.session;

import dev.firn.runtime.session.PastStatements;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A session's latest requests, and older ones with unread results. Forgetting a request drops its results. */
final class RecentRequests {
    /** So many of the latest requests are recognized when they are sent again. */
    private static final int LATEST = 1000;

    private final HeldResults results;
    private final Map<String, SqlRequest> latest = new LinkedHashMap<>();
    private final Map<String, SqlRequest> unread = new LinkedHashMap<>();

    RecentRequests(HeldResults results) {
        this.results = results;
    }

    void add(SqlRequest request) {
        latest.put(request.requestId(), request);
        for (Iterator<SqlRequest> oldest = latest.values().iterator(); latest.size() > LATEST && oldest.hasNext(); ) {
            SqlRequest old = oldest.next();
            if (old.ended()) {
                oldest.remove();
                retire(old);
            }
        }
    }

    private void retire(SqlRequest request) {
        if (unreadResults(request).findAny().isEmpty()
                && !(request.async() && request.failure().isPresent())) {
            dropResults(request);
            return;
        }
        unread.put(request.requestId(), request);
        // Some clients never read their answers. Results with chunks are kept, since the limit on bytes bounds their
        // number.
        for (Iterator<SqlRequest> oldest = unread.values().iterator();
                unread.size() > PastStatements.MAX_AWAITED && oldest.hasNext(); ) {
            SqlRequest old = oldest.next();
            if (unreadResults(old).allMatch(result -> result.chunks().isEmpty())) {
                oldest.remove();
                dropResults(old);
            }
        }
    }

    private Stream<HeldResult> unreadResults(SqlRequest request) {
        return request.resultIds().stream().flatMap(id -> results.unread(id).stream());
    }

    private void dropResults(SqlRequest request) {
        request.resultIds().forEach(results::drop);
    }

    Optional<SqlRequest> byRequestId(String requestId) {
        return Optional.ofNullable(latest.getOrDefault(requestId, unread.get(requestId)));
    }

    /** The request with this query id, or the one of which it is a part. */
    Optional<SqlRequest> byQueryId(String queryId) {
        return all().filter(request -> request.resultIds().contains(queryId)).findFirst();
    }

    List<SqlRequest> unfinished() {
        return latest.values().stream().filter(request -> !request.ended()).toList();
    }

    void dropAllResults() {
        all().forEach(this::dropResults);
    }

    private Stream<SqlRequest> all() {
        return Stream.concat(latest.values().stream(), unread.values().stream());
    }
}
