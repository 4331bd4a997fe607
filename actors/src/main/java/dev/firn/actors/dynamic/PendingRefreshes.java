package dev.firn.actors.dynamic;

import dev.firn.actors.account.CatalogReplica;
import dev.firn.actors.account.CatalogState;
import dev.firn.actors.account.DependencyGraph;
import dev.firn.actors.account.QueryBinding;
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
 * The timestamps that a dynamic table has been asked for. Each goes upstream on arrival, and ends with an answer to all
 * who wait for it.
 */
final class PendingRefreshes {
    private final Entity<DynamicState> self;
    private final Progress progress;
    private final VersionManager custody;
    private final RefreshSchedule schedule;
    private final Health health;
    private final Runnable changed;
    private final NavigableMap<Long, PendingRefresh> open = new TreeMap<>();
    /** How the latest manual refreshes ended, for those who ask again. */
    private final Map<String, Reply<Refreshed>> outcomes = BoundedMaps.map(256);

    private @Nullable String suspendedInput;

    /** The last argument runs after a round has moved on in a turn of its own. */
    PendingRefreshes(
            Entity<DynamicState> self,
            Progress progress,
            VersionManager custody,
            RefreshSchedule schedule,
            Health health,
            Runnable changed) {
        this.self = self;
        this.progress = progress;
        this.custody = custody;
        this.schedule = schedule;
        this.health = health;
        this.changed = changed;
    }

    /** In ascending order. */
    List<PendingRefresh> all() {
        return List.copyOf(open.values());
    }

    Optional<PendingRefresh> first() {
        return Optional.ofNullable(open.firstEntry()).map(Map.Entry::getValue);
    }

    Optional<PendingRefresh> at(long timestamp) {
        return Optional.ofNullable(open.get(timestamp));
    }

    Optional<Reply<Refreshed>> outcomeOf(String request) {
        return Optional.ofNullable(outcomes.get(request));
    }

    /** Opens the round for a timestamp that the table has not reached, or joins it. */
    void join(long timestamp, Trigger trigger, long deadline, long revision, Consumer<PendingRefresh> waiter) {
        PendingRefresh round = open.get(timestamp);
        if (round != null) {
            waiter.accept(round);
            round.hurry(deadline);
            return;
        }
        round = new PendingRefresh(self, progress, timestamp, trigger, deadline, revision);
        open.put(timestamp, round);
        waiter.accept(round);
        bind(round);
    }

    private void bind(PendingRefresh round) {
        record Bound(QueryBinding binding, long revision) {}
        DependencyGraph graph = self.services().graph();
        CatalogReplica replica = self.services().account();
        CatalogState cached = replica.cached();
        long wanted = round.revision();
        Optional<QueryBinding> known = cached.revision() >= wanted ? graph.known(cached, self.id()) : Optional.empty();
        if (known.isPresent()) {
            round.bind(known.get(), cached.revision(), suspendedInput);
            return;
        }
        self.work(
                Workers.Pool.PLANNING,
                () -> {
                    CatalogState account = replica.atLeast(wanted);
                    return new Bound(graph.bind(account, self.id()), account.revision());
                },
                bound -> ifOpen(round, () -> round.bind(bound.binding(), bound.revision(), suspendedInput)),
                problem -> ifOpen(round, () -> failedToBind(round, problem)));
    }

    private void failedToBind(PendingRefresh round, Problem problem) {
        health.futile(round, () -> round.conditions(problem))
                .ifPresentOrElse(suspension -> suspended(round, suspension), () -> failed(round, problem));
    }

    private void ifOpen(PendingRefresh round, Runnable action) {
        if (open.containsValue(round)) {
            action.run();
            changed.run();
        }
    }

