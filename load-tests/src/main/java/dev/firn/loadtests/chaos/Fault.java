package dev.firn.loadtests.chaos;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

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

    /** Whether it costs a node its life. Such faults follow each other, while the rest run beside them. */
    final boolean deadly;

    Fault(boolean deadly) {
        this.deadly = deadly;
    }

    /** A seed's faults: one in five deadly, if both sorts are allowed. Those rotate, so that a few seeds meet them all. */
    static List<Fault> schedule(long seed, int count, Set<Fault> allowed) {
        List<Fault> deadly =
                allowed.stream().filter(fault -> fault.deadly).sorted().toList();
        List<Fault> rest = new ArrayList<>(
                allowed.stream().filter(fault -> !fault.deadly).sorted().toList());
        Collections.shuffle(rest, new Random(new SplittableRandom(seed).nextLong()));
        int deaths = deadly.isEmpty() ? 0 : rest.isEmpty() ? count : (count + 4) / 5;
        return IntStream.range(0, count)
                .mapToObj(i -> i < deaths
                        ? deadly.get(Math.floorMod(seed * deaths + i, deadly.size()))
                        : rest.get(i % rest.size()))
                .toList();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
