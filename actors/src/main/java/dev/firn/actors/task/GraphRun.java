package dev.firn.actors.task;

import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.TaskRun;
import dev.firn.actors.protocol.TaskRun.GraphAttempt;
import dev.firn.actors.protocol.TaskRun.State;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.catalog.TaskGraph;
import dev.firn.planner.error.Problem;
import dev.firn.planner.plan.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;

/**
 * One run of a root and all that follows it.
 *
 * @param request the id of the EXECUTE that it answers
 * @param retries how many automatic ones it has had
 * @param members the tasks that have begun, by id
 */
record GraphRun(
        GraphAttempt occasion,
        @Nullable String request,
        @Nullable String config,
        int retries,
        boolean cancelled,
        Map<String, Member> members) {
    /**
     * A task's part in the run.
     *
     * @param certain false if its node stopped, so that it may have taken effect and must not be retried unasked
     */
    record Member(
            String queryId,
            long startedAt,
            State state,
            @Nullable Problem problem,
            @Nullable String returnValue,
            boolean certain) {
        boolean failed() {
            return state == State.FAILED || state == State.FAILED_AND_AUTO_SUSPENDED;
        }
    }

    static GraphRun of(GraphAttempt occasion, @Nullable String request, @Nullable String config) {
        return new GraphRun(occasion, request, config, 0, false, Map.of());
    }

    String id() {
        return occasion.group();
    }

    GraphRun with(String task, Member member) {
        return new GraphRun(
                occasion,
                request,
                config,
                retries,
                cancelled,
                HashTreePMap.from(members).plus(task, member));
    }

    GraphRun cancel() {
        return new GraphRun(occasion, request, config, retries, true, members);
    }

    /** The next attempt, which keeps what has succeeded, except for the finalizers. It is manual if it has a request. */
    GraphRun again(@Nullable String asked, List<String> finalizers) {
        Map<String, Member> kept = new HashMap<>(members);
        kept.values().removeIf(member -> member.state() != State.SUCCEEDED);
        finalizers.forEach(kept::remove);
        return asked == null
                ? new GraphRun(occasion.again(TaskRun.Cause.AUTOMATIC_RETRY), request, config, retries + 1, false, kept)
                : new GraphRun(occasion.again(TaskRun.Cause.MANUAL_RETRY), asked, config, 0, false, kept);
    }

    /** The history's row for one of its tasks that has not ended. */
    TaskRun openRow(String queryId, String task, TaskRun.@Nullable Subject subject, @Nullable Long startedAt) {
        State state = startedAt == null ? State.SCHEDULED : State.EXECUTING;
        return new TaskRun(queryId, task, subject, occasion, state, startedAt, null, null);
    }

    Optional<State> stateOf(String task) {
        return Optional.ofNullable(members.get(task)).map(Member::state);
    }

    boolean isExecuting() {
        return members.values().stream().anyMatch(member -> member.state() == State.EXECUTING);
    }

    /** Whether the root has had its turn. */
    boolean isPastRoot() {
        return stateOf(occasion.root())
                .filter(state -> state != State.EXECUTING)
                .isPresent();
    }

    /** Whether it failed by its own fault, which is what counts towards a suspension. */
    boolean failed() {
        return members.values().stream().anyMatch(member -> member.failed() && member.certain());
    }

    boolean mayRetry(TaskDefinition root) {
        return failed()
                && !cancelled
                && retries < root.retries()
                && members.values().stream().allMatch(Member::certain);
    }

    Optional<Problem> problem() {
        return members.values().stream()
                .filter(member -> member.problem() != null)
                .min(Comparator.comparingLong(Member::startedAt))
                .map(Member::problem)
                .or(() -> cancelled ? Optional.of(Problems.CANCELLED) : Optional.empty());
    }

    /** The tasks whose turn has come. A suspended child is passed over, as if it had succeeded. */
    List<CatalogObject> ready(TaskGraph graph, CatalogObject root) {
        if (cancelled) {
            return List.of();
        }
        List<CatalogObject> ready = new ArrayList<>();
        Set<String> passed = new HashSet<>();
        Set<String> reached = new HashSet<>();
        Deque<CatalogObject> turns = new ArrayDeque<>(List.of(root));
        while (!turns.isEmpty()) {
            CatalogObject task = turns.remove();
            Optional<State> state = stateOf(task.id());
            if (state.isEmpty() && (task.id().equals(root.id()) || isStarted(task))) {
                ready.add(task);
            } else if (state.orElse(State.SUCCEEDED) == State.SUCCEEDED) {
                passed.add(task.id());
                turns.addAll(Lists.filter(
                        graph.children(task),
                        child -> passed.containsAll(Lists.map(graph.predecessors(child), CatalogObject::id))
                                && reached.add(child.id())));
            }
        }
        return ready;
    }

    /** The finalizers still to run, once nothing else is. There are none for a root that never ran. */
    List<CatalogObject> finalizers(TaskGraph graph, CatalogObject root) {
        return stateOf(root.id()).orElse(State.SKIPPED) == State.SKIPPED
                ? List.of()
                : Lists.filter(graph.finalizers(root), task -> isStarted(task) && !members.containsKey(task.id()));
    }

    private static boolean isStarted(CatalogObject task) {
        return TaskDefinition.of(task).state().started();
    }
}
