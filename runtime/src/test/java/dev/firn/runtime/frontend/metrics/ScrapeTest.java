package dev.firn.runtime.frontend.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.SharedFirn;
import dev.firn.runtime.TestAccess;
import dev.firn.runtime.session.Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedFirn.class)
class ScrapeTest {
    @Test
    void reportsWhatTheRoleMayMonitorAndAllThatTheAlertsUse(Firn firn) throws IOException {
        try (Connection connection = SharedFirn.isolated(firn)) {
            connection.executeScript("""
                    CREATE TABLE gauges (cm INT);
                    CREATE DYNAMIC TABLE "say ""hi""\" TARGET_LAG = '1000 days' REFRESH_MODE = INCREMENTAL AS SELECT cm FROM gauges;
                    INSERT INTO gauges VALUES (1), (2);
                    ALTER DYNAMIC TABLE "say ""hi""\" REFRESH;
                    """);
            String table =
                    "table=\"" + connection.currentSchema().orElseThrow() + ".\\\"say \\\"\\\"hi\\\"\\\"\\\"\"} ";

            String text = Scrape.of(TestAccess.instance(firn).engine().node(), Identity.LOCAL);

            assertThat(text.lines())
                    .contains(
                            "firn_table_target_lag_seconds{" + table + "8.64E7",
                            "firn_refreshes_total{outcome=\"incremental\"," + table + "1.0",
                            "firn_refresh_inserted_rows_total{" + table + "2.0");
            assertThat(text).contains("\nfirn_housekeeping_read_bytes_total{of=\"merges\"} ");
            assertThat(Pattern.compile("firn_\\w+")
                            .matcher(Files.readString(Path.of("../docs/examples/alerts.yml")))
                            .results())
                    .isNotEmpty()
                    .allSatisfy(metric -> assertThat(text).contains("\n" + metric.group()));
            assertThat(Scrape.of(TestAccess.instance(firn).engine().node(), Identity.LOCAL.withRole("PUBLIC")))
                    .doesNotContain("firn_");
        }
    }
}
