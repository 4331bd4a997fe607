package dev.firn.actors.entity;

/**
 * Takes the place of an actor's {@link Handler} while the journal takes no writes, as when its disk is full. It serves
 * reads from the recovered state, and records nothing. A write that was reported as failed may have been stored, so it
 * also acknowledges the changes that the state already has. It refuses other requests, except those that only wait for
 * something to happen: it ignores these, and their senders keep resending them.
 */
public interface Standby {
    /** What to do with each message of the actor's protocol. It is asked for once. */
    Dispatch<?> dispatch();

    /** The journal takes writes again. Records what the answers so far have promised, before the handler starts. */
    default void recordPromises() {}

    default void stop() {}
}
