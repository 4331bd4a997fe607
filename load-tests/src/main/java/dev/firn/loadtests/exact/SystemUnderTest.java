package dev.firn.loadtests.exact;

import com.google.common.base.Joiner;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Firn, as a scenario drives it. It starts with the scenario's tables, empty. */
interface SystemUnderTest extends AutoCloseable {
    void write(String sql);

    void view(Step.View view);

    void create(Step.Create table);

    /** Refreshes the tables, which come after all that they read, to one later instant. Gives those that had work. */
    Set<String> refresh(List<String> names);

    void disturb(Step.Disturbance disturbance);

    /** The table's rows, each as its cells joined by bars. */
    List<String> rows(String name);

    /** Whether VERIFY finds the table equal to a recompute. */
    boolean verifies(String name);

    @Override
    void close();

    static String line(List<? extends @Nullable Object> cells) {
        return Joiner.on('|').useForNull("NULL").join(cells);
    }

    /** Throws unless the two hold the same rows, in any order. */
    static void compare(String what, List<String> found, List<String> expected) {
        Multiset<String> has = HashMultiset.create(found);
        Multiset<String> wants = HashMultiset.create(expected);
        if (!has.equals(wants)) {
            throw new IllegalStateException(what + " has the extra rows " + Multisets.difference(has, wants)
                    + ", and lacks " + Multisets.difference(wants, has));
        }
    }
}
