package dev.firn.actors.entity;

/** Messages that an actor keeps sending. They end with the actor at the latest. */
@FunctionalInterface
public interface Redelivery {
    Redelivery NONE = () -> {};

    void cancel();
}
