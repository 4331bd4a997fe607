package dev.firn.loadtests.chaos;

import java.io.IOException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** What happened in a run, in order, and the report that is made of it. */
final class ChaosLog {
    private static final int SHOWN_VIOLATIONS = 50;

    private final PrintWriter out;
    private final long start = System.nanoTime();
    private final List<String> timeline = new ArrayList<>();
    private final List<String> violations = new ArrayList<>();
    private final Map<String, Map<String, Long>> counts = new TreeMap<>();

    ChaosLog(PrintWriter out) {
        this.out = out;
    }

    /** Adds a line to the timeline, and shows it. */
    void note(String text) {
        out.println(add(text));
    }

    synchronized String add(String text) {
        String line = String.format(Locale.ROOT, "%7.1f s  %s", (System.nanoTime() - start) / 1e9, text);
        timeline.add(line);
        return line;
    }

    void lag(String table, double seconds) {
        add(String.format(
                Locale.ROOT,
                "    lag %5.1f s %-30s %s, load %.1f",
                seconds,
                "#".repeat((int) Math.max(0, Math.min(30, seconds))),
                table,
                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage()));
    }

    synchronized void violation(String text) {
        violations.add(text);
        if (violations.size() <= SHOWN_VIOLATIONS) {
            note("VIOLATION: " + text);
        }
    }

    synchronized int violations() {
        return violations.size();
    }

    synchronized void count(String section, String what) {
        counts.computeIfAbsent(section, key -> new TreeMap<>()).merge(what, 1L, Long::sum);
    }

    synchronized long total(String section) {
        return counts.getOrDefault(section, Map.of()).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    synchronized void write(Path file, String summary) throws IOException {
        List<String> lines = new ArrayList<>(List.of("# Chaos run", "", summary));
        if (!violations.isEmpty()) {
            lines.addAll(List.of("", "## Violations", ""));
            violations.stream().limit(SHOWN_VIOLATIONS).forEach(text -> lines.add("- " + text));
        }
        counts.forEach((section, counted) -> {
            lines.addAll(List.of("", "## " + section, "", "| What | Count |", "|---|---|"));
            counted.forEach((what, count) -> lines.add("| " + what.replaceAll("[|\\n]", " ") + " | " + count + " |"));
        });
        lines.addAll(List.of("", "## Timeline", "", "```text"));
        lines.addAll(timeline);
        lines.add("```");
        Files.write(file, lines);
    }
}
