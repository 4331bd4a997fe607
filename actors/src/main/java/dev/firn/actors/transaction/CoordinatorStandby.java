package dev.firn.actors.transaction;

import dev.firn.actors.entity.Dispatch;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Standby;
import dev.firn.actors.protocol.CoordinatorMessage;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Tells readers how transactions ended. One without a decision counts as aborted, and is aborted once that can be recorded. */
final class CoordinatorStandby implements Standby {
    private final Entity<Decisions> self;
    private final Set<String> undecided = new HashSet<>();

    CoordinatorStandby(Entity<Decisions> self) {
        this.self = self;
    }

    @Override
    public Dispatch<CoordinatorMessage> dispatch() {
        return new Dispatch<CoordinatorMessage>()
                .on(CoordinatorMessage.Peek.class, this::peek)
                .refuseUnless(CoordinatorMessage.Decide.class, this::answerIfDecided)
                .refuse(CoordinatorMessage.Inquire.class)
                .ignore(
                        CoordinatorMessage.Waiting.class,
                        CoordinatorMessage.WaitEnded.class,
                        CoordinatorMessage.Acknowledge.class);
    }

    private boolean answerIfDecided(CoordinatorMessage.Decide decide) {
        Decisions.Decision decision = self.state().open().get(decide.transaction());
        if (decision != null) {
            self.reply(decide, new CoordinatorMessage.Verdict(decision.stamp()));
        }
        return decision != null;
    }

    private void peek(CoordinatorMessage.Peek peek) {
        Decisions.Decision decision = self.state().open().get(peek.transaction());
        if (decision == null) {
            undecided.add(peek.transaction());
        }
        self.replyIfCurrent(peek, new CoordinatorMessage.Verdict(decision == null ? null : decision.stamp()));
    }

    @Override
    public void recordPromises() {
        for (String transaction : undecided) {
            self.record(
                    new Decisions.Decided(transaction, new Decisions.Decision(null, List.of(), self.now()), List.of()));
        }
    }
}
