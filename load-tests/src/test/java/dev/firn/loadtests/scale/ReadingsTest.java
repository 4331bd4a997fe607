package dev.firn.loadtests.scale;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.loadtests.bench.ManualNode;
import dev.firn.loadtests.workload.OrderPipeline;
import dev.firn.persistence.table.Tuning;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** The long runs must be able to fail, and their model and measure must be right. */
class ReadingsTest {
    @TempDir
    Path data;

    private final StringWriter out = new StringWriter();
    private final LoadRun run = new SoakBenchmark();
    private ManualNode node;

    @BeforeEach
    void start() {
        new CommandLine(run).setOut(new PrintWriter(out));
        node = new ManualNode(data, Tuning.DEFAULT);
    }

    @AfterEach
    void stop() {
        node.close();
    }

    @Test
    void diskMayGrowByTenBytesForEachByteWrittenAndNoMore() throws IOException {
        Readings enough = new Readings(run, data);
        Readings tooLittle = new Readings(run, data);
        try (RandomAccessFile file = new RandomAccessFile(data.resolve("large").toFile(), "rw")) {
            file.setLength(100 << 20);
        }
        for (int minute = 1; minute <= 3; minute++) {
            enough.take("minute", minute, 9 << 20, Map.of(Gauge.HEAP_MB, 50L + minute));
            tooLittle.take("minute", minute, 8 << 20, Map.of(Gauge.HEAP_MB, 50L * minute));
        }

        assertThat(enough.passed()).isTrue();
        assertThat(tooLittle.passed()).isFalse();
        assertThat(out.toString()).contains("FAILED: disk has outgrown the data; HEAP_MB is still growing");
    }

    @Test
    void theModelAndTheBytesWrittenAgreeWithTheTables() {
        new OrderPipeline().setUp().forEach(node::run);
        OrderModel model = new OrderModel(20);
        WrittenRows written = new WrittenRows();
        for (int round = 0; round < 20; round++) {
            List.of(model.nextInsert(), model.nextUpdate())
                    .forEach(sql -> written.count(node.connection().execute(sql)));
        }
        node.skip(Duration.ofSeconds(1));

        model.summaries()
                .forEach((table, summary) -> assertThat(node.run(OrderModel.SUMMARIES.get(table)))
                        .containsExactly(List.of(String.valueOf(summary.count()), String.valueOf(summary.sum()))));
        assertThat(written.bytes(node.connection())).isBetween(120L * 170, 120L * 220);
    }
}
