package dev.firn.loadtests.chaos;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/**
 * The checker's own record of the writes to one table. Each row has an id that is inserted once, and a count that only
 * goes up. A write is in doubt from its beginning until it is acknowledged or known to have failed, so perhaps for ever.
 */
final class WriteHistory {
    /** What a write does to its row. */
    enum Write {
        INSERT,
        INCREMENT,
        DELETE
    }

    record Effect(long id, Write write) {}

    /** What had been acknowledged at some moment. */
    record Acknowledged(Map<Effect, Integer> counts) {}

    private final Map<Effect, Integer> acknowledged = new HashMap<>();
    private final Map<Effect, Integer> possible = new HashMap<>();
    private final List<Long> inserted = new ArrayList<>();

    /** Runs the statement that decides a write. Only a conflict promises that nothing happened. */
    void record(long id, Write write, Runnable statement) {
        Effect effect = new Effect(id, write);
        add(possible, effect, 1);
        try {
            statement.run();
        } catch (SqlException e) {
            add(possible, effect, e.code() == ErrorCode.CONFLICT ? -1 : 0);
            throw e;
        }
        acknowledge(effect);
    }

    private synchronized void add(Map<Effect, Integer> counts, Effect effect, int more) {
        counts.merge(effect, more, Integer::sum);
    }

    private synchronized void acknowledge(Effect effect) {
        add(acknowledged, effect, 1);
        if (effect.write() == Write.INSERT) {
            inserted.add(effect.id());
        }
    }

    /** One of the latest rows whose insert was acknowledged. */
    synchronized Optional<Long> recent(Random random) {
        return inserted.isEmpty()
                ? Optional.empty()
                : Optional.of(inserted.get(inserted.size() - 1 - random.nextInt(Math.min(8, inserted.size()))));
    }

    /** To be taken before the rows are read. */
    synchronized Acknowledged acknowledged() {
        return new Acknowledged(Map.copyOf(acknowledged));
    }

    /** What is wrong with rows, each an id and its count, that were read since. */
    synchronized List<String> judge(Acknowledged before, List<long[]> rows) {
        List<String> wrong = new ArrayList<>();
        Set<Long> found = new HashSet<>();
        for (long[] row : rows) {
            long id = row[0];
            int least = count(before.counts(), id, Write.INCREMENT);
            int most = count(possible, id, Write.INCREMENT);
            if (!found.add(id)) {
                wrong.add("row " + id + " is there twice");
            } else if (count(possible, id, Write.INSERT) == 0) {
                wrong.add("row " + id + " is there, though its insert was refused");
            } else if (count(before.counts(), id, Write.DELETE) > 0) {
                wrong.add("row " + id + " is there after its acknowledged delete");
            } else if (row[1] < least || row[1] > most) {
                wrong.add("row " + id + " shows " + row[1] + " updates, and had from " + least + " to " + most);
            }
        }
        for (Effect effect : before.counts().keySet()) {
            if (effect.write() == Write.INSERT
                    && !found.contains(effect.id())
                    && count(possible, effect.id(), Write.DELETE) == 0) {
                wrong.add("the acknowledged row " + effect.id() + " is lost");
            }
        }
        return wrong;
    }

    private static int count(Map<Effect, Integer> counts, long id, Write write) {
        return counts.getOrDefault(new Effect(id, write), 0);
    }
}
