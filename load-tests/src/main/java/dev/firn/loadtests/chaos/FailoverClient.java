package dev.firn.loadtests.chaos;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.frontend.client.Client;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A client that prefers one node, and moves to another while that does not answer. For one thread. */
final class FailoverClient implements AutoCloseable {
    private static final Set<ErrorCode> BROKEN = Set.of(ErrorCode.UNAVAILABLE, ErrorCode.SESSION_GONE);

    /** The failures that a fault explains. Any other is a violation. */
    private static final Set<ErrorCode> EXPECTED = Set.of(
            ErrorCode.UNAVAILABLE,
            ErrorCode.SESSION_GONE,
            ErrorCode.CONFLICT,
            // A request that was resent while its node stopped. Its outcome is unknown, as with UNAVAILABLE.
            ErrorCode.ALREADY_APPLIED,
            ErrorCode.STORAGE,
            ErrorCode.CANCELLED,
            ErrorCode.LOCK_TIMEOUT,
            ErrorCode.UPSTREAM_FAILED);

    private final Testbed testbed;
    private final ChaosLog log;
    private final int preferred;
    private int at;
    private @Nullable Client client;
    private String schema = "PUBLIC";
    private String used = "";

    FailoverClient(Testbed testbed, ChaosLog log, int number) {
        this.testbed = testbed;
        this.log = log;
        preferred = number % testbed.members.size();
        at = preferred;
    }

    void use(String name) {
        schema = name;
    }

    /** Call it before a write, so that a failure to connect is not taken for a write with an unknown outcome. */
    Client connect() {
        if (client == null) {
            int tried = at;
            at = (at + 1) % testbed.members.size();
            client = testbed.connect(testbed.members.get(tried));
            at = tried;
            used = "";
        }
        if (!used.equals(schema)) {
            client.execute("USE SCHEMA FIRN." + schema);
            used = schema;
        }
        return client;
    }

    /** Goes back to its own node once that is ready, so that the callers do not all gather on the longest-lived. */
    void returnToPreferredNode() {
        if (at != preferred && testbed.members.get(preferred).node().isReady()) {
            close();
            at = preferred;
        }
    }

    /** A statement's rows, each with its cells between bars. */
    List<String> rows(String sql) {
        List<String> rows = new ArrayList<>();
        connect().execute(sql).rows().forEach(row -> rows.add(String.join("|", row)));
        return rows;
    }

    void run(String sql) {
        connect().execute(sql);
    }

    /** Does the work, and says whether it succeeded. After a failure no transaction is open. */
    boolean attempt(String name, Runnable work) {
        try {
            work.run();
            log.count("Work that succeeded", name);
            return true;
        } catch (SqlException e) {
            String message = e.problem().message();
            log.count("Failures that clients saw", e.code().number() + " " + message.replaceAll("\\S*\\d\\S*", "_"));
            if (!EXPECTED.contains(e.code())) {
                log.violation(name + " failed with " + e.code().number() + ": " + message);
            }
            recover(e);
            return false;
        }
    }

    private void recover(SqlException failure) {
        try {
            if (client != null && BROKEN.contains(failure.code())) {
                close();
                at = (at + 1) % testbed.members.size();
            } else if (client != null && client.inTransaction()) {
                client.execute("ROLLBACK");
            }
        } catch (SqlException e) {
            close();
        }
    }

    @Override
    public void close() {
        if (client != null) {
            client.close();
            client = null;
        }
    }
}
