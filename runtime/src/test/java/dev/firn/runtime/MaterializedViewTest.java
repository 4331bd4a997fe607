package dev.firn.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedFirn.class)
class MaterializedViewTest {
    @Test
    void aViewIsNeverBehindNorOutOfStepWithItsTableWhileOthersWrite(Firn firn) {
        try (Connection reader = SharedFirn.isolated(firn);
                Connection writer = SharedFirn.beside(firn, reader)) {
            reader.executeScript("""
                    CREATE TABLE votes (side INT, weight INT);
                    INSERT INTO votes VALUES (0, 1);
                    CREATE MATERIALIZED VIEW tally AS SELECT side, COUNT(*) AS n FROM votes GROUP BY side""");
            AtomicLong acknowledged = new AtomicLong(1);
            AtomicBoolean enough = new AtomicBoolean();
            CompletableFuture<Void> writing = CompletableFuture.runAsync(() -> {
                while (!enough.get()) {
                    writer.execute("INSERT INTO votes VALUES (" + acknowledged.get() % 3 + ", 1)");
                    acknowledged.incrementAndGet();
                }
            });
            try {
                for (int i = 0; i < 10; i++) {
                    long atLeast = acknowledged.get();
                    assertThat(number(reader, "SELECT SUM(n) FROM tally")).isGreaterThanOrEqualTo(atLeast);
                    assertThat(number(reader, "SELECT (SELECT SUM(n) FROM tally) - SUM(weight) FROM votes"))
                            .isZero();
                }
            } finally {
                enough.set(true);
                writing.join();
            }
            reader.execute("DROP MATERIALIZED VIEW tally");
        }
    }

    private static long number(Connection connection, String query) {
        return Long.parseLong(connection.execute(query).text().get(0).get(0));
    }
}
