package dev.firn.actors.protocol;

import akka.actor.typed.ActorRef;
import dev.firn.planner.error.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the actor of a root task or an alert takes. It runs the whole graph, whose definition is in the catalog. */
public sealed interface TaskMessage extends Message {
    /** The most characters in a graph's CONFIG. */
    int MAX_CONFIG = 10_000;

    /** The first problem of a graph's run, if it has ended and had one. */
    record Executed(@Nullable Problem problem) implements Message {}

    /** The runs that have begun or wait to, as many as fit into a message. */
    record Active(List<TaskRun> runs) implements Message {}

    /**
     * Runs the graph once, when what is running allows it.
     *
     * @param retry whether to run only what the last run left undone
     * @param config in place of the root's own
     * @param await whether to answer only once the run has ended
     * @param revision the catalog revision that the asker knows
     */
    record Execute(
            String id,
            boolean retry,
            @Nullable String config,
            boolean await,
            long revision,
            ActorRef<Reply<Executed>> replyTo)
            implements TaskMessage, Request<Executed> {}

    /** Cancels the runs that were asked for, or due, before an instant. */
    record Cancel(long before, ActorRef<Reply<Done>> replyTo) implements TaskMessage, Request<Done> {}

    /** Answered once every run that has ended is in the history. */
    record Describe(ActorRef<Reply<Active>> replyTo) implements TaskMessage, Request<Active> {}
}
