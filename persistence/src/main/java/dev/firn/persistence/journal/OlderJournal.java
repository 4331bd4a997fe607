package dev.firn.persistence.journal;

import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Predicate;

/** What a {@link Journal} of an earlier version can do: be paired with its store, be backed up, and be upgraded. */
public interface OlderJournal {
    Optional<JournalEntry> last(JournalConnection from, String register) throws SQLException;

    /** Appends in a transaction, and says whether the entry directly followed the last one. */
    boolean append(JournalConnection to, String register, JournalEntry entry, boolean postgres) throws SQLException;

    /** Copies the wanted actors into empty tables of today's version, and returns the event count. */
    long copy(JournalConnection from, JournalConnection to, Predicate<String> wanted) throws SQLException;

    /** The first half of an upgrade's transaction, which frees the names of today's tables. */
    void setAside(JournalConnection connection, long version) throws SQLException;

    /** The second half, once today's tables are made. */
    void moveIn(JournalConnection connection, long version) throws SQLException;
}
