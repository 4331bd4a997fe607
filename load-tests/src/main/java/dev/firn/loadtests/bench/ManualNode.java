package dev.firn.loadtests.bench;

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
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node on a clock that stands still until it is moved, as in the test kit, but with its folder and engine in reach. */
public final class ManualNode implements AutoCloseable {
    private final ManualClock clock;
    private final Path folder;
    private final Tuning tuning;
    private Instance instance;
    private Connection connection;

    public ManualNode(Path folder, Tuning tuning) {
        this(folder, tuning, Instant.parse("2030-01-01T00:00:00Z"));
    }

    public ManualNode(Path folder, Tuning tuning, Instant now) {
        clock = new ManualClock(Micros.of(now));
        this.folder = folder;
        this.tuning = tuning;
        start();
    }

    private void start() {
        instance = Instance.start(() -> Engine.start(DataFolder.open(folder), NodeConfig.EMBEDDED, clock, tuning));
        connection = Firn.wrap(() -> instance).connect();
    }

    public Engine engine() {
        return instance.engine();
    }

    /** It is a new one after a restart. */
    public Connection connection() {
        return connection;
    }

    /** Runs a statement, and gives its rows as text. */
    public List<List<@Nullable String>> run(String sql) {
        try (Result result = connection.execute(sql)) {
            return result.text();
        }
    }

    public Instant now() {
        return Micros.toInstant(clock.now());
    }

    /** Moves the clock in one step, and waits until what is then due has run. */
    public void skip(Duration time) {
        awaitIdle();
        advance(time);
        awaitIdle();
    }

    /** Moves the clock without waiting. Work that is under way loses its holds if the step is long. */
    public void advance(Duration time) {
        clock.advance(Clock.micros(time));
    }

    public void awaitIdle() {
        engine().node().awaitIdle();
    }

    /** Stops the node and starts it again. */
    public void restart() {
        instance.close();
        // A table that has been read stamps its next commit up to a second ahead when it starts again.
        clock.advanceSeconds(1);
        start();
    }

    /** An instant as SQL, for AT and END. */
    public static String timestamp(Instant instant) {
        return "TIMESTAMP => TO_TIMESTAMP_LTZ(" + Micros.of(instant) + ", 6)";
    }

    @Override
    public void close() {
        instance.close();
    }
}
