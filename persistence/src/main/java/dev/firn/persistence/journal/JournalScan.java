package dev.firn.persistence.journal;

import com.google.common.collect.Iterables;
import dev.firn.planner.plan.Lists;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;

/** Reads every row of a journal in pages, to check it or to copy it. */
final class JournalScan {
    private static final int EVENTS_AT_ONCE = 128;
    private static final int COMMITS_AT_ONCE = 8;
    private static final int REQUESTS_AT_ONCE = 1000;

    /** Steps from each name in an index to the next, without reading the rows between. */
    private static final String NAMES = """
            WITH RECURSIVE names (name) AS (
              SELECT min(%2$s) FROM %1$s
              UNION SELECT (SELECT min(%2$s) FROM %1$s WHERE %2$s > name) FROM names WHERE name IS NOT NULL)
            SELECT name FROM names WHERE name IS NOT NULL""";

    /** Runs one page's queries. */
    interface Source {
        <T> T read(JournalDatabase.Work<T> work) throws SQLException;
    }

    /** Takes the rows that are whole. */
    interface Sink {
        default void head(String actor, LogHead head) throws SQLException {}

        void snapshot(String actor, JournalEntry snapshot) throws SQLException;

        void events(String actor, List<JournalEntry> events) throws SQLException;

        void commits(List<StoredCommit> commits) throws SQLException;
    }

    record Counting(LongConsumer bytes) implements Sink {
        @Override
        public void snapshot(String actor, JournalEntry snapshot) {
            events(actor, List.of(snapshot));
        }

        @Override
        public void events(String actor, List<JournalEntry> events) {
            bytes.accept(
                    events.stream().mapToLong(event -> event.payload().length).sum());
        }

        @Override
        public void commits(List<StoredCommit> commits) {
            bytes.accept(commits.stream()
                    .mapToLong(commit -> commit.payload().length)
                    .sum());
        }
    }

    record Copying(JournalConnection to) implements Sink {
        @Override
        public void head(String actor, LogHead head) throws SQLException {
            JournalRows.insertHead(to, actor, head);
        }

        @Override
        public void snapshot(String actor, JournalEntry snapshot) throws SQLException {
            JournalRows.saveSnapshot(to, actor, snapshot);
        }

        @Override
        public void events(String actor, List<JournalEntry> events) throws SQLException {
            JournalRows.insertEvents(to, actor, events);
        }

        @Override
        public void commits(List<StoredCommit> commits) throws SQLException {
            for (StoredCommit commit : commits) {
                JournalRows.insertCommit(to, commit);
            }
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Requests are never compared.
    private record Request(byte[] key, boolean whole) {}

    private final Source source;
    private final Consumer<JournalDamage> found;
    private final Set<JournalDamage> reported = new HashSet<>();

    JournalScan(Source source, Consumer<JournalDamage> found) {
        this.source = source;
        this.found = found;
    }

    void structure(JournalDatabase database) throws SQLException {
        for (String fault : attempt(JournalDamage.WHOLE, database::faults).orElse(List.of())) {
            report(new JournalDamage(JournalDamage.WHOLE, "the database reports '" + fault + "'"));
        }
    }

    /** Returns how many events the wanted actors have. */
    long entries(Predicate<String> wanted, Sink sink) throws SQLException {
        Set<String> actors = new TreeSet<>(names("heads", "actor"));
        actors.addAll(names("events", "actor"));
        long events = 0;
        for (String actor : actors) {
            events += wanted.test(actor) ? actor(actor, sink) : 0;
        }
        for (String table : names("commits", "owner")) {
            List<Long> sequences = attempt(
                            table,
                            from -> from.query(
                                    "SELECT sequence FROM commits WHERE owner = ? ORDER BY sequence",
                                    row -> row.getLong(1),
                                    table))
                    .orElse(List.of());
            for (List<Long> page : Iterables.partition(sequences, COMMITS_AT_ONCE)) {
                commits(table, page, sink);
            }
        }
        return events;
    }

    private List<String> names(String table, String column) throws SQLException {
        return attempt(JournalDamage.WHOLE, from -> from.query(NAMES.formatted(table, column), row -> row.getString(1)))
                .orElse(List.of());
    }

    private long actor(String actor, Sink sink) throws SQLException {
        LogHead head = attempt(actor, from -> JournalRows.head(from, actor)).orElse(LogHead.NONE);
        if (head.equals(LogHead.NONE)) {
            return 0;
        }
        sink.head(actor, head);
        Optional<JournalEntry> snapshot =
                attempt(actor, from -> JournalRows.snapshot(from, actor)).flatMap(read -> read);
        if (snapshot.isPresent()) {
            sink.snapshot(actor, snapshot.get());
        }
        for (long first = head.trimmed() + 1; first <= head.last(); first += EVENTS_AT_ONCE) {
            events(actor, first, Math.min(head.last(), first + EVENTS_AT_ONCE - 1), sink);
        }
        return head.last() - head.trimmed();
    }

    /** A page with damage is read again row by row, so that each damaged row is reported. */
    private void events(String actor, long first, long last, Sink sink) throws SQLException {
        Optional<List<JournalEntry>> page = attempt(actor, from -> JournalRows.keptEvents(from, actor, first, last));
        if (page.isPresent()) {
            sink.events(actor, page.get());
        } else if (first < last) {
            for (long sequence = first; sequence <= last; sequence++) {
                events(actor, sequence, sequence, sink);
            }
        }
    }

    private void commits(String table, List<Long> sequences, Sink sink) throws SQLException {
        Optional<List<StoredCommit>> page =
                attempt(table, from -> JournalRows.commits(from, table, sequences.get(0) - 1, Lists.last(sequences)));
        if (page.isPresent()) {
            sink.commits(page.get());
        } else if (sequences.size() > 1) {
            for (long sequence : sequences) {
                commits(table, List.of(sequence), sink);
            }
        }
    }

    void requests() throws SQLException {
        byte[] after = {};
        while (true) {
            List<Request> page = requestsAfter(after);
            for (Request request : page) {
                if (!request.whole()) {
                    report(new JournalDamage(
                            JournalDamage.WHOLE,
                            "the client's request " + HexFormat.of().formatHex(request.key())
                                    + " does not match its checksum"));
                }
            }
            // A damaged key could lead back to a page that has been read.
            if (page.size() < REQUESTS_AT_ONCE
                    || Arrays.compareUnsigned(Lists.last(page).key(), after) <= 0) {
                return;
            }
            after = Lists.last(page).key();
        }
    }

    private List<Request> requestsAfter(byte[] key) throws SQLException {
        return attempt(
                        JournalDamage.WHOLE,
                        from -> from.query(
                                "SELECT request, outcome, checksum FROM requests WHERE request > ?"
                                        + " ORDER BY request LIMIT ?",
                                JournalScan::request,
                                key,
                                REQUESTS_AT_ONCE))
                .orElse(List.of());
    }

    private static Request request(ResultSet row) throws SQLException {
        byte[] key = RowChecksum.bytes(row, 1);
        return new Request(key, row.getLong(3) == RowChecksum.ofRequest(key, RowChecksum.bytes(row, 2)));
    }

    /** What the queries give; nothing if they meet damage, which is reported. */
    private <T> Optional<T> attempt(String owner, JournalDatabase.Work<T> work) throws SQLException {
        try {
            return Optional.of(source.read(work));
        } catch (SQLException e) {
            report(JournalDamage.shownBy(e, owner).orElseThrow(() -> e));
            return Optional.empty();
        }
    }

    private void report(JournalDamage damage) {
        if (reported.add(damage)) {
            found.accept(damage);
        }
    }
}
