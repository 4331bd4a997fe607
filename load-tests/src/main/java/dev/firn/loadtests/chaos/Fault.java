package dev.firn.loadtests.chaos;

import dev.firn.planner.plan.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;

/** What a run does to its cluster. */
enum Fault {
    KILL(true),
    KILL_COORDINATOR(true),
    PAUSE(true),
    PARTITION(true),
    ONE_SIDED_PARTITION(true),
    KILL_ALL(true),
    ROLLING_RESTART(true),
    BRIEF_PARTITION(false),
    JOURNAL_OUTAGE(false),
    JOURNAL_CRASH(false),
    LOST_ANSWER(false),
    LATE_COMMIT(false),
    STORE_ERRORS(false),
    FULL_DISK(false),
    DELETED_INBOXES(false),
    TORN_INBOXES(false),
    CLOCK_SKEW(false);

    /** Whether it ends a node's process. Such faults run one after another, while the rest run beside them. */
    final boolean killsNode;

    Fault(boolean killsNode) {
        this.killsNode = killsNode;
    }

    /**
     * A seed's faults. One in five kills a node, if both sorts are allowed. Those rotate, so that a few seeds cover
     * them all.
     */
    static List<Fault> schedule(long seed, int count, Set<Fault> allowed) {
        List<Fault> killsNode =
                allowed.stream().filter(fault -> fault.killsNode).sorted().toList();
        List<Fault> rest = new ArrayList<>(
                allowed.stream().filter(fault -> !fault.killsNode).sorted().toList());
        Collections.shuffle(rest, new Random(new SplittableRandom(seed).nextLong()));
        int kills = killsNode.isEmpty() ? 0 : rest.isEmpty() ? count : (count + 4) / 5;
        return Lists.generate(
                count,
                i -> i < kills
                        ? killsNode.get(Math.floorMod(seed * kills + i, killsNode.size()))
                        : rest.get(i % rest.size()));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
