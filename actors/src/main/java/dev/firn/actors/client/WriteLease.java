package dev.firn.actors.client;

/** The right to delete rows of one table. It is renewed until it is closed; a commit does not end it. */
public interface WriteLease extends AutoCloseable {
    /** Goes into {@link TableChange#lease}. */
    String token();

    @Override
    void close();
}
