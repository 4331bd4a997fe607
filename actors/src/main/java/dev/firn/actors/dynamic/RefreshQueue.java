package dev.firn.actors.dynamic;

import dev.firn.actors.catalog.replica.CatalogReplica;
import dev.firn.actors.catalog.replica.CatalogState;
import dev.firn.actors.catalog.replica.DependencyGraph;
import dev.firn.actors.catalog.replica.QueryBinding;
import dev.firn.actors.entity.BoundedMaps;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Workers;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.DynamicTableMessage.Refreshed;
import dev.firn.actors.protocol.InputAnswer;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.ReadMessage.ReadAt;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.RefreshRecord.State;
import dev.firn.actors.protocol.Reply;
import dev.firn.actors.protocol.Suspension;
import dev.firn.actors.protocol.Trigger;
import dev.firn.actors.stored.VersionManager;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A dynamic table's pending refreshes, by timestamp. Each asks its inputs as soon as it arrives, and ends with an
 * answer to all who wait for it.
 */
final class RefreshQueue {
    private final Entity<DynamicState> self;
    private final RefreshProgress progress;
    private final VersionManager versions;
    private final RefreshSchedule schedule;
    private final RefreshHealth health;
    private final NavigableMap<Long, PendingRefresh> open = new TreeMap<>();
    /** How the latest manual refreshes ended, for those who ask again. */
    private final Map<String, Reply<Refreshed>> outcomes = BoundedMaps.map(256);

    private @Nullable String suspendedInput;

    RefreshQueue(
            Entity<DynamicState> self,
            RefreshProgress progress,
            VersionManager versions,
            RefreshSchedule schedule,
            RefreshHealth health) {
        this.self = self;
        this.progress = progress;
        this.versions = versions;
        this.schedule = schedule;
        this.health = health;
    }

    /** In ascending order. */
    List<PendingRefresh> all() {
        return List.copyOf(open.values());
    }

    Optional<PendingRefresh> first() {
        return Optional.ofNullable(open.firstEntry()).map(Map.Entry::getValue);
    }

    boolean hasAtOrBefore(long timestamp) {
        return open.floorKey(timestamp) != null;
    }

    Optional<PendingRefresh> at(long timestamp) {
        return Optional.ofNullable(open.get(timestamp));
    }

    Optional<Reply<Refreshed>> outcomeOf(String request) {
        return Optional.ofNullable(outcomes.get(request));
    }

    /** Queues a refresh for a timestamp that the table has not reached, or joins the one that is queued. */
    void join(long timestamp, Trigger trigger, long deadline, long revision, Consumer<PendingRefresh> waiter) {
        PendingRefresh pending = open.get(timestamp);
        if (pending != null) {
            waiter.accept(pending);
            pending.hurry(deadline);
            return;
        }
        pending = new PendingRefresh(self, progress, timestamp, trigger, deadline, revision);
        open.put(timestamp, pending);
        waiter.accept(pending);
        bind(pending);
    }

    private void bind(PendingRefresh pending) {
        record Bound(QueryBinding binding, long revision) {}
        DependencyGraph graph = self.services().graph();
        CatalogReplica replica = self.services().catalog();
        CatalogState cached = replica.cached();
        long wanted = pending.revision();
        Optional<QueryBinding> known = cached.revision() >= wanted ? graph.known(cached, self.id()) : Optional.empty();
        if (known.isPresent()) {
            pending.bind(known.get(), cached.revision(), suspendedInput);
            return;
        }
        self.work(
                Workers.Pool.PLANNING,
                () -> {
                    CatalogState state = replica.atLeast(wanted);
                    return new Bound(graph.bind(state, self.id()), state.revision());
                },
                bound -> ifOpen(pending, () -> pending.bind(bound.binding(), bound.revision(), suspendedInput)),
                problem -> ifOpen(pending, () -> failedToBind(pending, problem)));
    }

    private void failedToBind(PendingRefresh pending, Problem problem) {
        health.futile(pending, () -> pending.conditions(problem))
                .ifPresentOrElse(suspension -> suspended(pending, suspension), () -> failed(pending, problem));
    }

    private void ifOpen(PendingRefresh pending, Runnable action) {
        if (open.containsValue(pending)) {
            action.run();
        }
    }

