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

    private final IdentityHashMap<Class<?>, Predicate<Message>> branches = new IdentityHashMap<>();

    public <M extends P> Dispatch<P> on(Class<M> type, Consumer<M> method) {
        add(type, message -> {
            method.accept(type.cast(message));
            return true;
        });
        return this;
    }

    /** Drops these messages without an answer. */
    @SafeVarargs
    public final Dispatch<P> ignore(Class<? extends P>... types) {
        for (Class<? extends P> type : types) {
            add(type, message -> true);
        }
        return this;
    }

    /** For a standby: refuses these messages, unless the journal turns out to take writes again. */
    @SafeVarargs
    public final Dispatch<P> refuse(Class<? extends P>... types) {
        for (Class<? extends P> type : types) {
            add(type, message -> false);
        }
        return this;
    }

    /** For a standby: refuses the message in the same way, unless the method says that it has answered it. */
    public <M extends P> Dispatch<P> refuseUnless(Class<M> type, Predicate<M> method) {
        add(type, message -> method.test(type.cast(message)));
        return this;
    }

    public Dispatch<P> including(Dispatch<? extends P> other) {
        branches.putAll(other.branches);
        return this;
    }

    private void add(Class<?> type, Predicate<Message> branch) {
        if (type.isSealed()) {
            Arrays.stream(type.getPermittedSubclasses()).forEach(permitted -> add(permitted, branch));
        } else {
            branches.put(type, branch);
        }
    }

    Outcome receive(Message message) {
        Predicate<Message> branch = branches.get(message.getClass());
        if (branch == null) {
            return Outcome.UNKNOWN;
        }
        return branch.test(message) ? Outcome.HANDLED : Outcome.REFUSED;
    }

    Set<Class<?>> types() {
        return Set.copyOf(branches.keySet());
    }
}
