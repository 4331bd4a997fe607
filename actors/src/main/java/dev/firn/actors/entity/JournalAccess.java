package dev.firn.actors.entity;

import akka.actor.AbstractExtensionId;
import akka.actor.ClassicActorSystemProvider;
import akka.actor.ExtendedActorSystem;
import akka.actor.Extension;
import com.google.common.base.Throwables;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.TakenOver;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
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

    private JournalAccess() {}

    public static JournalAccess of(ClassicActorSystemProvider system) {
        return ID.get(system);
    }

    public void supply(Services supplied) {
        services.complete(supplied);
    }

    <T> Future<T> read(Function<Journal, T> reading) {
        return FutureConverters.asScala(services.thenCompose(node -> CompletableFuture.supplyAsync(
                () -> reading.apply(node.journal()), node.workers().pool(Workers.Pool.JOURNAL))));
    }

    <T> Future<T> write(Function<Journal, CompletionStage<T>> writing) {
        return FutureConverters.asScala(services.thenCompose(node -> {
            long start = System.nanoTime();
            return writing.apply(node.journal()).whenComplete((done, failure) -> {
                node.metrics().journalWritten(System.nanoTime() - start);
                if (failure != null && !(Throwables.getRootCause(failure) instanceof TakenOver)) {
                    node.outage().writeFailed();
                }
            });
        }));
    }
}
