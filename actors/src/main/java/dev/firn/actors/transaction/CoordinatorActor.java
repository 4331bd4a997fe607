package dev.firn.actors.transaction;

import dev.firn.actors.entity.Dispatch;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.EntityType;
import dev.firn.actors.entity.Handler;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.CoordinatorMessage;
import dev.firn.actors.protocol.CoordinatorMessage.Acknowledge;
import dev.firn.actors.protocol.CoordinatorMessage.Decide;
import dev.firn.actors.protocol.CoordinatorMessage.Inquire;
import dev.firn.actors.protocol.CoordinatorMessage.Verdict;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.Request;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.transaction.Decisions.Decision;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.time.Ticks;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides transactions, each by one event, and tells their tables of a commit until all have applied it. A decision is
 * forgotten only after that, and once its writer has acknowledged it or an hour has passed.
 */
public final class CoordinatorActor implements Handler {
    public static final EntityType<?> TYPE = new EntityType<>(
            Decisions.class,
            id -> new Decisions(Map.of()),
            Decisions::apply,
            Map.of("decided/1", Decisions.Decided.class),
            CoordinatorActor::new,
            CoordinatorStandby::new);

    private static final long RETENTION = 3600 * Ticks.SECOND;
    private static final int FORGOTTEN_PER_EVENT = 256;

    private final Entity<Decisions> self;
    /** The tables that have yet to confirm each commit. */
    private final Map<String, Set<String>> unconfirmed = new HashMap<>();

    private final Set<String> acknowledged = new HashSet<>();
    private final WaitsFor waits;

    private CoordinatorActor(Entity<Decisions> self) {
        this.self = self;
        waits = new WaitsFor(self);
        self.state().open().forEach(this::announce);
    }

    @Override
    public Dispatch<CoordinatorMessage> dispatch() {
        return new Dispatch<CoordinatorMessage>()
                .on(Decide.class, this::commit)
                .on(Inquire.class, inquire -> abortIfUndecided(inquire, inquire.transaction()))
                .on(CoordinatorMessage.Peek.class, peek -> abortIfUndecided(peek, peek.transaction()))
                .on(Acknowledge.class, this::acknowledge)
                .on(CoordinatorMessage.Waiting.class, waits::waiting)
                .on(CoordinatorMessage.WaitEnded.class, ended -> waits.ended(ended.holder()));
    }

    private void commit(Decide request) {
        // Aborts are kept twice as long as a commit may be late, so no commit can follow an abort that was forgotten.
        boolean inTime = request.stamp() > self.now() - RETENTION / 2;
        self.reply(request, decide(request.transaction(), inTime ? request.stamp() : null, request.tables()));
    }

    private void abortIfUndecided(Request<Verdict> request, String transaction) {
        self.reply(request, decide(transaction, null, List.of()));
    }

    private void acknowledge(Acknowledge notice) {
        Decision decision = self.state().open().get(notice.transaction());
        if (decision != null && decision.stamp() != null) {
            acknowledged.add(notice.transaction());
        }
    }

    private Verdict decide(String transaction, @Nullable Long stamp, List<String> tables) {
        Decision decision = self.state().open().get(transaction);
        if (decision == null) {
            decision = new Decision(stamp, stamp == null ? List.of() : tables, self.now());
            List<String> forgotten = needless();
            forgotten.forEach(acknowledged::remove);
            self.record(new Decisions.Decided(transaction, decision, forgotten));
            announce(transaction, decision);
        }
        return new Verdict(decision.stamp());
    }

    private List<String> needless() {
        long longAgo = self.now() - RETENTION;
        return self.state().open().entrySet().stream()
                .filter(open -> !unconfirmed.containsKey(open.getKey()))
                .filter(open ->
                        acknowledged.contains(open.getKey()) || open.getValue().decidedAt() < longAgo)
                .map(Map.Entry::getKey)
                .limit(FORGOTTEN_PER_EVENT)
                .toList();
    }

    private void announce(String transaction, Decision decision) {
        for (String table : decision.tables()) {
            unconfirmed.computeIfAbsent(transaction, key -> new HashSet<>()).add(table);
            self.<TableMessage, Done>ask(
                    Address.table(table),
                    replyTo -> new TableMessage.Resolve(transaction, decision.stamp(), replyTo),
                    done -> confirmed(transaction, table),
                    problem -> {
                        if (problem.code() == ErrorCode.NOT_FOUND) {
                            confirmed(transaction, table);
                        }
                    });
        }
    }

    private void confirmed(String transaction, String table) {
        unconfirmed.computeIfPresent(transaction, (key, tables) -> {
            tables.remove(table);
            return tables.isEmpty() ? null : tables;
        });
    }
}
