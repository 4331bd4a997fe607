package dev.firn.runtime;

import akka.actor.NoSerializationVerificationNeeded;
import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.Behavior;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.Terminated;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.pattern.StatusReply;
import dev.firn.actors.api.Command;
import dev.firn.actors.api.TableInfo;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.embedded.AppendQueue;
import dev.firn.runtime.embedded.Background;
import dev.firn.runtime.embedded.Commands;
import dev.firn.runtime.session.Session;
import dev.firn.runtime.statement.dynamic.DynamicTableOperation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;

/** The actor behind {@link Command}. It only starts work, and whatever finishes that work sends the reply. */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks only send replies.
final class CommandActor {
    private static final int MAX_RUNNING = 10_000;

    /** Beyond so many tables, the appenders that hold nothing are dropped. */
    private static final int KEPT_APPENDERS = 256;

    /** Completed once the commands ahead of it have been started. */
    private record Barrier(CompletableFuture<Boolean> passed) implements NoSerializationVerificationNeeded {}

    private record Closed() implements NoSerializationVerificationNeeded {}

    private final ActorContext<Object> context;
    private final Background background;
    private final Session session;
    private final Commands commands;
    private final Map<List<String>, AppendQueue> appenders = new HashMap<>();
    private final AtomicInteger running = new AtomicInteger();
    private boolean closed;

    private CommandActor(ActorContext<Object> context, Background background, Session session) {
        this.context = context;
        this.background = background;
        this.session = session;
        commands = new Commands(background, session);
    }

    /** It stops when the connection has closed and its subscribers have been told. */
    static ActorRef<Command> spawn(ActorSystem<?> system, Background background, Session session) {
        Behavior<Object> behavior =
                Behaviors.setup(context -> new CommandActor(context, background, session).behavior());
        // Turning an append's rows into a batch can take long.
        ActorRef<Object> actor =
                system.systemActorOf(behavior, "firn-" + UUID.randomUUID(), DispatcherSelector.blocking());
        background.beforeDrain(() -> {
            Barrier barrier = new Barrier(new CompletableFuture<>());
            actor.tell(barrier);
            return CompletableFuture.anyOf(
                    barrier.passed(), system.getWhenTerminated().toCompletableFuture());
        });
        background.whileOpen(new CompletableFuture<>()).whenComplete((never, failure) -> actor.tell(new Closed()));
        return actor.narrow();
    }

    private Behavior<Object> behavior() {
        return Behaviors.receive(Object.class)
                .onMessage(Command.class, command -> {
                    receive(command);
                    return Behaviors.same();
                })
                .onMessage(Barrier.class, barrier -> {
                    barrier.passed().complete(true);
                    return Behaviors.same();
                })
                .onMessage(Closed.class, signal -> {
                    closed = true;
                    return stopIfDone();
                })
                .onSignal(Terminated.class, subscription -> stopIfDone())
                .build();
    }

    private Behavior<Object> stopIfDone() {
        return closed && context.getChildren().isEmpty() ? Behaviors.stopped() : Behaviors.same();
    }

    private void receive(Command command) {
        if (command instanceof Command.Append append) {
            reply(
                    append.replyTo(),
                    () -> appender(append.table()).append(Variant.unwrapRows(append.rows()), append.key(), false));
        } else if (command instanceof Command.Subscribe subscribe) {
            context.watch(context.spawnAnonymous(SubscriptionActor.create(commands, subscribe)));
        } else if (command instanceof Command.Execute execute) {
            run(execute.replyTo(), () -> commands.execute(execute.sql(), Variant.unwrap(execute.parameters())));
        } else if (command instanceof Command.Define define) {
            operate(
                    define.replyTo(),
                    define.table(),
                    table -> DynamicTableOperation.define(table, define.lag(), SqlParser.storedQuery(define.query())));
        } else if (command instanceof Command.Alter alter) {
            alter(alter);
        } else if (command instanceof Command.Refresh refresh) {
            operate(refresh.replyTo(), refresh.table(), DynamicTableOperation::refresh);
        } else if (command instanceof Command.Suspend suspend) {
            operate(suspend.replyTo(), suspend.table(), DynamicTableOperation::suspend);
        } else if (command instanceof Command.Resume resume) {
            operate(resume.replyTo(), resume.table(), DynamicTableOperation::resume);
        } else if (command instanceof Command.GetInfo info) {
            run(info.replyTo(), () -> commands.info(info.table()));
        } else if (command instanceof Command.AwaitWrite await) {
            run(await.replyTo(), () -> commands.await(await));
        }
    }

    private void alter(Command.Alter alter) {
        String warehouse = alter.warehouse();
        if (alter.lag() == null && warehouse == null) {
            run(alter.replyTo(), () -> commands.info(alter.table()));
        } else {
            operate(
                    alter.replyTo(),
                    alter.table(),
                    table -> DynamicTableOperation.schedule(
                            table, alter.lag(), warehouse == null ? null : SqlParser.name(warehouse)));
        }
    }

    private void operate(
            ActorRef<StatusReply<TableInfo>> replyTo, String table, Function<Name, DynamicTableOperation> operation) {
        run(replyTo, () -> commands.perform(() -> operation.apply(SqlParser.name(table))));
    }

    private AppendQueue appender(String table) {
        if (appenders.size() > KEPT_APPENDERS) {
            appenders.values().removeIf(AppendQueue::isIdle);
        }
        Name name = SqlParser.name(table);
        // However a table is spelled, its appends share one queue.
        List<String> path = new ArrayList<>(List.of(
                session.scope().database().orElse(""), session.scope().schema().orElse("")));
        path.subList(Math.max(0, 3 - name.parts().size()), 2).clear();
        path.addAll(name.parts());
        return appenders.computeIfAbsent(path, key -> new AppendQueue(background, session, name));
    }

    private <T> void run(ActorRef<StatusReply<T>> replyTo, Supplier<CompletableFuture<T>> work) {
        reply(replyTo, () -> {
            if (running.get() >= MAX_RUNNING) {
                throw new SqlException(
                        ErrorCode.LIMIT_EXCEEDED, MAX_RUNNING + " commands have no reply yet. Wait for some of them.");
            }
            CompletableFuture<T> outcome = work.get();
            running.incrementAndGet();
            return outcome.whenComplete((value, failure) -> running.decrementAndGet());
        });
    }

    private <T> void reply(ActorRef<StatusReply<T>> replyTo, Supplier<CompletableFuture<T>> work) {
        CompletableFuture.completedFuture(work)
                .thenCompose(Supplier::get)
                .whenComplete((value, failure) -> replyTo.tell(
                        failure == null ? StatusReply.success(value) : StatusReply.error(FirnException.of(failure))));
    }
}
