package dev.firn.persistence.journal;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.SqlException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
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
import org.jspecify.annotations.Nullable;

/**
 * A journal in PostgreSQL. Every write of a node is one statement that commits by itself, so a node that is paused or
 * cut off never holds a lock.
 */
final class Postgres implements JournalDatabase {
    private static final int MAX_GROUP = 256;

    /** Moves each actor's head if it is where the writer expects it, and stores the events of those that moved. */
    private static final String APPEND = """
            WITH offered AS (
              SELECT * FROM unnest(?::text[], ?::bigint[], ?::text[], ?::bytea[]) AS o (actor, sequence, format, payload)),
            spans AS (SELECT actor, min(sequence) - 1 AS expected, max(sequence) AS last FROM offered GROUP BY actor),
            moved AS (
              UPDATE heads SET sequence = last FROM spans
              WHERE heads.actor = spans.actor AND heads.sequence = expected RETURNING heads.actor),
            begun AS (
              INSERT INTO heads SELECT actor, last FROM spans WHERE expected = 0 ON CONFLICT DO NOTHING RETURNING actor),
            accepted AS (TABLE moved UNION ALL TABLE begun),
            stored AS (INSERT INTO events SELECT * FROM offered WHERE actor IN (TABLE accepted)),
            brought AS (
              INSERT INTO commits SELECT owner, sequence, '', payload
              FROM unnest(?::text[], ?::text[], ?::bigint[], ?::bytea[]) AS c (actor, owner, sequence, payload)
              WHERE actor IN (TABLE accepted) ON CONFLICT (owner, sequence) DO UPDATE SET payload = excluded.payload)
            TABLE accepted""";

    private static final String ERASE = """
            WITH e AS (DELETE FROM events WHERE actor = ?), s AS (DELETE FROM snapshots WHERE actor = ?)
            DELETE FROM heads WHERE actor = ?""";

    private record Append(String actor, List<JournalEntry> events, CompletableFuture<Void> synced) {}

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
            try (Connection connection = pool.getConnection()) {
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
        config.setMaximumPoolSize(6);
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
        Append append = new Append(actor, events, new CompletableFuture<>());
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
        for (Append next = waiting.peek();
                next != null && group.size() < MAX_GROUP && !group.containsKey(next.actor());
                next = waiting.peek()) {
            group.put(next.actor(), waiting.remove());
        }
        if (group.isEmpty()) {
            return;
        }
        try {
            Set<String> accepted = read(connection -> offer(connection, group.values()));
            group.forEach((actor, append) -> settle(append, accepted.contains(actor)));
        } catch (SQLException | RuntimeException e) {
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

    private static Set<String> offer(Connection connection, Collection<Append> group) throws SQLException {
        List<JournalEntry> events =
                group.stream().flatMap(append -> append.events().stream()).toList();
        List<StoredCommit> commits =
                events.stream().map(JournalEntry::commit).filter(Objects::nonNull).toList();
        try (PreparedStatement statement = connection.prepareStatement(APPEND);
                ResultSet rows = JournalDatabase.bind(
                                statement,
                                group.stream()
                                        .flatMap(append ->
                                                append.events().stream().map(event -> append.actor()))
                                        .toArray(String[]::new),
                                events.stream()
                                        .mapToLong(JournalEntry::sequence)
                                        .toArray(),
                                events.stream().map(JournalEntry::format).toArray(String[]::new),
                                events.stream().map(JournalEntry::payload).toArray(byte[][]::new),
                                group.stream()
                                        .flatMap(append -> append.events().stream()
                                                .filter(event -> event.commit() != null)
                                                .map(event -> append.actor()))
                                        .toArray(String[]::new),
                                commits.stream().map(StoredCommit::table).toArray(String[]::new),
                                commits.stream().mapToLong(StoredCommit::sequence).toArray(),
                                commits.stream().map(StoredCommit::payload).toArray(byte[][]::new))
                        .executeQuery()) {
            Set<String> accepted = new HashSet<>();
            while (rows.next()) {
                accepted.add(rows.getString(1));
            }
            return accepted;
        }
    }

    @Override
    public String highest() {
        return "SELECT sequence FROM heads WHERE actor = ?";
    }

    @Override
    public CompletableFuture<Void> erase(String actor) {
        return write(connection -> JournalDatabase.update(connection, ERASE, actor, actor, actor));
    }

    @Override
    public CompletableFuture<Void> write(Work<?> work) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        try {
            background.execute(() -> {
                try {
                    read(work);
                    done.complete(null);
                } catch (SQLException | RuntimeException e) {
                    done.completeExceptionally(e);
                }
            });
        } catch (RejectedExecutionException closed) {
            done.completeExceptionally(closed);
        }
        return done;
    }

    @Override
    public void upgrade() throws SQLException {
        try (Connection connection = pool.getConnection()) {
            PostgresSchema.upgrade(connection);
        }
    }

    @Override
    public String unsynced() {
        return "set_config('synchronous_commit', 'off', true) IS NOT NULL";
    }

    /** On the caller's thread, since such writes gain nothing by sharing a statement. */
    @Override
    public <T> CompletableFuture<T> writeUnsynced(Work<T> work) {
        try {
            return CompletableFuture.completedFuture(read(work));
        } catch (SQLException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public <T> T read(Work<T> work) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            return work.on(connection);
        }
    }

    @Override
    public <T> T readAtOneInstant(Work<T> work) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            connection.setAutoCommit(false);
            return work.on(connection);
        }
    }

    @Override
    public <T> T fill(Work<T> work) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            // A large journal takes longer than any other statement may. The pool restores the limit.
            connection.setNetworkTimeout(Runnable::run, (int) TimeUnit.HOURS.toMillis(1));
            connection.setAutoCommit(false);
            T result = work.on(connection);
            JournalDatabase.update(
                    connection, "INSERT INTO heads SELECT actor, max(sequence) FROM events GROUP BY actor");
            connection.commit();
            return result;
        }
    }

    @Override
    public OptionalLong time() throws SQLException {
        return OptionalLong.of(read(connection -> JournalDatabase.number(
                connection, "SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint")));
    }

    @Override
    public boolean hasCommits(Connection connection) throws SQLException {
        return JournalDatabase.number(connection, "SELECT version FROM journal_format") >= 3;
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
