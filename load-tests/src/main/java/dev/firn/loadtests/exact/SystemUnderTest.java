package dev.firn.loadtests.exact;

import com.google.common.base.Joiner;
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
}
