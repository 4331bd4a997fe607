package dev.firn.actors.client;

/**
 * The right to delete rows of one table. It is renewed until it is closed; a commit does not end it.
 *
 * @param token what a write must carry as its lease
 */
public record WriteLease(String token, Runnable release) implements AutoCloseable {

    @Override
    public void close() {
        release.run();
    }
}
