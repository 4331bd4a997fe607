package dev.firn.planner.catalog;

import dev.firn.planner.time.Recurrence;
import dev.firn.planner.time.Ticks;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A task or an alert.
 *
 * @param body the text of its statement
 * @param condition a task's WHEN, or the statement whose rows set an alert off
 * @param after the ids of its predecessors, which may be gone
 */
public record TaskDefinition(
        boolean alert, String body, @Nullable String condition, List<String> after, StoredOptions options, State state)
        implements Definition {
    public static final String HAS_DATA = "SYSTEM$STREAM_HAS_DATA";

    /** What may still be running when a graph starts again: nothing, all but its root, or anything. */
    public enum Overlap {
        NO_OVERLAP,
        ALLOW_CHILD_OVERLAP,
        ALLOW_ALL_OVERLAP
    }

    /**
     * Whether it runs by itself.
     *
     * @param since when it was last resumed, which is where an interval counts from
     * @param reason why it is suspended, unless it has never run
     */
    public record State(
            boolean started,
            long resumptions,
            long since,
            @Nullable Long suspendedAt,
            @Nullable String reason) {
        public static final State NEW = new State(false, 0, 0, null, null);
    }

    @Override
    public ObjectKind kind() {
        return alert ? ObjectKind.ALERT : ObjectKind.TASK;
    }

    public TaskDefinition doing(String newBody, @Nullable String newCondition) {
        return new TaskDefinition(alert, newBody, newCondition, after, options, state);
    }

    public TaskDefinition with(List<String> newAfter, StoredOptions newOptions) {
        return new TaskDefinition(alert, body, condition, newAfter, newOptions, state);
    }

    public TaskDefinition resumed(long now) {
        return state.started() ? this : in(new State(true, state.resumptions() + 1, now, state.suspendedAt(), null));
    }

    public TaskDefinition suspended(long now, String reason) {
        return state.started() ? in(new State(false, state.resumptions(), state.since(), now, reason)) : this;
    }

    private TaskDefinition in(State changed) {
        return new TaskDefinition(alert, body, condition, after, options, changed);
    }

    public static TaskDefinition of(CatalogObject object) {
        return (TaskDefinition) object.definition();
    }

    /** The option that says after how many failures in a row this kind is suspended. */
    public static OptionKey<Long> failureOption(boolean alert) {
        return alert ? OptionKey.ALERT_FAILURES : OptionKey.TASK_FAILURES;
    }

    public <T> Optional<T> get(OptionKey<T> key) {
        return options.get(key);
    }

    /** When it is due, if it is started and has a schedule. */
    public Optional<Recurrence> recurrence() {
        return get(OptionKey.SCHEDULE)
                .filter(schedule -> state.started())
                .map(schedule -> Recurrence.of(schedule, state.since()));
    }

    /** Whether it waits for a stream to have data, and for nothing else. */
    public boolean isTriggered() {
        return !alert
                && !followsOthers()
                && get(OptionKey.SCHEDULE).isEmpty()
                && condition != null
                && condition.toUpperCase(Locale.ROOT).contains(HAS_DATA);
    }

    /** Whether it was defined as a child or a finalizer, even if the tasks that it follows have been dropped. */
    public boolean followsOthers() {
        return !after.isEmpty() || get(OptionKey.FINALIZE).isPresent();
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

    /** Whether that many failures in a row suspend it. */
    public boolean haltsAfter(int failures) {
        long limit = get(failureOption(alert)).orElse(alert ? 0L : 10L);
        return state.started() && limit > 0 && failures >= limit;
    }

    /** Its own time limit, or else its root's. */
    public long timeoutMillis(TaskDefinition root) {
        return get(OptionKey.TASK_TIMEOUT)
                .or(() -> root.get(OptionKey.TASK_TIMEOUT))
                .orElse(Duration.ofHours(1).toMillis());
    }
}
