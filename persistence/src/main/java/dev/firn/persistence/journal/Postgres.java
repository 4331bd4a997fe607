package dev.firn.persistence.journal;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A journal in PostgreSQL. Every write of a node is one statement that commits by itself, so a node that is paused or
 * cut off never holds a lock.
 */
final class Postgres implements JournalDatabase {
    private static final int MAX_GROUP = 256;
    private static final long MAX_GROUP_BYTES = 16 << 20;

    /** Moves each actor's head if it is where the writer expects it, and stores the rows of those that moved. */
    private static final String APPEND = """
            WITH spans AS (
              SELECT * FROM unnest(?::text[], ?::bigint[], ?::bigint[], ?::integer[], ?::integer[])
                AS s (actor, expected, last, head_checksum, untrimmed_checksum)),
            moved AS (
              UPDATE heads SET sequence = last, checksum = head_checksum FROM spans
              WHERE heads.actor = spans.actor AND heads.sequence = expected RETURNING heads.actor),
            begun AS (
              INSERT INTO heads SELECT actor, last, head_checksum, 0, untrimmed_checksum FROM spans WHERE expected = 0
              ON CONFLICT DO NOTHING RETURNING actor),
            accepted AS (TABLE moved UNION ALL TABLE begun),
            stored AS (
              INSERT INTO events SELECT * FROM unnest(?::text[], ?::bigint[], ?::text[], ?::bytea[], ?::integer[])
                AS e (actor, sequence, format, payload, checksum)
              WHERE actor IN (TABLE accepted)),
            brought AS (
              INSERT INTO commits SELECT owner, sequence, payload, checksum
              FROM unnest(?::text[], ?::text[], ?::bigint[], ?::bytea[], ?::integer[])
                AS c (actor, owner, sequence, payload, checksum)
              WHERE actor IN (TABLE accepted)
              ON CONFLICT (owner, sequence) DO UPDATE SET payload = excluded.payload, checksum = excluded.checksum)
            TABLE accepted""";

    /** Sent as one, so it commits as one. The head goes first, so that the others see an append that it waited for. */
    private static final String ERASE = """
            DELETE FROM heads WHERE actor = ?; DELETE FROM events WHERE actor = ?;
            DELETE FROM snapshots WHERE actor = ?""";

    private record Offered<T>(String actor, T row) {}

    private record Append(String actor, List<JournalEntry> events, CompletableFuture<Void> synced) {
        long expected() {
            return events.get(0).sequence() - 1;
        }

        long last() {
            return Lists.last(events).sequence();
        }

        Stream<StoredCommit> commits() {
            return events.stream().map(JournalEntry::commit).filter(Objects::nonNull);
        }
    }

    private final String name;
    private final HikariDataSource pool;
    private final Queue<Append> waiting = new ConcurrentLinkedQueue<>();
    private final ExecutorService appender = Executors.newSingleThreadExecutor(Threads.named("firn-journal-writer"));
    private final ExecutorService background = Executors.newSingleThreadExecutor(Threads.named("firn-journal-chores"));

    private Postgres(String name, HikariDataSource pool) {
        this.name = name;
        this.pool = pool;
    }

    static Postgres open(String url, @Nullable String user, @Nullable String password) {
        // Options may hold a password.
        String name = url.replaceFirst("\\?.*", "");
        HikariDataSource pool = null;
        try {
            pool = new HikariDataSource(settings(url, user, password));
            try (JournalConnection connection = new JournalConnection(pool.getConnection())) {
                PostgresSchema.prepare(connection, name);
            }
            return new Postgres(name, pool);
        } catch (SQLException | RuntimeException e) {
            if (pool != null) {
                pool.close();
            }
            throw e instanceof SqlException refusal
                    ? refusal
                    : Io.failure(
                            e,
                            "Cannot open the journal " + name + ": "
                                    + Objects.requireNonNullElse(e.getCause(), e)
                                            .getMessage()
                                    + " Check that firn.journal names the primary, and that its user may create tables in an empty schema.");
        }
    }

    private static HikariConfig settings(String url, @Nullable String user, @Nullable String password) {
        HikariConfig config = new HikariConfig();
        config.setDriverClassName("org.postgresql.Driver");
        config.setJdbcUrl(url);
        config.setUsername(user);
        config.setPassword(password);
        config.setPoolName("firn-journal");
        config.setThreadFactory(Threads.named("firn-journal-pool"));
        config.setMaximumPoolSize(8);
        config.setMinimumIdle(2);
        config.setConnectionTimeout(TimeUnit.SECONDS.toMillis(5));
        config.setValidationTimeout(TimeUnit.SECONDS.toMillis(2));
        // An acknowledged write must be on disk, the synchronous standby's too. Only remote_apply is as safe as on. The
        // session sets either, so that no later change of the server's default weakens it.
        config.setConnectionInitSql("""
                SELECT set_config('synchronous_commit',
                  CASE current_setting('synchronous_commit') WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, false);
                SET jit = off""");
        config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        // Checked for every connection: after a failover, the old primary may come back as a standby that lags.
        config.addDataSourceProperty("targetServerType", "primary");
        config.addDataSourceProperty("ApplicationName", "firn");
        config.addDataSourceProperty("socketTimeout", "20");
        config.addDataSourceProperty("tcpKeepAlive", "true");
        return config;
    }

    @Override
    public CompletableFuture<Void> append(String actor, List<JournalEntry> events) {
        Append append = new Append(actor, Lists.map(events, EventCompression::pack), new CompletableFuture<>());
        waiting.add(append);
        try {
            appender.execute(this::appendWaiting);
        } catch (RejectedExecutionException closed) {
            append.synced().completeExceptionally(closed);
        }
        return append.synced();
    }

