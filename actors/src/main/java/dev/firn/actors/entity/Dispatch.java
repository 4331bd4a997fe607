package dev.firn.actors.entity;

import dev.firn.actors.protocol.Message;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * What an actor does with each type of message in its sealed protocol {@code P}. Java 17 cannot check that a match over
 * sealed types is exhaustive, so a test checks that every {@link Handler} and {@link Standby} has a branch for each.
 * A branch for a sealed interface covers all its records, and a later branch replaces an earlier one.
 */
public final class Dispatch<P extends Message> {
    enum Outcome {
        HANDLED,
        REFUSED,
        UNKNOWN
    }

    /** A branch that may refuse. The others are just their methods, since each of many actors has a table of its own. */
    private record Conditional(Predicate<Message> answers) {}

    /** Each is a {@link Conditional}, or a {@link Consumer} of its type of message. */
    private final IdentityHashMap<Class<?>, Object> branches = new IdentityHashMap<>();

    public <M extends P> Dispatch<P> on(Class<M> type, Consumer<M> method) {
        add(type, method);
        return this;
    }

    /** Drops these messages without an answer. */
    @SafeVarargs
    public final Dispatch<P> ignore(Class<? extends P>... types) {
        for (Class<? extends P> type : types) {
            on(type, message -> {});
        }
        return this;
    }

    /** For a standby: refuses these messages, unless the journal turns out to take writes again. */
    @SafeVarargs
    public final Dispatch<P> refuse(Class<? extends P>... types) {
        for (Class<? extends P> type : types) {
            add(type, new Conditional(message -> false));
        }
        return this;
    }

    /** For a standby: refuses the message in the same way, unless the method says that it has answered it. */
    public <M extends P> Dispatch<P> refuseUnless(Class<M> type, Predicate<M> method) {
        add(type, new Conditional(message -> method.test(type.cast(message))));
        return this;
    }

    public Dispatch<P> including(Dispatch<? extends P> other) {
        branches.putAll(other.branches);
        return this;
    }

    private void add(Class<?> type, Object branch) {
        if (type.isSealed()) {
            Arrays.stream(type.getPermittedSubclasses()).forEach(permitted -> add(permitted, branch));
        } else {
            branches.put(type, branch);
        }
    }

    @SuppressWarnings("unchecked") // A branch gets only messages of its type.
    Outcome receive(Message message) {
        Object branch = branches.get(message.getClass());
        if (branch == null) {
            return Outcome.UNKNOWN;
        }
        if (branch instanceof Conditional conditional) {
            return conditional.answers().test(message) ? Outcome.HANDLED : Outcome.REFUSED;
        }
        ((Consumer<Message>) branch).accept(message);
        return Outcome.HANDLED;
    }

    Set<Class<?>> types() {
        return Set.copyOf(branches.keySet());
    }
}
