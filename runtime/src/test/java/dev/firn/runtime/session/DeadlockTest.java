package dev.firn.runtime.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.planner.plan.Lists;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.FirnException;
import dev.firn.runtime.SharedFirn;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SharedFirn.class)
class DeadlockTest {
    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void ofACircleOfWaitsOneFailsAndTheOthersCommit(int size, Firn firn) {
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Connection> sessions = new ArrayList<>();
        try (Connection admin = SharedFirn.isolated(firn)) {
            for (int i = 0; i < size; i++) {
                admin.execute("CREATE TABLE t" + i + " AS SELECT 0::INT AS n");
                Connection session = firn.connect();
                sessions.add(session);
                session.executeScript("USE SCHEMA " + admin.currentSchema().orElseThrow() + "; BEGIN; UPDATE t" + i
                        + " SET n = n + 1");
            }

            List<CompletableFuture<String>> outcomes = IntStream.range(0, size)
                    .mapToObj(i ->
                            CompletableFuture.supplyAsync(() -> finish(sessions.get(i), "t" + (i + 1) % size), threads))
                    .toList();

            assertThat(Lists.map(outcomes, CompletableFuture::join))
                    .filteredOn(outcome -> !outcome.equals("committed"))
                    .singleElement(InstanceOfAssertFactories.STRING)
                    .contains("900006", "Deadlock", "PUBLIC.T", "ROLLBACK");
            assertThat(IntStream.range(0, size)
                            .map(i -> Integer.parseInt(admin.execute("SELECT n FROM t" + i)
                                    .text()
                                    .get(0)
                                    .get(0)))
                            .sum())
                    .isEqualTo(2 * (size - 1));
        } finally {
            sessions.forEach(Connection::close);
            threads.shutdown();
        }
    }

    private static String finish(Connection session, String table) {
        try {
            session.executeScript("UPDATE " + table + " SET n = n + 1; COMMIT");
            return "committed";
        } catch (FirnException e) {
            session.execute("ROLLBACK");
            return e.code() + " " + e.getMessage();
        }
    }
}
