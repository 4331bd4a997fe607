package dev.firn.persistence.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExecutorTest {
    private static final long MEMORY = 400L << 20;

    /** One list cannot spill, and takes eight bytes for each element, more than once. */
    private static long longList(Workspace workspace, long elements) {
        return workspace.query("SELECT len(list(range)) FROM range(" + elements + ")", result -> {
            result.next();
            return result.getLong(1);
        });
    }

    @Test
    void smallWorkThatRunsOutOfMemoryRunsAgainAsLarge(@TempDir Path folder) {
        try (Executor executor = new Executor(new ExecutorSettings(folder, folder.resolve("scratch"), MEMORY, 1))) {
            AtomicInteger attempts = new AtomicInteger();

            long length = executor.run(Executor.Size.SMALL, new Cancellation(), workspace -> {
                attempts.incrementAndGet();
                return longList(workspace, 14_000_000);
            });

            assertThat(length).isEqualTo(14_000_000);
            assertThat(attempts).hasValue(2);
            assertThatThrownBy(() -> executor.run(
                            Executor.Size.SMALL, new Cancellation(), workspace -> longList(workspace, 100_000_000)))
                    .isInstanceOfSatisfying(
                            SqlException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.OUT_OF_RESOURCES));
        }
    }
}
