package dev.firn.actors.client;

import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.protocol.TableMessage;
import java.util.concurrent.CompletableFuture;

/** The right to delete rows of one table. It is renewed until it is closed; a commit does not end it. */
public final class WriteLease implements AutoCloseable {
    private final String token;
    private final CompletableFuture<Void> renewal;
    private final Runnable unlock;

    WriteLease(Messenger messenger, Address<TableMessage> table, String holder, String token) {
        this.token = token;
        renewal = messenger.renew(table, new TableMessage.RenewLock(holder));
        unlock = () -> messenger.send(table, new TableMessage.Unlock(holder));
    }

    /** What a write must carry as its lease. */
    public String token() {
        return token;
    }

    @Override
    public void close() {
        renewal.cancel(false);
        unlock.run();
    }
}
