package dev.firn.loadtests.exact;

import dev.firn.persistence.journal.StoredCommit;
import dev.firn.persistence.manifest.CommitLog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The commits that a node would keep in its journal. */
final class MemoryCommitLog implements CommitLog {
    private final Map<String, NavigableMap<Long, StoredCommit>> tables = new HashMap<>();

    void add(StoredCommit commit) {
        of(commit.table()).put(commit.sequence(), commit);
    }

    @Override
    public List<StoredCommit> read(String table, long after, long upTo) {
        return List.copyOf(of(table).subMap(after, false, upTo, true).values());
    }

    @Override
    public void trim(String table, long upTo) {
        of(table).headMap(upTo, true).clear();
    }

    private NavigableMap<Long, StoredCommit> of(String table) {
        return tables.computeIfAbsent(table, absent -> new TreeMap<>());
    }
}