    /** A statement takes one append for each actor. A second one waits for the next, as do all appends behind it. */
    private void appendWaiting() {
        Map<String, Append> group = new TreeMap<>();
        long bytes = 0;
        for (Append next = waiting.peek();
                next != null && group.size() < MAX_GROUP && bytes < MAX_GROUP_BYTES && !group.containsKey(next.actor());
                next = waiting.peek()) {
            bytes += next.commits().mapToLong(commit -> commit.payload().length).sum();
            group.put(next.actor(), waiting.remove());
        }
        if (group.isEmpty()) {
            return;
        }
        try {
            Set<String> accepted = read(connection -> offer(connection, group.values()));
            group.forEach((actor, append) -> settle(append, accepted.contains(actor)));
        } catch (SQLException | RuntimeException | OutOfMemoryError e) {
            group.values().forEach(append -> append.synced().completeExceptionally(e));
        }
    }

    private static void settle(Append append, boolean accepted) {
        if (accepted) {
            append.synced().complete(null);
        } else {
            append.synced().completeExceptionally(new TakenOver(append.actor()));
        }
    }

    private static Set<String> offer(JournalConnection connection, Collection<Append> group) throws SQLException {
        List<Offered<JournalEntry>> events = new ArrayList<>();
        List<Offered<StoredCommit>> commits = new ArrayList<>();
        for (Append append : group) {
            append.events().forEach(event -> events.add(new Offered<>(append.actor(), event)));
            append.commits().forEach(commit -> commits.add(new Offered<>(append.actor(), commit)));
        }
        return Set.copyOf(connection.query(
                APPEND,
                row -> row.getString(1),
                column(group, Append::actor, String[]::new),
                column(group, Append::expected, Long[]::new),
                column(group, Append::last, Long[]::new),
                column(group, append -> RowChecksum.HEAD.of(append.actor(), append.last()), Integer[]::new),
                column(group, append -> RowChecksum.TRIMMED.of(append.actor(), 0), Integer[]::new),
                column(events, Offered::actor, String[]::new),
                column(events, event -> event.row().sequence(), Long[]::new),
                column(events, event -> event.row().format(), String[]::new),
                column(events, event -> event.row().payload(), byte[][]::new),
                column(events, event -> RowChecksum.EVENT.of(event.actor(), event.row()), Integer[]::new),
                column(commits, Offered::actor, String[]::new),
                column(commits, commit -> commit.row().table(), String[]::new),
                column(commits, commit -> commit.row().sequence(), Long[]::new),
                column(commits, commit -> commit.row().payload(), byte[][]::new),
                column(commits, commit -> RowChecksum.of(commit.row()), Integer[]::new)));
    }

    private static <R, T> T[] column(Collection<R> rows, Function<R, T> value, IntFunction<T[]> array) {
        return rows.stream().map(value).toArray(array);
    }

    @Override
    public CompletableFuture<Void> erase(String actor) {
        return write(connection -> connection.update(ERASE, actor, actor, actor), true);
    }

    /** The statements' own condition says whether they are durable. */
    @Override
    public CompletableFuture<Void> write(Work<?> work, boolean durable) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        try {
            background.execute(() -> {
                try {
                    read(work);
                    done.complete(null);
                } catch (SQLException | RuntimeException | OutOfMemoryError e) {
                    done.completeExceptionally(e);
                }
            });
        } catch (RejectedExecutionException closed) {
            done.completeExceptionally(closed);
        }
        return done;
    }

    /** On the caller's thread, since such writes gain nothing by sharing a statement. */
    @Override
    public <T> T writeUnsynced(Work<T> work) throws SQLException {
        return read(work);
    }

    @Override
    public String unsynced() {
        return "set_config('synchronous_commit', 'off', true) IS NOT NULL";
    }

    @Override
    public <T> T transaction(Work<T> work) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            // A large journal takes longer than any other statement may. The pool restores the limit.
            connection.setNetworkTimeout(Runnable::run, (int) TimeUnit.HOURS.toMillis(1));
            connection.setAutoCommit(false);
            T result = work.on(new JournalConnection(connection));
            connection.commit();
            return result;
        }
    }

    @Override
    public <T> T read(Work<T> work) throws SQLException {
        try (JournalConnection connection = new JournalConnection(pool.getConnection())) {
            return work.on(connection);
        }
    }

    @Override
    public <T> T readAtOneInstant(Work<T> work) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            connection.setAutoCommit(false);
            return work.on(new JournalConnection(connection));
        }
    }

    @Override
    public long version(JournalConnection connection) throws SQLException {
        return PostgresSchema.version(connection);
    }

    /** The server ends the transaction of a node that is paused or cut off, which would keep all others from starting. */
    @Override
    public void lockVersion(JournalConnection connection) throws SQLException {
        connection.execute("SET LOCAL idle_in_transaction_session_timeout = '60s'; SELECT " + PostgresSchema.LOCK);
    }

    @Override
    public void createTables(JournalConnection connection) throws SQLException {
        connection.execute(PostgresSchema.TABLES);
    }

    /** PostgreSQL has no check that an ordinary user may run. */
    @Override
    public List<String> faults(JournalConnection connection) {
        return List.of();
    }

    @Override
    public boolean isInProcess() {
        return false;
    }

    @Override
    public OptionalLong time() throws SQLException {
        return OptionalLong.of(read(
                connection -> connection.number("SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint")));
    }

    @Override
    public String advice() {
        return "Check that PostgreSQL is running at " + name + ".";
    }

    @Override
    public void close() {
        appender.shutdown();
        background.shutdown();
        Threads.awaitEnd(appender);
        Threads.awaitEnd(background);
        pool.close();
    }
}
