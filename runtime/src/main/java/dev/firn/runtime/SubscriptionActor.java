package dev.firn.runtime;

import static java.util.Objects.requireNonNull;

import akka.actor.NoSerializationVerificationNeeded;
import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.PostStop;
import akka.actor.typed.Terminated;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import dev.firn.actors.api.Command;
import dev.firn.actors.api.Subscription;
import dev.firn.actors.api.TableVersion;
import dev.firn.runtime.embedded.ChangeFeed;
import dev.firn.runtime.embedded.Commands;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands a feed's batches to an actor, one for each acknowledgement. It ends with its subscriber. */
final class SubscriptionActor {
    private record Checked(Supplier<ChangeFeed> feeds) implements NoSerializationVerificationNeeded {}

    private record Read(Subscription.Batch batch) implements NoSerializationVerificationNeeded {}

    private final ActorContext<Object> context;

    private final ActorRef<Subscription.Event> subscriber;
    private @Nullable ChangeFeed feed;
    private @Nullable TableVersion delivered;

    private SubscriptionActor(ActorContext<Object> context, Commands commands, Command.Subscribe request) {
        this.context = context;

        subscriber = request.subscriber();
        context.watch(subscriber);
        pipe(commands.subscribe(request.table(), request.start()), Checked::new);
    }

    static Behavior<Object> create(Commands commands, Command.Subscribe request) {
        return Behaviors.setup(context -> new SubscriptionActor(context, commands, request).behavior());
    }

    private Behavior<Object> behavior() {
        return Behaviors.receive(Object.class)
                .onMessage(Checked.class, checked -> open(checked.feeds()))
                .onMessage(Read.class, read -> deliver(read.batch()))
                .onMessage(Subscription.Acknowledge.class, this::acknowledged)
                .onMessage(Subscription.Cancel.class, cancel -> Behaviors.stopped())
                .onMessage(Subscription.Failed.class, failed -> {
                    subscriber.tell(failed);
                    return Behaviors.stopped();
                })
                .onSignal(Terminated.class, gone -> Behaviors.stopped())
                .onSignal(PostStop.class, stop -> {
                    Optional.ofNullable(feed).ifPresent(ChangeFeed::close);
                    return Behaviors.same();
                })
                .build();
    }

    private Behavior<Object> open(Supplier<ChangeFeed> feeds) {
        feed = feeds.get();
        subscriber.tell(
                new Subscription.Started(feed.version(), context.getSelf().narrow()));
        pipe(feed.lifetime(), done -> new Subscription.Cancel());
        pipe(feed.next(), Read::new);
        return Behaviors.same();
    }

    private Behavior<Object> deliver(Subscription.Batch batch) {
        delivered = batch.version();
        subscriber.tell(new Subscription.Delivered(batch, context.getSelf().narrow()));
        return Behaviors.same();
    }

    private Behavior<Object> acknowledged(Subscription.Acknowledge acknowledgement) {
        if (acknowledgement.version().equals(delivered)) {
            delivered = null;
            pipe(requireNonNull(feed).next(), Read::new);
        }
        return Behaviors.same();
    }

    private <T> void pipe(CompletionStage<T> stage, Function<T, Object> message) {
        context.pipeToSelf(
                stage,
                (value, failure) ->
                        failure == null ? message.apply(value) : new Subscription.Failed(FirnException.of(failure)));
    }
}
