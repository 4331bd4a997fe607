package dev.firn.runtime.testkit;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.firn.actors.time.Clock;
import dev.firn.actors.time.ManualClock;
import dev.firn.cluster.NodeConfig;
import dev.firn.persistence.table.Tuning;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.Result;
import dev.firn.runtime.embedded.Instance;
import dev.firn.runtime.node.DataFolder;
import dev.firn.runtime.node.Engine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Firn on a temporary folder, whose clock stands still until a test moves it. Scheduled refreshes, tasks,
 * CURRENT_TIMESTAMP, retention and credits all follow that clock, and a refresh takes none of its time.
 *
 * <pre>{@code
 * try (FirnTestKit kit = FirnTestKit.start()) {
 *     kit.run(pipelineSql);
 *     kit.run("INSERT INTO orders VALUES (1, 25)");
 *     kit.advance(Duration.ofMinutes(1));
 *     assertEquals(List.of(List.of("25")), kit.query("SELECT total FROM revenue"));
 * }
 * }</pre>
 *
 * <p>It needs no test framework. Use it from one thread, and move the clock only between transactions: one that is open
 * loses its locks.
 */
public final class FirnTestKit implements AutoCloseable {
    private final ManualClock clock;
    private final Path folder;
    private final NodeConfig config;
    private @Nullable Instance instance;
    private Firn firn;
    private Connection connection;

    FirnTestKit(Path folder, NodeConfig config, Instant now) {
        this.clock = new ManualClock(Micros.of(now));
        this.config = config;
        this.folder = folder;
        firn = Firn.wrap(this::startInstance);
        connection = firn.connect();
    }

    /** Starts at midnight UTC on 1 January 2030. */
    public static FirnTestKit start() {
        return start(Instant.parse("2030-01-01T00:00:00Z"));
    }

    /** Starts at an instant. */
    public static FirnTestKit start(Instant now) {
        try {
            return new FirnTestKit(Files.createTempDirectory("firn-kit-"), NodeConfig.EMBEDDED, now);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Instance startInstance() {
        instance = Instance.start(() -> Engine.start(DataFolder.open(folder), config, clock, Tuning.DEFAULT));
        return instance;
    }

    Engine engine() {
        return requireNonNull(instance).engine();
    }

    private void awaitIdle() {
        engine().scrub().awaitIdle();
        engine().node().awaitIdle();
    }

    /** For more connections, and for the actor. It is a new one after a {@link #restart}. */
    public Firn firn() {
        return firn;
    }

    /** The connection that {@link #run} and {@link #query} use. */
    public Connection connection() {
        return connection;
    }

    /** Runs statements, and stops at the first that fails. */
    public void run(String script) {
        connection.executeScript(script).forEach(Result::close);
    }

    /** The rows of one statement, with each cell as the command line prints it, or null. */
    public List<List<@Nullable String>> query(String sql, @Nullable Object... parameters) {
        try (Result result = connection.execute(sql, parameters)) {
            return result.text();
        }
    }

    /** The time on the clock. */
    public Instant now() {
        return Micros.toInstant(clock.now());
    }

    /**
     * Lets time pass. The clock stops at each instant for which something is scheduled until that has run to its end, so
     * this returns with nothing under way. Each stop takes a few milliseconds.
     */
    public void advance(Duration time) {
        long end = clock.now() + micros(time);
        awaitIdle();
        while (clock.now() < end) {
            clock.advance(Math.min(end, clock.nextAlarm().orElse(end)) - clock.now());
            awaitIdle();
        }
    }

    /**
     * Moves the clock in one step, as if the machine had slept: what is overdue then runs once. This is the quick way
     * across days.
     */
    public void skip(Duration time) {
        awaitIdle();
        clock.advance(micros(time));
        awaitIdle();
    }

    private static long micros(Duration time) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("The clock cannot go back.");
        }
        return Clock.micros(time);
    }

    /** Closes Firn, and opens it again on the same data. The clock moves on by a second. */
    public void restart() {
        firn.close();
        // A table that has been read stamps its next commit up to a second ahead when it starts again.
        clock.advanceSeconds(1);
        firn = Firn.wrap(this::startInstance);
        connection = firn.connect();
    }

    /** Closes Firn, and deletes its data. */
    @Override
    public void close() {
        firn.close(Duration.ZERO);
        try {
            if (Files.exists(folder)) {
                MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
