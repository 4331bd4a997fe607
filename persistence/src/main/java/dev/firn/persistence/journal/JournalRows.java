package dev.firn.persistence.journal;

import dev.firn.planner.plan.Lists;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The SQL for the journal's rows that both databases share. It writes each row's checksum, and checks it on reading. */
public final class JournalRows {
    private static final String ENTRIES = "SELECT sequence, format, payload, checksum FROM ";
    private static final String INSERT_EVENT = "INSERT INTO events VALUES (?, ?, ?, ?, ?)";
    private static final String INSERT_COMMIT = """
            INSERT INTO commits VALUES (?, ?, ?, ?)
            ON CONFLICT (owner, sequence) DO UPDATE SET payload = excluded.payload, checksum = excluded.checksum""";

    /** The last event is looked up too, since a head that is lost or stale has no checksum to fail. */
    private static final String HEADS = """
            SELECT asked.column1, sequence, checksum, trimmed, trimmed_checksum,
              (SELECT max(events.sequence) FROM events WHERE events.actor = asked.column1)
            FROM (VALUES (?)%s) AS asked LEFT JOIN heads ON heads.actor = asked.column1""";

    private static final String ONE_HEAD = HEADS.formatted("");

    @FunctionalInterface
    interface Promised<T> {
        T by(LogHead head) throws SQLException;
    }

    private JournalRows() {}

    /** The heads of the actors, from one query. */
    static Map<String, LogHead> heads(JournalConnection from, Collection<String> actors) throws SQLException {
        Map<String, LogHead> heads = new HashMap<>();
        from.query(
                        actors.size() == 1 ? ONE_HEAD : HEADS.formatted(", (?)".repeat(actors.size() - 1)),
                        row -> Map.entry(row.getString(1), head(row.getString(1), row)),
                        actors.toArray())
                .forEach(head -> heads.put(head.getKey(), head.getValue()));
        return heads;
    }

    static LogHead head(JournalConnection from, String actor) throws SQLException {
        return from.query(ONE_HEAD, row -> head(actor, row), actor).get(0);
    }

    private static LogHead head(String actor, ResultSet row) throws SQLException {
        LogHead head = new LogHead(row.getLong(4), row.getLong(2));
        if (!head.equals(LogHead.NONE)) {
            RowChecksum.verify(row, 3, RowChecksum.HEAD.of(actor, head.last()), () -> "the head");
            RowChecksum.verify(row, 5, RowChecksum.TRIMMED.of(actor, head.trimmed()), () -> "the head");
        }
        if (row.getLong(6) != head.last()) {
            throw new JournalDamage.Found("the head is at " + head.last() + " and the last event at " + row.getLong(6));
        }
        return head;
    }

    /** Gives an actor its first head, and says whether it had none. */
    public static boolean insertHead(JournalConnection to, String actor, LogHead head) throws SQLException {
        return to.update(
                        "INSERT INTO heads VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                        actor,
                        head.last(),
                        RowChecksum.HEAD.of(actor, head.last()),
                        head.trimmed(),
                        RowChecksum.TRIMMED.of(actor, head.trimmed()))
                == 1;
    }

    /** Moves the head, and says whether it was where the writer expected it. */
    static boolean moveHead(JournalConnection to, String actor, long expected, long last) throws SQLException {
        if (expected == 0) {
            return insertHead(to, actor, new LogHead(0, last));
        }
        return to.update(
                        "UPDATE heads SET sequence = ?, checksum = ? WHERE actor = ? AND sequence = ?",
                        last,
                        RowChecksum.HEAD.of(actor, last),
                        actor,
                        expected)
                == 1;
    }

    /** Inserts events, and the commits that they bring. */
    public static void insertEvents(JournalConnection to, String actor, List<JournalEntry> events) throws SQLException {
        to.updateEach(INSERT_EVENT, Lists.map(Lists.map(events, EventCompression::pack), event -> new Object[] {
            actor, event.sequence(), event.format(), event.payload(), RowChecksum.EVENT.of(actor, event)
        }));
        for (JournalEntry event : events) {
            StoredCommit commit = event.commit();
            if (commit != null) {
                insertCommit(to, commit);
            }
        }
    }

    static void insertCommit(JournalConnection to, StoredCommit commit) throws SQLException {
        to.update(INSERT_COMMIT, commit.table(), commit.sequence(), commit.payload(), RowChecksum.of(commit));
    }

    /** The events in a range, ends included, that have not been trimmed. */
    static List<JournalEntry> keptEvents(JournalConnection from, String actor, long first, long last)
            throws SQLException {
        return underHead(
                from,
                actor,
                head(from, actor),
                head -> events(from, actor, Math.max(first, head.trimmed() + 1), Math.min(last, head.last())));
    }

    /** Reads what a head promises. If that has been trimmed or erased meanwhile, it reads again by the new head. */
    static <T> T underHead(JournalConnection from, String actor, LogHead known, Promised<T> reading)
            throws SQLException {
        try {
            return reading.by(known);
        } catch (JournalDamage.Found e) {
            LogHead now = head(from, actor);
            if (now.keepsAllOf(known)) {
                throw e;
            }
            return underHead(from, actor, now, reading);
        }
    }

    /** The events in a range, ends included. Throws unless each of them is there. */
    static List<JournalEntry> events(JournalConnection from, String actor, long first, long last) throws SQLException {
        if (first > last) {
            return List.of();
        }
        List<JournalEntry> events = from.query(
                ENTRIES + "events WHERE actor = ? AND sequence BETWEEN ? AND ? ORDER BY sequence",
                row -> entry(RowChecksum.EVENT, actor, row),
                actor,
                first,
                last);
        int whole = 0;
        while (whole < events.size() && events.get(whole).sequence() == first + whole) {
            whole++;
        }
        if (whole < events.size() || first + whole != last + 1) {
            throw new JournalDamage.Found("event " + (first + whole) + " is missing");
        }
        return events;
    }

