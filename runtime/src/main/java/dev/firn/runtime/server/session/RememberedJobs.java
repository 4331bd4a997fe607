package dev.firn.runtime.server.session;

import dev.firn.runtime.session.PastStatements;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A session's latest jobs, and the older ones whose answers were not read. A job's results go when it is forgotten. */
final class RememberedJobs {
    /** So many of the latest requests are recognized when they are sent again. */
    private static final int LATEST = 1000;

    private final HeldResults results;
    private final Map<String, Job> latest = new LinkedHashMap<>();
    private final Map<String, Job> unread = new LinkedHashMap<>();

    RememberedJobs(HeldResults results) {
        this.results = results;
    }

    void add(Job job) {
        latest.put(job.requestId(), job);
        for (Iterator<Job> oldest = latest.values().iterator(); latest.size() > LATEST && oldest.hasNext(); ) {
            Job old = oldest.next();
            if (old.ended()) {
                oldest.remove();
                retire(old);
            }
        }
    }

    private void retire(Job job) {
        if (unreadResults(job).findAny().isEmpty()
                && !(job.detached() && job.failure().isPresent())) {
            dropResults(job);
            return;
        }
        unread.put(job.requestId(), job);
        // Some clients never read their answers. Results in chunks are exempt, as their bytes bound their number.
        for (Iterator<Job> oldest = unread.values().iterator();
                unread.size() > PastStatements.MAX_AWAITED && oldest.hasNext(); ) {
            Job old = oldest.next();
            if (unreadResults(old).allMatch(result -> result.chunks().isEmpty())) {
                oldest.remove();
                dropResults(old);
            }
        }
    }

    private Stream<HeldResult> unreadResults(Job job) {
        return job.resultIds().stream().flatMap(id -> results.unread(id).stream());
    }

    private void dropResults(Job job) {
        job.resultIds().forEach(results::drop);
    }

    Optional<Job> byRequestId(String requestId) {
        return Optional.ofNullable(latest.getOrDefault(requestId, unread.get(requestId)));
    }

    /** The job with this query id, or the one of which it is a part. */
    Optional<Job> byQueryId(String queryId) {
        return all().filter(job -> job.resultIds().contains(queryId)).findFirst();
    }

    List<Job> unfinished() {
        return latest.values().stream().filter(job -> !job.ended()).toList();
    }

    void dropAllResults() {
        all().forEach(this::dropResults);
    }

    private Stream<Job> all() {
        return Stream.concat(latest.values().stream(), unread.values().stream());
    }
}
