package dev.firn.runtime.embedded;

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
import dev.firn.runtime.session.Session;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Hands a feed's batches to an actor, one for each acknowledgement. It ends with its subscriber. */
final class SubscriptionActor {
    private record Opened(ChangeFeed.Origin origin) implements NoSerializationVerificationNeeded {}

    private record Read(Subscription.Batch batch) implements NoSerializationVerificationNeeded {}

    private final ActorContext<Object> context;
    private final Background background;
    private final Session session;
    private final ActorRef<Subscription.Event> subscriber;
    private @Nullable ChangeFeed feed;
    private @Nullable TableVersion delivered;

    private SubscriptionActor(
            ActorContext<Object> context, Background background, Session session, Command.Subscribe request) {
        this.context = context;
        this.background = background;
        this.session = session;
        subscriber = request.subscriber();
        context.watch(subscriber);
        pipe(
                background.start(() -> ChangeFeed.origin(background, session, request.table(), request.start())),
                Opened::new);
    }

    static Behavior<Object> create(Background background, Session session, Command.Subscribe request) {
        return Behaviors.setup(context -> new SubscriptionActor(context, background, session, request).behavior());
    }

    private Behavior<Object> behavior() {
        return Behaviors.receive(Object.class)
                .onMessage(Opened.class, opened -> open(opened.origin()))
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

    private Behavior<Object> open(ChangeFeed.Origin origin) {
        feed = new ChangeFeed(background, session, origin);
        subscriber.tell(
                new Subscription.Started(origin.version(), context.getSelf().narrow()));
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
                (value, failure) -> failure == null
                        ? message.apply(value)
                        : new Subscription.Failed(background.translator().failure(failure)));
    }
}
