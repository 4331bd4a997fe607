package dev.firn.loadtests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.firn.loadtests.bench.BenchCommand;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.frontend.cli.demo.DemoCommand;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** The demo and the benchmarks check their own results, so running them small keeps them from rotting. */
class CommandsTest {
    @Test
    void theDemoVerifiesItsPipeline() {
        assertThat(new CommandLine(new DemoCommand()).execute("--rides", "5000", "--seconds", "2"))
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "graph --depth 4 --width 3 --seconds 1",
                "traffic --seconds 1",
                "chain --seconds 1 --warm-up 0",
                "tables --tables 10 --changing 100 --seconds 1"
            })
    void eachLoadRunVerifiesItsTables(String command) {
        assertThat(new CommandLine(new BenchCommand()).execute(command.split(" ", -1)))
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "food-truck --orders 3000 --batch 50 --rounds 2 --warm-up 0 --update-warm-up 0 --recomputes 1",
                "tpch --rounds 1 --scale 0.002 --changes 1,50 --queries 3,15 --adapt --adapt-rounds 1",
                "queries --scale 0.002 --commits 4 --runs 1",
                "ingest --rates 500 --seconds 1 --warm-up 1 --lags 2000",
                "latest-row --rows 5000 --batch 20 --rounds 2 --warm-up 0 --recomputes 1",
                "shapes --rows 1000,2000 --rounds 2 --warm-up 0 --adapt-rounds 1",
                "lookups --rows 3000 --batch 50 --rounds 2 --warm-up 0",
                "inserts --clients 3 --seconds 1 --warm-up 0",
                "load --rows 2000 --rounds 1",
                "append --rows 3000 --batch 500"
            })
    void eachBenchmarkFindsItsResultsRightAndReportsThem(String command, @TempDir Path reports) {
        List<String> words = Splitter.on(' ').splitToList(command);

        int status = new CommandLine(new BenchCommand())
                .execute(Lists.concat(words, List.of("--report", reports.toString()))
                        .toArray(String[]::new));

        assertThat(status).isZero();
        assertThat(reports.resolve(words.get(0) + ".md")).content().contains("The results agree.");
    }
}
