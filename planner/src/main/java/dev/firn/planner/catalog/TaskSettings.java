package dev.firn.planner.catalog;

import dev.firn.planner.time.Recurrence;
import dev.firn.planner.time.Ticks;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/** The options of a task or an alert, with their defaults. */
public record TaskSettings(TaskDefinition task) {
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
    public static OptionKey<Long> failureOption(boolean alert) {
        return alert ? OptionKey.ALERT_FAILURES : OptionKey.TASK_FAILURES;
    }

    public <T> Optional<T> get(OptionKey<T> key) {
        return task.options().get(key);
    }

    /** When it is due, if it is started and has a schedule. */
    public Optional<Recurrence> recurrence() {
        return get(OptionKey.SCHEDULE)
                .filter(schedule -> task.state().started())
                .map(schedule -> Recurrence.of(schedule, task.state().since()));
    }

    /** Whether it waits for a stream to have data, and for nothing else. */
    public boolean isTriggered() {
        return !task.alert()
                && !followsOthers()
                && get(OptionKey.SCHEDULE).isEmpty()
                && task.condition() != null
                && task.condition().toUpperCase(Locale.ROOT).contains(HAS_DATA);
    }

    /** Whether it was defined as a child or a finalizer, even if the tasks that it follows have been dropped. */
    public boolean followsOthers() {
        return !task.after().isEmpty() || get(OptionKey.FINALIZE).isPresent();
    }

    public Overlap overlap() {
        return get(OptionKey.OVERLAP).orElse(Overlap.NO_OVERLAP);
    }

    public long retries() {
        return get(OptionKey.RETRIES).orElse(0L);
    }

    public long triggerMicros() {
        return get(OptionKey.TRIGGER_INTERVAL).orElse(30L) * Ticks.SECOND;
    }

    /** Whether so many failures in a row suspend it. */
    public boolean haltsAfter(int failures) {
        long limit = get(failureOption(task.alert())).orElse(task.alert() ? 0L : 10L);
        return task.state().started() && limit > 0 && failures >= limit;
    }

    /** Its own time limit, or else its root's. */
    public long timeoutMillis(TaskSettings root) {
        return get(OptionKey.TASK_TIMEOUT)
                .or(() -> root.get(OptionKey.TASK_TIMEOUT))
                .orElse(Duration.ofHours(1).toMillis());
    }
}
