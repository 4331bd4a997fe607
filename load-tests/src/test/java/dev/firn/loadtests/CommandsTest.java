package dev.firn.loadtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.loadtests.bench.BenchCommand;
import dev.firn.runtime.demo.DemoCommand;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** The demo and the benchmark check their own results, so running them small keeps them from rotting. */
class CommandsTest {
    @Test
    void theDemoVerifiesItsPipeline() {
        assertThat(new CommandLine(new DemoCommand()).execute("--rides", "5000", "--seconds", "2"))
                .isZero();
    }

    @Test
    void theFoodTruckBenchmarkAgreesWithDuckDb() {
        assertThat(new CommandLine(new BenchCommand())
                        .execute("food-truck", "--orders", "3000", "--batch", "50", "--rounds", "2", "--warm-up", "0"))
                .isZero();
    }
}
