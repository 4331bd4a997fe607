package dev.firn.persistence.migration;

import dev.firn.persistence.journal.JournalConnection;
import dev.firn.persistence.journal.JournalEntry;
import dev.firn.persistence.journal.JournalRows;
import dev.firn.persistence.journal.LogHead;
import dev.firn.persistence.journal.OlderJournal;
import dev.firn.planner.plan.Lists;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The journal's versions 1 and 2, whose rows have no checksums. Version 2 added {@code requests}. Only PostgreSQL had
 * {@code heads}, which always held the number of the last event.
 */
public final class UncheckedJournal implements OlderJournal {
    private static final String ENTRIES = "SELECT sequence, format, payload FROM ";
    private static final String ASIDE = "unchecked_";
    private static final int PAGE = 256;

    @SuppressWarnings("ArrayRecordComponent") // The bytes are only carried.
    private record Request(byte[] key, long expires, byte[] outcome) {}

    @Override
    public Optional<JournalEntry> last(JournalConnection from, String register) throws SQLException {
        return entries(from, "events WHERE actor = ? ORDER BY sequence DESC LIMIT 1", register).stream()
                .findFirst();
    }

    @Override
    public boolean append(JournalConnection to, String register, JournalEntry entry, boolean postgres)
            throws SQLException {
        boolean follows = postgres
                ? to.update(
                                "INSERT INTO heads VALUES (?, ?) ON CONFLICT (actor) DO UPDATE"
                                        + " SET sequence = excluded.sequence WHERE heads.sequence + 1 = excluded.sequence",
                                register,
                                entry.sequence())
                        == 1
                : to.number("SELECT max(sequence) FROM events WHERE actor = ?", register) + 1 == entry.sequence();
        if (follows) {
            to.update(
                    "INSERT INTO events VALUES (?, ?, ?, ?)",
                    register,
                    entry.sequence(),
                    entry.format(),
                    entry.payload());
        }
        return follows;
    }

    @Override
    public long copy(JournalConnection from, JournalConnection to, Predicate<String> wanted) throws SQLException {
        return copy(from, "", to, wanted);
    }

    @Override
    public void setAside(JournalConnection connection, long version) throws SQLException {
        // In the order in which an old node's append locks them.
        connection.execute("DROP TABLE IF EXISTS heads");
        for (String table : tables(version)) {
            connection.execute("ALTER TABLE " + table + " RENAME TO " + ASIDE + table);
        }
        connection.execute("DROP INDEX IF EXISTS requests_by_expiry");
    }

    @Override
    public void moveIn(JournalConnection connection, long version) throws SQLException {
        copy(connection, ASIDE, connection, actor -> true);
        if (version == 2) {
            moveRequests(connection);
        }
        for (String table : tables(version)) {
            connection.execute("DROP TABLE " + ASIDE + table);
        }
    }

    private static List<String> tables(long version) {
        return version == 1 ? List.of("events", "snapshots") : List.of("events", "snapshots", "requests");
    }

    private static long copy(JournalConnection from, String prefix, JournalConnection to, Predicate<String> wanted)
            throws SQLException {
        List<Map.Entry<String, LogHead>> heads = from.query(
                "SELECT actor, min(sequence), max(sequence) FROM " + prefix + "events GROUP BY actor",
                row -> Map.entry(row.getString(1), new LogHead(row.getLong(2) - 1, row.getLong(3))));
        long copied = 0;
        for (Map.Entry<String, LogHead> head : Lists.filter(heads, head -> wanted.test(head.getKey()))) {
            String actor = head.getKey();
            JournalRows.insertHead(to, actor, head.getValue());
            for (JournalEntry snapshot : entries(from, prefix + "snapshots WHERE actor = ?", actor)) {
                JournalRows.saveSnapshot(to, actor, snapshot);
            }
            for (long after = 0; after < head.getValue().last(); ) {
                List<JournalEntry> page = entries(
                        from,
                        prefix + "events WHERE actor = ? AND sequence > ? ORDER BY sequence LIMIT ?",
                        actor,
                        after,
                        PAGE);
                JournalRows.insertEvents(to, actor, page);
                copied += page.size();
                after = Lists.last(page).sequence();
            }
        }
        return copied;
    }

    private static void moveRequests(JournalConnection connection) throws SQLException {
        byte[] after = {};
        while (true) {
            List<Request> page = connection.query(
                    "SELECT request, expires, outcome FROM " + ASIDE + "requests WHERE request > ?"
                            + " ORDER BY request LIMIT ?",
                    row -> new Request(row.getBytes(1), row.getLong(2), row.getBytes(3)),
                    after,
                    PAGE);
            if (page.isEmpty()) {
                return;
            }
            for (Request request : page) {
                JournalRows.insertRequest(connection, request.key(), request.expires(), request.outcome());
            }
            after = Lists.last(page).key();
        }
    }

    private static List<JournalEntry> entries(JournalConnection from, String source, Object... arguments)
            throws SQLException {
        return from.query(
                ENTRIES + source,
                row -> new JournalEntry(row.getLong(1), row.getString(2), row.getBytes(3)),
                arguments);
    }
}
