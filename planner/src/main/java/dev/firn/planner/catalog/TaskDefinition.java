package dev.firn.planner.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A task or an alert. See {@link TaskSettings} for its options.
 *
 * @param body the text of its statement
 * @param condition a task's WHEN, or the statement whose rows set an alert off
 * @param after the ids of its predecessors, which may be gone
 */
public record TaskDefinition(
        boolean alert, String body, @Nullable String condition, List<String> after, StoredOptions options, State state)
        implements Definition {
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
}