    void answered(InputAnswer answer) {
        PendingRefresh round = open.get(answer.timestamp());
        String input = answer.input();
        if (round == null || !round.awaits(input)) {
            if (round == null && answer instanceof InputAnswer.Available) {
                self.sendToTable(input, new ReadMessage.Release(ReadAt.hold(self.id(), answer.timestamp())));
            }
            return;
        }
        boolean knownSuspended = input.equals(suspendedInput);
        suspendedInput = knownSuspended ? null : suspendedInput;
        String name = self.services().account().cached().nameOf(input);
        if (answer instanceof InputAnswer.Available available) {
            round.accept(available);
        } else if (answer instanceof InputAnswer.Passed passed) {
            skip(round, "The input " + name + " had already moved past this timestamp.");
            passed(round, passed.reached());
        } else if (answer instanceof InputAnswer.Failed failed) {
            inputFailed(round, name, failed.problem());
        } else if (answer instanceof InputAnswer.Suspended suspended) {
            if (!knownSuspended) {
                String until = suspended.suspension().problem() == null ? "it is resumed." : "the failure has ended.";
                skip(round, "The input " + name + " is suspended. Refreshes go on once " + until);
            }
            suspendedInput = input;
            suspended(round, suspended.suspension().inheritedFrom(input));
        }
    }

    private void inputFailed(PendingRefresh round, String name, Problem cause) {
        Problem problem = cause.code() == ErrorCode.UPSTREAM_FAILED
                ? cause
                : new Problem(
                        ErrorCode.UPSTREAM_FAILED,
                        Problems.shorten("The input " + name + " failed to refresh: " + cause.text()),
                        null,
                        cause.row());
        if (health.suspensionOf(round).isEmpty()) {
            progress.note(round.ended(State.UPSTREAM_FAILED, null, problem));
        }
        refuse(round, problem);
    }

    /** A manual refresh is never skipped: its client asks again. */
    private void skip(PendingRefresh round, String reason) {
        if (round.isScheduled() && health.suspension() == null) {
            progress.note(round.ended(State.SKIPPED, reason, null));
        }
    }

    /** Ends a round that could not run. */
    void failed(PendingRefresh round, Problem problem) {
        health.failed(round, round.ended(State.FAILED, null, problem), problem, 0);
        refuse(round, problem);
    }

    void refuse(PendingRefresh round, Problem problem) {
        schedule.setBehind(false);
        Optional<Suspension> suspension = health.suspensionOf(round);
        if (suspension.isPresent()) {
            suspended(round, suspension.get());
            return;
        }
        end(
                round,
                read -> custody.answer(read, new InputAnswer.Failed(self.id(), round.timestamp, problem)),
                Reply.refused(problem));
    }

    void suspended(PendingRefresh round, Suspension suspension) {
        end(
                round,
                read -> custody.answer(read, new InputAnswer.Suspended(self.id(), round.timestamp, suspension)),
                Reply.of(new Refreshed(null, round.timestamp)));
    }

    void passed(PendingRefresh round, long reached) {
        schedule.setBehind(true);
        round.passedAt = reached;
        end(
                round,
                read -> custody.answer(read, new InputAnswer.Passed(self.id(), round.timestamp, reached)),
                Reply.of(new Refreshed(null, reached)));
    }

    /** Ends a round that the table has reached, with its refresh, or that a later one has overtaken. */
    void reached(PendingRefresh round, @Nullable RefreshRecord refresh) {
        end(round, this::answerFromThePast, Reply.of(new Refreshed(refresh, progress.reached())));
    }

    /**
     * A manual refresh must see the DDL before it, so it takes no answer that was found under an older catalog. A scheduled
     * one does, unless the table may have been redefined since.
     */
    void answerFromThePast(ReadAt read) {
        boolean anyCatalog = read.trigger() == Trigger.SCHEDULED
                && self.services().account().cached().revision() >= read.revision()
                && progress.redefinition().isEmpty();
        progress.spanAt(read.timestamp())
                .filter(span -> anyCatalog || span.revision() >= read.revision())
                .ifPresentOrElse(
                        span -> custody.offer(read, span.version(), span.since(), schedule.longestRun()),
                        () -> custody.answer(
                                read, new InputAnswer.Passed(self.id(), read.timestamp(), progress.reached())));
    }

    void tell(DynamicTableMessage.Refresh client, Reply<Refreshed> outcome) {
        outcomes.put(client.id(), outcome);
        self.answer(client, outcome);
    }

    void forget(String request) {
        outcomes.put(request, Reply.refused(Problems.CANCELLED));
    }

    private void end(PendingRefresh round, Consumer<ReadAt> toConsumer, Reply<Refreshed> toClients) {
        open.remove(round.timestamp);
        if (!round.clients.isEmpty()) {
            progress.write();
        }
        round.consumers.values().forEach(toConsumer);
        round.clients.values().forEach(client -> tell(client, toClients));
        round.close();
    }
}
