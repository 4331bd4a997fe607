package dev.firn.loadtests.chaos;

import dev.firn.planner.syntax.Name;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** What runs against the cluster during one seed, in a schema of its own, and what must hold of it. */
interface Workload {
    /** Something that a client does. It throws if a statement fails. */
    @FunctionalInterface
    interface Step {
        void take(FailoverClient caller, Random random);
    }

    List<String> setUp();

    /** By name. Every node has a writer that takes them in turn. */
    Map<String, Step> writes();

    /** By name. Each has a client of its own. */
    Map<String, Step> others();

    /** A table of numbers that a subscriber in each node follows. */
    Optional<String> followed();

    /** Looks at a dynamic table while faults go on. */
    void sample(FailoverClient caller, RecoveryMonitor.Shown table);

    /** Checks everything, once the faults are healed and the clients have stopped. */
    void check(FailoverClient caller);

    /** Has Firn recompute a table at its data timestamp. */
    static void verify(FailoverClient caller, String table, ChaosLog log) {
        String row = caller.rows("ALTER DYNAMIC TABLE " + Name.spell(List.of(table)) + " VERIFY")
                .get(0);
        if (!row.startsWith("0|0|")) {
            log.violation(table + " differs from its query. Missing rows, extra rows and data timestamp: " + row);
        }
        log.count("Checks", "VERIFY");
    }
}