    void answered(InputAnswer answer) {
        PendingRefresh pending = open.get(answer.timestamp());
        String input = answer.input();
        if (pending == null || !pending.awaits(input)) {
            if (pending == null && answer instanceof InputAnswer.Available) {
                self.sendToTable(input, new ReadMessage.Release(ReadAt.hold(self.id(), answer.timestamp())));
            }
            return;
        }
        boolean knownSuspended = input.equals(suspendedInput);
        suspendedInput = knownSuspended ? null : suspendedInput;
        String name = self.catalogState().nameOf(input);
        if (answer instanceof InputAnswer.Available available) {
            pending.accept(available);
        } else if (answer instanceof InputAnswer.Passed passed) {
            skip(pending, "The input " + name + " had already moved past this timestamp.");
            passed(pending, passed.reached());
        } else if (answer instanceof InputAnswer.Failed failed) {
            inputFailed(pending, name, failed.problem());
        } else if (answer instanceof InputAnswer.Suspended suspended) {
            if (!knownSuspended) {
                String until = suspended.suspension().problem() == null ? "it is resumed." : "the failure has ended.";
                skip(pending, "The input " + name + " is suspended. Refreshes go on once " + until);
            }
            suspendedInput = input;
            suspended(pending, suspended.suspension().inheritedFrom(input));
        }
    }

    private void inputFailed(PendingRefresh pending, String name, Problem cause) {
        Problem problem = cause.code() == ErrorCode.UPSTREAM_FAILED
                ? cause
                : new Problem(
                        ErrorCode.UPSTREAM_FAILED,
                        Problems.shorten("The input " + name + " failed to refresh: " + cause.text()),
                        null,
                        cause.row());
        if (health.suspensionOf(pending).isEmpty()) {
            progress.note(pending.ended(State.UPSTREAM_FAILED, null, problem));
        }
        refuse(pending, problem);
    }

    /** A manual refresh is never skipped: its client asks again. */
    private void skip(PendingRefresh pending, String reason) {
        if (pending.isScheduled() && health.suspension() == null) {
            progress.note(pending.ended(State.SKIPPED, reason, null));
        }
    }

    /** Ends a refresh that could not run. */
    void failed(PendingRefresh pending, Problem problem) {
        health.failed(pending, pending.ended(State.FAILED, null, problem), problem, 0);
        refuse(pending, problem);
    }

    void refuse(PendingRefresh pending, Problem problem) {
        schedule.setBehind(false);
        schedule.setStalled(true);
        Optional<Suspension> suspension = health.suspensionOf(pending);
        if (suspension.isPresent()) {
            suspended(pending, suspension.get());
            return;
        }
        end(pending, read -> self.refuse(read, problem), Reply.refused(problem));
    }

    void suspended(PendingRefresh pending, Suspension suspension) {
        schedule.setStalled(true);
        end(
                pending,
                read -> versions.answer(read, new InputAnswer.Suspended(self.id(), pending.timestamp, suspension)),
                Reply.of(new Refreshed(null, pending.timestamp)));
    }

    void passed(PendingRefresh pending, long reached) {
        schedule.setBehind(true);
        pending.passedAt = reached;
        end(
                pending,
                read -> versions.answer(read, new InputAnswer.Passed(self.id(), pending.timestamp, reached)),
                Reply.of(new Refreshed(null, reached)));
    }

    /**
     * Ends a pending refresh whose timestamp the table has reached. There is no record if a later refresh overtook it.
     */
    void reached(PendingRefresh pending, @Nullable RefreshRecord refresh) {
        end(pending, this::answerReached, Reply.of(new Refreshed(refresh, progress.reached())));
    }

    /**
     * Answers a read of a timestamp that the table has reached. A manual refresh must see the DDL before it, so it gets
     * no version that was found under an older catalog. A scheduled one does, unless the table may have been redefined.
     */
    void answerReached(ReadAt read) {
        boolean anyCatalog = read.trigger() == Trigger.SCHEDULED
                && self.catalogState().revision() >= read.revision()
                && progress.redefinition().isEmpty();
        progress.spanAt(read.timestamp())
                .filter(span -> anyCatalog || span.revision() >= read.revision())
                .ifPresentOrElse(
                        span -> versions.offer(
                                read,
                                span.version(),
                                span.since(),
                                schedule.longestRun(),
                                read.watching() && progress.idleness().promise()),
                        () -> versions.answer(
                                read, new InputAnswer.Passed(self.id(), read.timestamp(), progress.reached())));
    }

    void tell(DynamicTableMessage.Refresh client, Reply<Refreshed> outcome) {
        outcomes.put(client.id(), outcome);
        self.answer(client, outcome);
    }

    void forget(String request) {
        outcomes.put(request, Reply.refused(Problems.CANCELLED));
    }

    private void end(PendingRefresh pending, Consumer<ReadAt> toConsumer, Reply<Refreshed> toClients) {
        open.remove(pending.timestamp);
        if (!pending.clients.isEmpty()) {
            progress.write();
        }
        pending.consumers.values().forEach(toConsumer);
        pending.clients.values().forEach(client -> tell(client, toClients));
        pending.close();
    }
}
