package dev.firn.actors.entity;

/** The logic of one running actor. It is made once the actor has recovered, and is called in the actor's turns only. */
public interface Handler {
    /** The method for each message of the actor's protocol. It is asked for once. */
    Dispatch<?> dispatch();

    /** Runs after each message, alarm and result of work, to start whatever has become possible. */
    default void proceed() {}

    /** This node's catalog has reached the revision that a {@code Wake} named. */
    default void catalogChanged() {}

    /** The node is about to stop: record what is held only in memory. */
    default void flush() {}

    /** Whether readers still need the files of an object that has been dropped. */
    default boolean isRead() {
        return false;
    }

    /** The actor ends, or its object was dropped: stop what runs. Messages can still be sent, but nothing recorded. */
    default void stop() {}
}
