package dev.firn.runtime.frontend.server.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.runtime.frontend.protocol.Protocol;
import dev.firn.runtime.frontend.protocol.ResultFormat;
import dev.firn.runtime.session.Rows;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeldResultsTest {
    private static final String MEGABYTE = "x".repeat(1 << 20);

    @Test
    void underMemoryPressureAnUnreadReplyGoesToDiskAndAReadOneIsDropped(@TempDir Path folder) {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
        Duration hour = Duration.ofHours(1);
        HeldResults results = new HeldResults(folder, new Limits(1, 1, 1L << 30, 0, hour, hour, hour, hour), now::get);
        Rows rows = Rows.status(MEGABYTE);
        for (int i = 0; i < 40; i++) {
            results.keep(
                    "q" + i,
                    Protocol.object(),
                    ResultFormat.JSON,
                    rows.columns(),
                    rows.values().iterator(),
                    () -> {});
            if (i == 0) {
                assertThat(results.find("q0").orElseThrow().deliver()).hasSizeGreaterThan(MEGABYTE.length());
            }
        }

        assertThat(results.find("q0")).isEmpty();
        assertThat(folder.resolve("q1")).exists();
        assertThat(results.find("q1").orElseThrow().deliver())
                .isEqualTo(results.find("q39").orElseThrow().deliver());

        now.set(Instant.EPOCH.plus(hour).plusSeconds(1));
        results.expire();
        assertThat(results.find("q39")).isEmpty();
        assertThat(folder.resolve("q1")).doesNotExist();
        assertThat(results.find("q2")).isPresent();
    }
}
