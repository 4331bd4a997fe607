package dev.firn.actors.dynamic;

import dev.firn.actors.entity.Dispatch;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Standby;
import dev.firn.actors.protocol.Adopt;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.Frontier;
import dev.firn.actors.protocol.InputAnswer;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.Request;
import dev.firn.actors.stored.VersionManager;
import dev.firn.persistence.inbox.Inbox;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Serves a dynamic table's last version while the journal takes no writes, and keeps its growing lag in the metrics. */
final class DynamicStandby implements Standby {
    private final Entity<DynamicState> self;
    private final Inbox inbox;
    private final RefreshReporter reporter;

    DynamicStandby(Entity<DynamicState> self) {
        this.self = self;
        inbox = self.services().inboxes().open(self.id());
        reporter = new RefreshReporter(self, inbox);
        Frontier frontier = self.state().frontier();
        reporter.update(frontier == null ? 0 : frontier.dataTimestamp(), 0, false);
    }

    @Override
    public Dispatch<DynamicTableMessage> dispatch() {
        return new Dispatch<DynamicTableMessage>()
                .on(ReadMessage.Read.class, read -> read(read, null))
                .on(
                        DynamicTableMessage.ReadFrontier.class,
                        read -> read(read, self.state().frontier()))
                .on(ReadMessage.ReadVersion.class, this::readVersion)
                .on(DynamicTableMessage.Describe.class, this::describe)
                .refuseUnless(DynamicTableMessage.Amend.class, this::acknowledgeIfApplied)
                .refuse(DynamicTableMessage.Refresh.class, DynamicTableMessage.SetSuspended.class)
                .refuse(ReadMessage.ReadAt.class, Adopt.class)
                .ignore(DynamicTableMessage.Cancel.class, DynamicTableMessage.Withdraw.class, InputAnswer.class)
                .ignore(DynamicTableMessage.Resumed.class, DynamicTableMessage.Pushed.class)
                .ignore(DynamicTableMessage.Suspect.class, DynamicTableMessage.Stale.class)
                .ignore(ReadMessage.Watch.class, ReadMessage.Unsubscribe.class)
                .ignore(ReadMessage.RenewHold.class, ReadMessage.Release.class);
    }

    private void read(Request<ReadMessage.Held> request, @Nullable Frontier frontier) {
        DynamicTableActor.answer(self, request, self.state().frontier() != null, frontier, UnaryOperator.identity());
    }

    private void readVersion(ReadMessage.ReadVersion read) {
        VersionManager.readVersion(self, self.state().contents(), read, UnaryOperator.identity());
    }

    private void describe(DynamicTableMessage.Describe request) {
        self.replyIfCurrent(request, self.state().status(self.state().frontier(), 0, null, null));
    }

    private boolean acknowledgeIfApplied(DynamicTableMessage.Amend amend) {
        Long stamp = self.state().amendments().get(amend.change().name());
        if (stamp != null) {
            self.reply(amend, new LongReply(stamp));
        }
        return stamp != null;
    }

    @Override
    public void stop() {
        reporter.stop();
        inbox.close();
    }
}
