package dev.firn.actors.entity;

import dev.firn.actors.protocol.Message;

/** The decisions of one running actor. It is made once the actor has recovered, and is called in its turns only. */
public interface Handler {
    void receive(Message message);

    /** Whether readers still need the files of an object that has been dropped. */
    default boolean isRead() {
        return false;
    }

    /** The actor ends, or its object was dropped: stop what runs. Messages can still be sent, and nothing recorded. */
    default void stop() {}
}
