package dev.firn.loadtests.scale;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.FormatMethod;
import dev.firn.loadtests.bench.Benchmark;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Result;
import dev.firn.runtime.frontend.cli.Subcommand;
import dev.firn.runtime.frontend.cli.TemporaryFolder;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** What the load runs share: a data folder that is thrown away, and lines of results with the machine's load. */
abstract class LoadRun extends Subcommand implements Benchmark {

    /** Says whether everything that it checked was right. */
    abstract boolean run(Path data) throws IOException;

    @Override
    public Integer call() throws IOException {
        try (TemporaryFolder folder = new TemporaryFolder("bench")) {
            return run(folder.path()) ? 0 : 1;
        }
    }

    void require(boolean met, String usage) {
        if (!met) {
            throw wrongUsage(usage);
        }
    }

    @FormatMethod
    void say(String format, Object... values) {
        out().printf(
                        Locale.ROOT,
                        "%s  [load %.1f on %d cores]%n",
                        String.format(Locale.ROOT, format, values),
                        ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage(),
                        Runtime.getRuntime().availableProcessors());
    }

    static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }

    /** What is in use after a full collection. */
    static long heapMegabytes() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20;
    }

    static List<String> dynamicTables(Connection connection) {
        return Lists.map(connection.execute("SHOW DYNAMIC TABLES IN ACCOUNT").rows(), LoadRun::qualifiedName);
    }

    /** The name of the object in a row of SHOW. */
    static String qualifiedName(Result.Row row) {
        return Name.spell(
                Lists.map(List.of("database_name", "schema_name", "name"), part -> requireNonNull(row.text(part))));
    }

    boolean verify(Connection connection, List<String> tables) {
        List<String> wrong = Lists.filter(
                tables,
                table -> !connection
                        .execute("ALTER DYNAMIC TABLE " + table + " VERIFY")
                        .text()
                        .get(0)
                        .subList(0, 2)
                        .equals(List.of("0", "0")));
        say("verified %,d tables: %s", tables.size(), wrong.isEmpty() ? "all equal their queries" : wrong + " DIFFER");
        return wrong.isEmpty();
    }
}
