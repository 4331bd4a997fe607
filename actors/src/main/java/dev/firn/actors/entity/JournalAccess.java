package dev.firn.actors.entity;

import akka.actor.AbstractExtensionId;
import akka.actor.ClassicActorSystemProvider;
import akka.actor.ExtendedActorSystem;
import akka.actor.Extension;
import com.google.common.base.Throwables;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.TakenOver;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import scala.concurrent.Future;
import scala.jdk.javaapi.FutureConverters;

/** Hands a node's journal to the persistence plugins, which Akka makes from the configuration. */
public final class JournalAccess implements Extension {
    private static final AbstractExtensionId<JournalAccess> ID = new AbstractExtensionId<>() {
        @Override
        public JournalAccess createExtension(ExtendedActorSystem system) {
            return new JournalAccess();
        }
    };

    private final CompletableFuture<Services> services = new CompletableFuture<>();
    private final Map<String, SqlException> damaged = new ConcurrentHashMap<>();

    private JournalAccess() {}

    public static JournalAccess of(ClassicActorSystemProvider system) {
        return ID.get(system);
    }

    public void supply(Services supplied) {
        services.complete(supplied);
    }

    private <T> Future<T> read(Function<Journal, T> reading) {
        return FutureConverters.asScala(services.thenCompose(node -> CompletableFuture.supplyAsync(
                () -> reading.apply(node.journal()), node.workers().pool(Workers.Pool.JOURNAL))));
    }

    /**
     * Reads for an actor's recovery. If that failed, Akka would just stop the actor, and clients would wait until they
     * time out. So damage is kept for the actor to find, and recovery goes on with nothing.
     */
    <T> Future<T> recover(String actor, T nothing, Function<Journal, T> reading) {
        return read(journal -> {
            try {
                return damaged.containsKey(actor) ? nothing : reading.apply(journal);
            } catch (SqlException e) {
                if (e.code() != ErrorCode.DAMAGED) {
                    throw e;
                }
                damaged.put(actor, e);
                return nothing;
            }
        });
    }

    /** The damage that the actor's recovery met, or else the write that stopped its last run. */
    Optional<SqlException> takeDamage(String actor) {
        return Optional.ofNullable(damaged.remove(actor));
    }

    <T> Future<T> write(String actor, Function<Journal, CompletionStage<T>> writing) {
        return FutureConverters.asScala(services.thenCompose(node -> {
            long start = System.nanoTime();
            return writing.apply(node.journal()).whenComplete((done, failure) -> {
                node.metrics().journalWritten(System.nanoTime() - start);
                if (failure != null && !(Throwables.getRootCause(failure) instanceof TakenOver)) {
                    Journal.damageBehind(failure, actor)
                            .ifPresentOrElse(damage -> damaged.put(actor, damage), node.outage()::writeFailed);
                }
            });
        }));
    }
}