    static Optional<JournalEntry> snapshot(JournalConnection from, String actor) throws SQLException {
        return underHead(from, actor, head(from, actor), head -> snapshot(from, actor, head));
    }

    /** Throws unless the snapshot stands for all the events that the head calls trimmed. */
    private static Optional<JournalEntry> snapshot(JournalConnection from, String actor, LogHead head)
            throws SQLException {
        // A snapshot that was saved while its actor was erased has no head, and counts for nothing.
        if (head.equals(LogHead.NONE)) {
            return Optional.empty();
        }
        Optional<JournalEntry> snapshot = from
                .query(ENTRIES + "snapshots WHERE actor = ?", row -> entry(RowChecksum.SNAPSHOT, actor, row), actor)
                .stream()
                .findFirst();
        if (snapshot.map(JournalEntry::sequence).orElse(0L) < head.trimmed()) {
            throw new JournalDamage.Found("the snapshot is missing");
        }
        return snapshot;
    }

    private static JournalEntry entry(RowChecksum kind, String actor, ResultSet row) throws SQLException {
        JournalEntry entry =
                new JournalEntry(row.getLong(1), String.valueOf(row.getString(2)), RowChecksum.bytes(row, 3));
        RowChecksum.verify(
                row,
                4,
                kind.of(actor, entry),
                () -> kind == RowChecksum.EVENT ? "event " + entry.sequence() : "the snapshot");
        return kind == RowChecksum.EVENT ? EventCompression.unpack(entry) : entry;
    }

    /** Replaces the snapshot, unless that is newer or the actor has no head that has reached it. */
    public static int saveSnapshot(JournalConnection to, String actor, JournalEntry snapshot) throws SQLException {
        return saveSnapshot(to, actor, snapshot, "TRUE");
    }

    static int saveSnapshot(JournalConnection to, String actor, JournalEntry snapshot, String condition)
            throws SQLException {
        return to.update(
                "INSERT INTO snapshots SELECT actor, ?, ?, ?, ? FROM heads WHERE actor = ? AND sequence >= ? AND "
                        + condition
                        + " ON CONFLICT (actor) DO UPDATE SET sequence = excluded.sequence, format = excluded.format,"
                        + " payload = excluded.payload, checksum = excluded.checksum"
                        + " WHERE excluded.sequence >= snapshots.sequence",
                snapshot.sequence(),
                snapshot.format(),
                snapshot.payload(),
                RowChecksum.SNAPSHOT.of(actor, snapshot),
                actor,
                snapshot.sequence());
    }

    /** The head gives the events up before they go, so that no reader takes them for lost. */
    static int trim(JournalConnection to, String actor, int spare, String condition) throws SQLException {
        LogHead head = head(to, actor);
        long trimmed = snapshot(to, actor, head).map(JournalEntry::sequence).orElse(0L) - Math.max(0, spare) - 1;
        if (trimmed <= head.trimmed()) {
            return 0;
        }
        to.update(
                "UPDATE heads SET trimmed = ?, trimmed_checksum = ? WHERE actor = ? AND trimmed < ? AND " + condition,
                trimmed,
                RowChecksum.TRIMMED.of(actor, trimmed),
                actor,
                trimmed);
        return to.update("DELETE FROM events WHERE actor = ? AND sequence <= ? AND " + condition, actor, trimmed);
    }

    /** Deletes the actor's head, events and snapshot, and says where the head was. It needs a transaction. */
    static long erase(JournalConnection to, String actor) throws SQLException {
        long last = to.number("DELETE FROM heads WHERE actor = ? RETURNING sequence", actor);
        to.update("DELETE FROM events WHERE actor = ?", actor);
        to.update("DELETE FROM snapshots WHERE actor = ?", actor);
        return last;
    }

    static List<StoredCommit> commits(JournalConnection from, String table, long after, long upTo) throws SQLException {
        return from.query(
                "SELECT sequence, payload, checksum FROM commits WHERE owner = ? AND sequence > ? AND sequence <= ?"
                        + " ORDER BY sequence",
                row -> {
                    StoredCommit commit = new StoredCommit(table, row.getLong(1), RowChecksum.bytes(row, 2));
                    RowChecksum.verify(row, 3, RowChecksum.of(commit), () -> "commit " + commit.sequence());
                    return commit;
                },
                table,
                after,
                upTo);
    }

    /** Inserts a request, and says whether its key was new. */
    public static boolean insertRequest(JournalConnection to, byte[] key, long expires, byte[] outcome)
            throws SQLException {
        return insertRequest(to, key, expires, outcome, "TRUE");
    }

    static boolean insertRequest(JournalConnection to, byte[] key, long expires, byte[] outcome, String condition)
            throws SQLException {
        return to.update(
                        "INSERT INTO requests SELECT ?, ?, ?, ? WHERE " + condition + " ON CONFLICT DO NOTHING",
                        key,
                        expires,
                        outcome,
                        RowChecksum.ofRequest(key, outcome))
                == 1;
    }

    static Optional<byte[]> outcome(JournalConnection from, byte[] key) throws SQLException {
        return from
                .query(
                        "SELECT outcome, checksum FROM requests WHERE request = ?",
                        row -> {
                            byte[] outcome = RowChecksum.bytes(row, 1);
                            RowChecksum.verify(row, 2, RowChecksum.ofRequest(key, outcome), () -> "a client's request");
                            return outcome;
                        },
                        (Object) key)
                .stream()
                .findFirst();
    }
}
