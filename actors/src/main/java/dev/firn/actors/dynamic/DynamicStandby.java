package dev.firn.actors.dynamic;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Standby;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.Frontier;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.Request;
import dev.firn.actors.stored.VersionManager;
import dev.firn.persistence.inbox.Inbox;
import java.util.Optional;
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
        reporter.update(frontier == null ? 0 : frontier.dataTimestamp(), false);
    }

    @Override
    public boolean serve(Message message) {
        DynamicState state = self.state();
        if (message instanceof ReadMessage.Read read) {
            read(read, null);
        } else if (message instanceof DynamicTableMessage.ReadFrontier read) {
            read(read, state.frontier());
        } else if (message instanceof ReadMessage.ReadVersion read) {
            VersionManager.readUnheld(self, state.contents(), read);
        } else if (message instanceof DynamicTableMessage.Describe describe) {
            self.replyIfCurrent(describe, state.status(state.frontier(), null, null));
        } else if (message instanceof DynamicTableMessage.Amend amend) {
            Optional<Long> stamp = Optional.ofNullable(
                    FrozenEdits.stored(state).get(amend.change().edit().name()));
            stamp.ifPresent(stored -> self.reply(amend, new LongReply(stored)));
            return stamp.isPresent();
        } else {
            return false;
        }
        return true;
    }

    private void read(Request<ReadMessage.Held> request, @Nullable Frontier frontier) {
        DynamicState state = self.state();
        if (state.frontier() == null) {
            self.refuse(request, DynamicTableActor.notInitialized(self));
        } else {
            ReadMessage.Held held = state.contents().held(state.version().number(), 0, frontier);
            self.replyIfCurrent(request, held.under(state.builtUnder().orElseThrow()));
        }
    }

    @Override
    public void stop() {
        reporter.stop();
        inbox.close();
    }
}
