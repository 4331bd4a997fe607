package dev.firn.persistence.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.persistence.store.Store;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExecutorTest {
    private static final long MEMORY = 400L << 20;

    /** One list cannot spill, and takes eight bytes for each element, more than once. */
    private static long longList(Workspace workspace, long elements) {
        return workspace.duckDb().query("SELECT len(list(range)) FROM range(" + elements + ")", result -> {
            result.next();
            return result.getLong(1);
        });
    }

    /** Streams on one thread, and runs the action for each batch. */
    private static void stream(Path folder, Cancellation cancellation, String sql, Runnable action) {
        try (Executor executor = new Executor(new ExecutorSettings(folder, folder.resolve("scratch"), MEMORY, 1));
                BufferAllocator memory = new RootAllocator()) {
            executor.run(Executor.Size.SMALL, cancellation, Width.WIDE, workspace -> {
                workspace.duckDb().stream(sql, memory, 2048, batch -> action.run());
                return true;
            });
        }
    }

    @Test
    void aStreamThatFailsAfterSomeRowsDoesNotJustEnd(@TempDir Path folder) {
        AtomicInteger batches = new AtomicInteger();
        String sql = "SELECT CAST(CASE WHEN range < 3000000 THEN '1' ELSE '1e99' END AS BIGINT) FROM range(4000000)";
        assertThatThrownBy(() -> stream(folder, new Cancellation(), sql, batches::incrementAndGet))
                .isInstanceOfSatisfying(
                        SqlException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.NUMBER_OUT_OF_RANGE));
        assertThat(batches).hasPositiveValue();
    }

    @Test
    void aStreamIsCancelledWhileItLooksForMoreRows(@TempDir Path folder) {
        Cancellation cancellation = new Cancellation();
        AtomicInteger batches = new AtomicInteger();
        String sql = "SELECT range FROM range(100000000000000) WHERE range + hash(range) % 2 < 3000000";
        assertThatThrownBy(() -> stream(folder, cancellation, sql, () -> {
                    if (batches.incrementAndGet() == 1) {
                        CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS)
                                .execute(cancellation::cancel);
                    }
                }))
                .isInstanceOfSatisfying(
                        SqlException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CANCELLED));
    }

    @Test
    void smallWorkThatMeetsALargeTableGetsEveryThread(@TempDir Path folder) {
        try (Executor executor = new Executor(new ExecutorSettings(folder, folder.resolve("scratch"), MEMORY, 3))) {
            assertThat(threadsForScan(executor, 1_000_000)).isEqualTo("1");
            assertThat(threadsForScan(executor, 2_000_000)).isEqualTo("3");
        }
    }

    @ParameterizedTest
    @CsvSource({"1200, 24, 4", "100, 24, 1", "64000, 3, 3"})
    void largeWorkGetsNoMoreThreadsThanItsMemoryCanFeed(
            long megabytes, int cores, String threads, @TempDir Path folder) {
        try (Executor executor =
                new Executor(ExecutorSettings.forCores(folder, folder.resolve("scratch"), megabytes << 20, cores))) {
            assertThat(threadsForScan(executor, 2_000_000)).isEqualTo(threads);
        }
    }

    private static String threadsForScan(Executor executor, long rows) {
        return executor.run(Executor.Size.SMALL, new Cancellation(), workspace -> {
            workspace.prepare(scan(workspace, List.of(), rows));
            return text(workspace, "SELECT current_setting('threads')", 1);
        });
    }

    private static Plan.Scan scan(Workspace workspace, List<Path> files, long rows) {
        return Plan.Scan.of(
                workspace.attach((scan, condition) -> new ScanSource.Selection("(SELECT 1 AS f1)", files, rows, false)),
                List.of(Field.of(1, "A", SqlType.COUNT)));
    }

    @Test
    void nothingIsFetchedUntilTheWorkHasItsSize(@TempDir Path folder) {
        List<Path> fetched = new ArrayList<>();
        Store store = (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, args) -> {
                    assertThat(method.getName()).isEqualTo("borrow");
                    ((List<?>) args[0]).forEach(file -> fetched.add((Path) file));
                    return (Runnable) () -> {};
                });
        Path small = folder.resolve("small");
        Path large = folder.resolve("large");
        try (Executor executor =
                new Executor(new ExecutorSettings(folder, folder.resolve("scratch"), MEMORY, 1), store)) {
            executor.run(Executor.Size.SMALL, new Cancellation(), workspace -> {
                Plan first = scan(workspace, List.of(small), 1);
                Plan second = scan(workspace, List.of(large), 2_000_000);
                return workspace.rows(
                        new Plan.UnionAll(List.of(first, second), Lists.map(first.columns(), Column::copy)));
            });
        }
        assertThat(fetched).containsExactly(small, large);
    }

    private static String text(Workspace workspace, String sql, int column) {
        return workspace.duckDb().query(sql, result -> {
            result.next();
            return result.getString(column);
        });
    }

    @Test
    void aLargeTableIsNotGroupedBeforeItsJoinToAChange(@TempDir Path folder) {
        try (Executor executor = new Executor(new ExecutorSettings(folder, folder.resolve("scratch"), MEMORY, 1))) {
            String plan = executor.run(Executor.Size.LARGE, new Cancellation(), workspace -> {
                workspace
                        .duckDb()
                        .execute(
                                "CREATE TEMP TABLE lines AS SELECT range AS id, range % 100000 AS k, range % 7 AS v FROM range(500000)");
                workspace
                        .duckDb()
                        .execute(
                                "CREATE TEMP TABLE change AS SELECT range AS k, range % 2 AS g, 1::BIGINT AS w FROM range(100)");
                return text(
                        workspace,
                        "EXPLAIN (FORMAT json) SELECT g, id, v, sum(w) FROM change JOIN lines USING (k) GROUP BY ALL",
                        2);
            });
            assertThat(plan).containsOnlyOnce("GROUP_BY");
        }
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
