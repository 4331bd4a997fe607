package dev.firn.planner.catalog;

import dev.firn.planner.time.Recurrence;
import dev.firn.planner.time.Ticks;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/** The options of a task or an alert, with their defaults. */
public record TaskSettings(TaskDefinition task) {
    public static final String WAREHOUSE = "WAREHOUSE";
    public static final String SCHEDULE = "SCHEDULE";
    /** Holds the id of the root. */
    public static final String FINALIZE = "FINALIZE";

    public static final String CONFIG = "CONFIG";
    public static final String OVERLAP = "OVERLAP_POLICY";
    public static final String TIMEOUT = "USER_TASK_TIMEOUT_MS";
    public static final String RETRIES = "TASK_AUTO_RETRY_ATTEMPTS";
    public static final String TRIGGER_INTERVAL = "USER_TASK_MINIMUM_TRIGGER_INTERVAL_IN_SECONDS";
    public static final String HAS_DATA = "SYSTEM$STREAM_HAS_DATA";

    /** What may still be running when a graph starts again: nothing, all but its root, or anything. */
    public enum Overlap {
        NO_OVERLAP,
        ALLOW_CHILD_OVERLAP,
        ALLOW_ALL_OVERLAP
    }

    public static TaskSettings of(CatalogObject task) {
        return new TaskSettings((TaskDefinition) task.definition());
    }

    /** The option that says after how many failures in a row this kind is suspended. */
    public static String failureOption(boolean alert) {
        return alert ? "SUSPEND_ALERT_AFTER_NUM_FAILURES" : "SUSPEND_TASK_AFTER_NUM_FAILURES";
    }

    public Optional<String> text(String option) {
        return Optional.ofNullable(task.options().get(option));
    }

    public Optional<Long> number(String option) {
        return text(option).map(Long::valueOf);
    }

    /** When it is due, if it is started and has a schedule. */
    public Optional<Recurrence> recurrence() {
        return text(SCHEDULE)
                .filter(schedule -> task.state().started())
                .map(schedule -> Recurrence.of(schedule, task.state().since()));
    }

    /** Whether it waits for a stream to have data, and for nothing else. */
    public boolean isTriggered() {
        return !task.alert()
                && !followsOthers()
                && text(SCHEDULE).isEmpty()
                && task.condition() != null
                && task.condition().toUpperCase(Locale.ROOT).contains(HAS_DATA);
    }

    /** Whether it was made a child or a finalizer, though what it follows may be gone. */
    public boolean followsOthers() {
        return !task.after().isEmpty() || text(FINALIZE).isPresent();
    }

    public Overlap overlap() {
        return text(OVERLAP).map(Overlap::valueOf).orElse(Overlap.NO_OVERLAP);
    }

    public long retries() {
        return number(RETRIES).orElse(0L);
    }

    public long triggerMicros() {
        return number(TRIGGER_INTERVAL).orElse(30L) * Ticks.SECOND;
    }

    /** Whether so many failures in a row suspend it. */
    public boolean haltsAfter(int failures) {
        long limit = number(failureOption(task.alert())).orElse(task.alert() ? 0L : 10L);
        return task.state().started() && limit > 0 && failures >= limit;
    }

    /** Its own time limit, or else its root's. */
    public long timeoutMillis(TaskSettings root) {
        return number(TIMEOUT)
                .or(() -> root.number(TIMEOUT))
                .orElse(Duration.ofHours(1).toMillis());
    }
}
