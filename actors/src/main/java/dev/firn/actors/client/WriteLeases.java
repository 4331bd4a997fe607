package dev.firn.actors.client;

import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.protocol.CoordinatorMessage;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.time.Clock;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.time.Ticks;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Waits for tables' write leases, and renews them until they are closed. */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks here only end a wait.
record WriteLeases(Services services) {

    WriteLease take(String table, List<String> held, Duration timeout, CompletionStage<?> cancelled) {
        Messenger messenger = services.messenger();
        Address<TableMessage> actor = Address.table(table);
        String holder = CatalogObject.newId();
        long asked = services.clock().now();
        CompletableFuture<TableMessage.Lease> granted =
                messenger.waitFor(actor, replyTo -> new TableMessage.Lock(holder, replyTo));
        // Even with a timeout of zero, a free lease needs a moment to be granted.
        long wait = Math.max(Ticks.SECOND, Math.min(Clock.micros(timeout), Long.MAX_VALUE / 4));
        var alarm = services.clock().at(asked + wait, () -> granted.completeExceptionally(timedOut(table, timeout)));
        Optional<CompletableFuture<?>> watch =
                held.isEmpty() ? Optional.empty() : Optional.of(failOnDeadlock(granted, holder, table, held));
        try {
            String token = Await.answer(granted, cancelled).token();
            CompletableFuture<Void> renewal = messenger.renew(actor, new TableMessage.RenewLock(holder));
            return new WriteLease(token, () -> {
                renewal.cancel(false);
                messenger.send(actor, new TableMessage.Unlock(holder));
            });
        } catch (SqlException e) {
            messenger.send(actor, new TableMessage.Unlock(holder));
            throw e;
        } finally {
            alarm.cancel();
            watch.ifPresent(waiting -> {
                waiting.cancel(false);
                messenger.send(Address.DEADLOCK_DETECTOR, new CoordinatorMessage.WaitEnded(holder));
            });
        }
    }

    private CompletableFuture<?> failOnDeadlock(
            CompletableFuture<?> granted, String holder, String table, List<String> held) {
        CompletableFuture<CoordinatorMessage.Deadlock> found = services.messenger()
                .waitFor(
                        Address.DEADLOCK_DETECTOR,
                        replyTo -> new CoordinatorMessage.Waiting(holder, table, held, replyTo));
        found.thenAccept(deadlock -> granted.completeExceptionally(new SqlException(
                ErrorCode.CONFLICT,
                "Deadlock: the statement needs " + name(table) + ", whose holder waits for " + name(deadlock.table())
                        + ", which this transaction holds. The statement changed nothing. ROLLBACK, so that the other can go on,"
                        + " and run the transaction again.")));
        return found;
    }

    private SqlException timedOut(String table, Duration timeout) {
        return new SqlException(
                ErrorCode.LOCK_TIMEOUT,
                "Another statement or an open transaction has been changing " + name(table) + " for over "
                        + timeout.toSeconds() + " seconds. Commit or roll that back, then try again.");
    }

    private String name(String table) {
        return services.catalog().cached().nameOf(table);
    }
}
