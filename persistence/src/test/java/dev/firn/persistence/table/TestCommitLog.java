package dev.firn.persistence.table;

import dev.firn.persistence.journal.StoredCommit;
import dev.firn.persistence.manifest.CommitLog;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The commits of one table, in memory. */
final class TestCommitLog implements CommitLog {
    final NavigableMap<Long, StoredCommit> commits = new TreeMap<>();
    int commitsRead;

    @Override
    public List<StoredCommit> read(String table, long after, long upTo) {
        List<StoredCommit> found =
                List.copyOf(commits.subMap(after, false, upTo, true).values());
        commitsRead += found.size();
        return found;
    }

    @Override
    public void trim(String table, long upTo) {
        commits.headMap(upTo, true).clear();
    }
}
