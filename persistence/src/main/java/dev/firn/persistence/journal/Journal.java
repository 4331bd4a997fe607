package dev.firn.persistence.journal;

import com.google.common.base.Preconditions;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import dev.firn.persistence.store.Io;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Every actor's events and latest snapshot, and the tables' latest commits, in SQLite or PostgreSQL. An append completes
 * once it is synced. Reads block, and throw {@link ErrorCode#DAMAGED} for a row that is changed or missing.
 */
public final class Journal implements AutoCloseable {
    /** Few enough to leave connections for statements. */
    private static final int LONG_READS = 2;

    private final JournalDatabase database;
    private final @Nullable OlderJournal older;
    private final HeadChecks heads;
    private final Semaphore longReads = new Semaphore(LONG_READS, true);
    private volatile boolean current;

    Journal(JournalDatabase database, @Nullable OlderJournal older) {
        this.database = database;
        this.older = older;
        heads = new HeadChecks(database);
    }

    /** Opens the SQLite journal in the folder, making both if need be. */
    public static Journal open(Path folder) {
        return open(folder, null);
    }

    /** Opens a SQLite journal that may be of an earlier version. */
    public static Journal open(Path folder, @Nullable OlderJournal older) {
        return new Journal(Sqlite.open(folder), older);
    }

    /** Opens the journal in a PostgreSQL database, making its tables if need be. */
    public static Journal connect(String url, @Nullable String user, @Nullable String password) {
        return connect(url, user, password, null);
    }

    /** Opens a journal in PostgreSQL that may be of an earlier version. */
    public static Journal connect(
            String url, @Nullable String user, @Nullable String password, @Nullable OlderJournal older) {
        return new Journal(Postgres.open(url, user, password), older);
    }

    /**
     * Appends events and the commits that they bring, all or none. It fails with {@link TakenOver} unless they directly
     * follow the actor's last one, which fences a writer that another has replaced, however much has been trimmed since.
     * After any other failure the events may or may not be there.
     */
    public CompletableFuture<Void> append(String actor, List<JournalEntry> events) {
        return database.append(actor, events);
    }

    /** Replaces the actor's snapshot, unless that is newer or the actor has been erased. It is durable once any later write is. */
    public CompletableFuture<Void> saveSnapshot(String actor, JournalEntry snapshot) {
        return database.write(to -> JournalRows.saveSnapshot(to, actor, snapshot, database.unsynced()), false);
    }

    /** Deletes the events that precede the actor's snapshot by more than the given number. The last event always stays. */
    public CompletableFuture<Void> trim(String actor, int spare) {
        return database.write(to -> JournalRows.trim(to, actor, spare, database.unsynced()), false);
    }

    /** Deletes the table's commits up to the sequence number. That is durable once any later write is. */
    public CompletableFuture<Void> trimCommits(String table, long upTo) {
        return database.write(
                to -> to.update(
                        "DELETE FROM commits WHERE owner = ? AND sequence <= ? AND " + database.unsynced(),
                        table,
                        upTo),
                false);
    }

    /** Forgets an actor whose object is gone. */
    public CompletableFuture<Void> erase(String actor) {
        return database.erase(actor);
    }

    /**
     * Replaces all of an actor's entries, atomically and durably. It blocks.
     *
     * @param expected the actor's last sequence number so far
     * @param events at least one, without gaps. Unless the first is number 1, the snapshot must reach the one before it
     * @return false, with nothing written, if the actor's last sequence number is another
     */
    public boolean replace(String actor, long expected, @Nullable JournalEntry snapshot, List<JournalEntry> events) {
        LogHead head =
                new LogHead(events.get(0).sequence() - 1, Lists.last(events).sequence());
        long covered = snapshot == null ? 0 : snapshot.sequence();
        Preconditions.checkArgument(events.size() == head.last() - head.trimmed(), "The events have a gap");
        Preconditions.checkArgument(covered >= head.trimmed() && covered <= head.last(), "The snapshot does not fit");
        try {
            return database.transaction(to -> {
                if (JournalRows.erase(to, actor) != expected || !JournalRows.insertHead(to, actor, head)) {
                    throw new TakenOver(actor);
                }
                JournalRows.insertEvents(to, actor, events);
                if (snapshot != null) {
                    JournalRows.saveSnapshot(to, actor, snapshot);
                }
                return true;
            });
        } catch (TakenOver e) {
            return false;
        } catch (SQLException e) {
            throw JournalDamage.failure(e, actor, "Cannot write to the journal. " + database.advice());
        }
    }

    /** The sequence number of the actor's last event; 0 if it has none. Callers that wait together share a query. */
    public long highest(String actor) {
        return head(actor).last();
    }

    /** As {@link #highest}, without blocking. */
    public CompletableFuture<Long> askHighest(String actor) {
        return heads.ask(actor).thenApply(LogHead::last);
    }

    private LogHead head(String actor) {
        try {
            return heads.await(actor);
        } catch (CompletionException e) {
            throw database.unreadable(e, actor);
        }
    }

    /** The names of all actors and registers, in order. */
    public List<String> actors() {
        return read(
                JournalDamage.WHOLE,
                from -> from.query("SELECT actor FROM heads ORDER BY actor", row -> row.getString(1)));
    }

    /** The events in a range, ends included, oldest first. Trimmed ones are absent. */
    public List<JournalEntry> events(String actor, long from, long to) {
        return read(actor, connection -> JournalRows.keptEvents(connection, actor, from, to));
    }

    /** A page of history: a limited number of events before the given one, newest first. It waits for other long reads. */
    public List<JournalEntry> eventsBefore(String actor, long sequence, int limit) {
        try {
            return readLong(from -> before(from, actor, JournalRows.head(from, actor), sequence, limit));
        } catch (SQLException e) {
            throw database.unreadable(e, actor);
        }
    }

    private static List<JournalEntry> before(
            JournalConnection from, String actor, LogHead known, long sequence, int limit) throws SQLException {
        return JournalRows.underHead(from, actor, known, head -> {
            long last = Math.min(sequence - 1, head.last());
            long first = Math.max(head.trimmed(), last - limit) + 1;
            return ImmutableList.copyOf(JournalRows.events(from, actor, first, last))
                    .reverse();
        });
    }

    /** A register's value. */
    Optional<JournalEntry> last(String register) {
        Optional<OlderJournal> old = ifOlder();
        if (old.isPresent()) {
            return read(register, from -> old.get().last(from, register));
        }
        LogHead head = head(register);
        return head.equals(LogHead.NONE)
                ? Optional.empty()
                : read(register, from -> before(from, register, head, Long.MAX_VALUE, 1)).stream()
                        .findFirst();
    }

    /** Gives a register its next value, and says whether no other writer came first. */
    boolean advance(String register, JournalEntry next) {
        try {
            Optional<OlderJournal> old = ifOlder();
            if (old.isPresent()) {
                return database.transaction(to -> old.get().append(to, register, next, !database.isInProcess()));
            }
            append(register, List.of(next)).join();
            return true;
        } catch (SQLException | CompletionException e) {
            if (e.getCause() instanceof TakenOver) {
                return false;
            }
            throw JournalDamage.failure(e, register, "Cannot write to the journal: " + e.getMessage());
        }
    }

    public Optional<JournalEntry> snapshot(String actor) {
        return read(actor, from -> JournalRows.snapshot(from, actor));
    }

    /** The table's commits after one sequence number and up to another, in order. Trimmed ones are absent. */
    public List<StoredCommit> commits(String table, long after, long upTo) {
        return read(table, from -> JournalRows.commits(from, table, after, upTo));
    }

    /** The damage that a failed write of the actor met, if that is why it failed. */
    public static Optional<SqlException> damageBehind(Throwable failure, String actor) {
        return JournalDamage.shownBy(Throwables.getRootCause(failure), actor).map(damage -> damage.refusal(failure));
    }

    /** The clock of the journal's server, in microseconds since the epoch. None for SQLite, which has no server. */
    public OptionalLong time() {
        try {
            return database.time();
        } catch (SQLException e) {
            throw database.unreadable(e, JournalDamage.WHOLE);
        }
    }

    /** The clock gives microseconds since the epoch. */
    public RequestLog requests(LongSupplier clock) {
        return new RequestLog(database, clock);
    }

    /** Brings an older journal to today's format, all or nothing. Only a node does, so that a backup is read as it is. */
    public void upgrade() {
        Optional<OlderJournal> old = ifOlder();
        if (old.isEmpty()) {
            return;
        }
        try {
            database.transaction(connection -> {
                database.lockVersion(connection);
                long version = database.version(connection);
                if (version < JournalDatabase.VERSION) {
                    refusingDamage(connection).structure(database);
                    old.get().setAside(connection, version);
                    database.createTables(connection);
                    old.get().moveIn(connection, version);
                }
                return version;
            });
        } catch (SQLException e) {
            throw JournalDamage.failure(e, JournalDamage.WHOLE, "Cannot upgrade the journal. " + database.advice());
        }
    }

    /** Asked anew until the journal is of today's version, since another process may upgrade it. */
    private Optional<OlderJournal> ifOlder() {
        if (current || read(JournalDamage.WHOLE, database::version) == JournalDatabase.VERSION) {
            current = true;
            return Optional.empty();
        }
        return Optional.of(older());
    }

    private OlderJournal older() {
        if (older == null) {
            throw new SqlException(
                    ErrorCode.STORAGE,
                    "The journal is that of an earlier Firn. Start a node on it, which upgrades it.");
        }
        return older;
    }

    public boolean isEmpty() {
        return read(JournalDamage.WHOLE, from -> from.number("SELECT 1 FROM events LIMIT 1")) == 0;
    }

    /**
     * Reads every row, a page at a time, and has SQLite check its structure. Nodes may be writing meanwhile. A journal
     * of an earlier version has no checksums, so only its structure is checked.
     *
     * @param found is told of each damaged entry
     * @param progress is told the payload bytes of each page. No connection is held then, so it may pause or throw
     */
    public void check(Consumer<JournalDamage> found, LongConsumer progress) {
        try {
            JournalScan scan = new JournalScan(this::readLong, found);
            scan.structure(database);
            if (ifOlder().isEmpty()) {
                scan.entries(actor -> true, new JournalScan.Counting(progress));
                scan.requests();
            }
        } catch (SQLException e) {
            throw database.unreadable(e, JournalDamage.WHOLE);
        }
    }

    /**
     * Copies the wanted actors and all commits, as of one instant, into an empty journal. It copies all or nothing, and
     * throws at the first damage. Returns the event count.
     */
    public long copyTo(Journal empty, Predicate<String> wanted) {
        empty.upgrade();
        try {
            return database.readAtOneInstant(from -> {
                JournalScan scan = refusingDamage(from);
                scan.structure(database);
                boolean isOlder = database.version(from) < JournalDatabase.VERSION;
                return empty.database.transaction(to ->
                        isOlder ? older().copy(from, to, wanted) : scan.entries(wanted, new JournalScan.Copying(to)));
            });
        } catch (SQLException e) {
            throw JournalDamage.failure(e, JournalDamage.WHOLE, "Cannot copy the journal: " + e.getMessage());
        }
    }

    private static JournalScan refusingDamage(JournalConnection from) {
        JournalScan.Source source = new JournalScan.Source() {
            @Override
            public <T> T read(JournalDatabase.Work<T> work) throws SQLException {
                return work.on(from);
            }
        };
        return new JournalScan(source, damage -> {
            throw damage.refusal(null);
        });
    }

    private <T> T read(String owner, JournalDatabase.Work<T> work) {
        try {
            return database.read(work);
        } catch (SQLException e) {
            throw database.unreadable(e, owner);
        }
    }

    private <T> T readLong(JournalDatabase.Work<T> work) throws SQLException {
        longReads.acquireUninterruptibly();
        try {
            return database.read(work);
        } finally {
            longReads.release();
        }
    }

    /** Finishes the writes that are waiting, and closes. */
    @Override
    public void close() {
        try (database) {
            heads.close();
        } catch (SQLException e) {
            throw Io.failure(e, "Cannot close the journal. " + database.advice());
        }
    }
}
