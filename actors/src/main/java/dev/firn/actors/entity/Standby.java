package dev.firn.actors.entity;

import dev.firn.actors.protocol.Message;

/**
 * What stands in for an actor's {@link Handler} while the journal takes no writes, as when its disk is full. It serves
 * reads from the recovered state, and records nothing. A write that was reported as failed may have been stored, so it also
 * acknowledges the changes that the state has. Every request that it does not serve is refused.
 */
public interface Standby {
    /** Serves nothing. */
    Standby IDLE = message -> false;

    /** Says whether it has dealt with the message. */
    boolean serve(Message message);

    /** The journal takes writes again. Records what the answers so far have promised, before the handler starts. */
    default void recordPromises() {}

    default void stop() {}
}
