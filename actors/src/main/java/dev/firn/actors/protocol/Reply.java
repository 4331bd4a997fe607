package dev.firn.actors.protocol;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An answer or a refusal. */
public record Reply<T extends Message>(
        @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) @Nullable T value,
        @Nullable Problem problem) implements Message {
    public static <T extends Message> Reply<T> of(T value) {
        return new Reply<>(value, null);
    }

    public static <T extends Message> Reply<T> refused(Problem problem) {
        return new Reply<>(null, problem);
    }

    /** The answer. A refusal is thrown as a {@link SqlException}. */
    public T orThrow() {
        if (problem != null) {
            throw new SqlException(problem);
        }
        return Objects.requireNonNull(value);
    }
}
