package dev.firn.runtime.frontend.client;

import java.nio.file.Path;
import java.util.Optional;

/** A session, wherever it runs. Only {@link #cancel} and {@link #activity} are for a second thread. */
public interface Client extends AutoCloseable {
    /** Runs one statement, or throws a {@link dev.firn.planner.error.SqlException}. */
    TextResult execute(String sql);

    void cancel();

    /** What the running statement is doing, in a few words. */
    String activity();

    Optional<String> currentSchema();

    boolean inTransaction();

    /** The data folder or the URL. */
    String place();

    /** Where a shell keeps what was typed. */
    Path historyFile();

    @Override
    void close();
}
