package dev.firn.loadtests.bench;

import com.google.errorprone.annotations.FormatMethod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a benchmark measured: printed as it comes, and written as a report if asked. A picocli {@code @Mixin}. */
public final class BenchmarkReport {
    @Option(names = "--report", paramLabel = "DIR", description = "Also writes a table and a plot to this folder.")
    private @Nullable Path folder;

    private final List<PeerComparison> comparisons = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private boolean failed;

    public void add(PeerComparison found) {
        comparisons.add(found);
        System.out.printf(
                Locale.ROOT,
                "%-46s %-20s %14s   Firn %14s  %s%n",
                found.work(),
                found.peer(),
                found.peerFigure(),
                found.firnFigure(),
                found.verdict());
    }

    @FormatMethod
    public void note(String format, Object... values) {
        String text = String.format(Locale.ROOT, format, values);
        notes.add(text);
        System.out.println(text);
    }

    public void notePeakMemory() throws IOException {
        ResidentMemory.peak().ifPresent(size -> note("The process, peers included, has held at most %,d MiB.", size));
    }

    /** Notes a wrong result, which fails the run. */
    public void expect(String what, Object found, Object expected) {
        if (!found.equals(expected)) {
            fail("%s: %s, and should be %s", what, found, expected);
        }
    }

    @FormatMethod
    public void fail(String format, Object... values) {
        failed = true;
        note("WRONG: %s", String.format(Locale.ROOT, format, values));
    }

    /** Writes the report, and gives the exit status. */
    public int finish(String name) throws IOException {
        note(
                "%s %d cores, Java %d.",
                failed ? "Some results were wrong." : "The results agree.",
                Runtime.getRuntime().availableProcessors(),
                Runtime.version().feature());
        if (folder != null) {
            Files.createDirectories(folder);
            Files.writeString(folder.resolve(name + ".md"), markdown(name));
            Files.writeString(folder.resolve(name + ".svg"), BarChart.of(comparisons));
        }
        return failed ? 1 : 0;
    }

    private String markdown(String name) {
        StringBuilder text =
                new StringBuilder("# " + name + "\n\n| Work | Beside | It | Firn | Ratio |\n|---|---|--:|--:|--:|\n");
        comparisons.forEach(row -> text.append("| ")
                .append(String.join(" | ", row.work(), row.peer(), row.peerFigure(), row.firnFigure(), row.verdict()))
                .append(" |\n"));
        return text + "\n![The ratios](" + name + ".svg)\n\n" + String.join("\n\n", notes) + "\n";
    }
}
