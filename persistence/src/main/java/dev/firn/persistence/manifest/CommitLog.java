package dev.firn.persistence.manifest;

import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.StoredCommit;
import java.util.List;
import java.util.function.Supplier;

/** Where tables' commits lie until a checkpoint has replaced them. */
public interface CommitLog {
    /** Those after one sequence number and up to another, in order. Trimmed ones may be absent. */
    List<StoredCommit> read(String table, long after, long upTo);

    void trim(String table, long upTo);

    static CommitLog in(Supplier<Journal> journal) {
        return new CommitLog() {
            @Override
            public List<StoredCommit> read(String table, long after, long upTo) {
                return journal.get().commits(table, after, upTo);
            }

            @Override
            public void trim(String table, long upTo) {
                journal.get().trimCommits(table, upTo).join();
            }
        };
    }
}
