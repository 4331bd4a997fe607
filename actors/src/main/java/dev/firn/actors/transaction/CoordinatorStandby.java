package dev.firn.actors.transaction;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Standby;
import dev.firn.actors.protocol.CoordinatorMessage;
import dev.firn.actors.protocol.Message;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tells readers how transactions ended. One without a decision counts as aborted, and is aborted once that can be recorded. */
final class CoordinatorStandby implements Standby {
    private final Entity<Decisions> self;
    private final Set<String> undecided = new HashSet<>();

    CoordinatorStandby(Entity<Decisions> self) {
        this.self = self;
    }

    @Override
    public boolean serve(Message message) {
        if (message instanceof CoordinatorMessage.Decide decide) {
            Optional<Decisions.Decision> stored =
                    Optional.ofNullable(self.state().open().get(decide.transaction()));
            stored.ifPresent(decision -> self.reply(decide, new CoordinatorMessage.Verdict(decision.stamp())));
            return stored.isPresent();
        }
        if (!(message instanceof CoordinatorMessage.Peek peek)) {
            return false;
        }
        Decisions.Decision decision = self.state().open().get(peek.transaction());
        if (decision == null) {
            undecided.add(peek.transaction());
        }
        self.replyIfCurrent(peek, new CoordinatorMessage.Verdict(decision == null ? null : decision.stamp()));
        return true;
    }

    @Override
    public void recordPromises() {
        for (String transaction : undecided) {
            self.record(
                    new Decisions.Decided(transaction, new Decisions.Decision(null, List.of(), self.now()), List.of()));
        }
    }
}
