package dev.firn.persistence.journal;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The commits that this node has just synced. Its next reader of their table would otherwise fetch them straight back. */
final class FreshCommits {
    private static final long MAX_BYTES = 8 << 20;
    private static final int OVERHEAD_BYTES = 256;

    private record CommitKey(String table, long sequence) {}

    private final Cache<CommitKey, StoredCommit> cache = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(MAX_BYTES)
            .<CommitKey, StoredCommit>weigher((key, commit) -> OVERHEAD_BYTES + commit.payload().length)
            .expireAfterWrite(Duration.ofSeconds(30))
            .build();

    void add(List<JournalEntry> synced) {
        for (JournalEntry event : synced) {
            StoredCommit commit = event.commit();
            if (commit != null) {
                cache.put(new CommitKey(commit.table(), commit.sequence()), commit);
            }
        }
    }

    /** The whole range, if it is here. Each commit is given once, since the reader keeps what it makes of it. */
    Optional<List<StoredCommit>> take(String table, long after, long upTo) {
        List<StoredCommit> found = new ArrayList<>();
        for (long sequence = after + 1; sequence <= upTo; sequence++) {
            StoredCommit commit = cache.asMap().remove(new CommitKey(table, sequence));
            if (commit == null) {
                return Optional.empty();
            }
            found.add(commit);
        }
        return Optional.of(found);
    }
}
