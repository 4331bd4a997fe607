package dev.firn.persistence.store;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.util.function.Function;

/** Turns failures of input and output into unchecked exceptions. */
public final class Io {
    public interface Call<T> {
        T call() throws IOException;
    }

    public interface Action {
        void run() throws IOException;
    }

    private Io() {}

    public static <T> T get(Call<T> call, Function<IOException, RuntimeException> failure) {
        try {
            return call.call();
        } catch (IOException e) {
            throw failure.apply(e);
        }
    }

    public static void run(Action action, Function<IOException, RuntimeException> failure) {
        try {
            action.run();
        } catch (IOException e) {
            throw failure.apply(e);
        }
    }

    public static SqlException failure(Throwable cause, String message) {
        return SqlException.causedBy(cause, ErrorCode.STORAGE, message);
    }
}
