package dev.firn.runtime.frontend.cli.load.sniff;

import com.google.common.collect.Comparators;
import dev.firn.persistence.load.text.CsvRecord;
import dev.firn.persistence.load.text.CsvScanner;
import dev.firn.persistence.load.text.CsvSyntax;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Where the table is in a delimited file.
 *
 * @param headerLine 0 if there is no header
 * @param width how many fields most rows have
 */
record CsvLayout(String separator, long headerLine, List<String> headings, int width) {
    private static final int SAMPLE_ROWS = 200;
    private static final int LEAST_PERIODS = 3;
    private static final Pattern YEAR = Pattern.compile("(18|19|20)\\d\\d|2100");
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=(.)\"?[\r\n]");

    private record Row(long line, List<String> cells, boolean flawed) {
        long filled() {
            return cells.stream().filter(cell -> !cell.isEmpty()).count();
        }

        boolean labelsOnly() {
            return EnumSet.of(ValueKind.TEXT, ValueKind.MISSING).containsAll(Lists.map(cells, ValueKind::of));
        }

        boolean wordsOnly() {
            return EnumSet.of(ValueKind.TEXT, ValueKind.MISSING, ValueKind.BOOLEAN)
                    .containsAll(Lists.map(cells, ValueKind::of));
        }
    }

    /** The first rows as one separator splits them. */
    private record Sample(String separator, List<Row> rows, int width) {
        /** How many rows have the common width, if they are most of those from the first such row on. */
        long support() {
            List<Row> table =
                    rows.stream().dropWhile(row -> row.cells().size() != width).toList();
            long fitting = table.stream()
                    .filter(row -> row.cells().size() == width && !row.flawed())
                    .count();
            boolean plausible = table.size() == rows.size()
                    ? fitting * 2 >= table.size()
                    : fitting > 1 && fitting * 2 > table.size();
            return width > 1 && plausible ? fitting : 0;
        }
    }

    static CsvLayout of(SavedText text, Hints hints, List<Field> table) throws IOException {
        Matcher declared = SEPARATOR_LINE.matcher(text.start());
        boolean hasSeparatorLine = declared.lookingAt();
        String given = hints.separator() != null ? hints.separator() : hasSeparatorLine ? declared.group(1) : null;
        long firstLine = Math.max(hasSeparatorLine ? 2 : 1, Objects.requireNonNullElse(hints.headerLine(), 0L));
        List<Sample> samples = new ArrayList<>();
        for (String separator : given == null ? List.of(",", ";", "\t", "|") : List.of(given)) {
            samples.add(sample(text, separator, firstLine, hints));
        }
        Sample sample = given == null ? best(samples) : samples.get(0);
        if (sample.rows().isEmpty()) {
            throw Ambiguity.of(
                    firstLine > 1 ? "The file has nothing from line " + firstLine + " on." : "The file is empty.");
        }
        if (Objects.equals(hints.headerLine(), 0L)) {
            return new CsvLayout(
                    sample.separator(), firstLine - 1, Collections.nCopies(sample.width(), ""), sample.width());
        }
        Row header = hints.headerLine() != null ? sample.rows().get(0) : header(sample, table);
        return new CsvLayout(sample.separator(), header.line(), header.cells(), sample.width());
    }

    private static Sample sample(SavedText text, String separator, long firstLine, Hints hints) throws IOException {
        List<Row> rows = new ArrayList<>();
        try (CsvScanner scanner = new CsvScanner(text.open("Looking"), CsvSyntax.spreadsheet(separator, true))) {
            scanner.skipByteOrderMark();
            for (CsvRecord record; rows.size() < SAMPLE_ROWS && (record = scanner.next()) != null; ) {
                Row row = new Row(record.line(), record.texts(), record.flaw() != null);
                if (row.line() >= firstLine
                        && row.filled() > 0
                        && !CsvSheet.isFence(record)
                        && !hints.skippedLines().contains(row.line())) {
                    rows.add(row);
                }
            }
        }
        Map<Integer, Long> widths = rows.stream()
                .filter(row -> row.cells().size() > 1)
                .collect(Collectors.groupingBy(row -> row.cells().size(), Collectors.counting()));
        int width = widths.entrySet().stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(1);
        return new Sample(separator, rows, width);
    }

    private static Sample best(List<Sample> samples) {
        List<Sample> ranked = samples.stream()
                .sorted(Comparator.comparingLong(Sample::support).reversed())
                .toList();
        Sample best = ranked.get(0);
        Sample next = ranked.get(1);
        if (best.support() == 0) {
            // Ragged rows are then reported as such; otherwise the file has one column.
            return Lists.find(
                            samples,
                            sample -> !sample.rows().isEmpty()
                                    && sample.rows().get(0).cells().size() > 1)
                    .orElseGet(() -> new Sample(best.separator(), best.rows(), 1));
        }
        if (best.support() == next.support()) {
            throw Ambiguity.of("Both " + shown(best.separator()) + " and " + shown(next.separator())
                    + " could separate the columns. Say which with --separator.");
        }
        return best;
    }

    static String shown(String separator) {
        return separator.equals("\t") ? "tab" : "'" + separator + "'";
    }

    /** Finds the header: unlike a title it fills most columns, and unlike data it has no numbers or dates. */
    private static Row header(Sample sample, List<Field> table) {
        List<Row> rows = sample.rows();
        long used = IntStream.range(0, sample.width())
                .filter(column -> rows.stream()
                        .anyMatch(row -> row.cells().size() == sample.width()
                                && !row.cells().get(column).isEmpty()))
                .count();
        List<Row> wide = rows.stream().filter(row -> row.filled() * 2 > used).toList();
        Optional<Row> named =
                wide.stream().filter(row -> namesColumns(row, table)).findFirst();
        if (named.isPresent()) {
            return named.get();
        }
        Row first = wide.isEmpty() ? rows.get(0) : wide.get(0);
        if ((arePeriods(first.cells()) && standsApart(first, rows, CsvLayout::isPeriod))
                || (first.wordsOnly() && standsApart(first, rows, cell -> ValueKind.of(cell) == ValueKind.BOOLEAN))) {
            return first;
        }
        boolean typed = wide.stream().anyMatch(row -> !row.labelsOnly());
        Row above = null;
        int fullAbove = 0;
        for (Row row : wide) {
            // A data frame's index column has no heading.
            boolean full = row.filled() + (used > 2 && row.cells().get(0).isEmpty() && above == null ? 1 : 0) >= used;
            if (full && row.labelsOnly() && above == null) {
                return row;
            }
            boolean afterGap = above != null && row.line() > above.line() + 1;
            if (full && row.labelsOnly() && typed && (fullAbove == 0 || (used <= 2 && afterGap))) {
                return row;
            }
            fullAbove += full ? 1 : 0;
            above = row;
        }
        if (first.labelsOnly() && typed) {
            return first;
        }
        throw Ambiguity.of("Line " + first.line() + " does not look like a header: it has "
                + (first.labelsOnly() ? "columns without a name" : "numbers or dates in it")
                + ". Use --header-line to say which line names the columns, or --no-header if none does.");
    }

    /** Years, dates, TRUE and FALSE count as headings if the cells below them are mostly of another kind. */
    private static boolean standsApart(Row row, List<Row> rows, Predicate<String> kind) {
        List<String> under = rows.stream()
                .filter(other -> other.line() > row.line()
                        && other.cells().size() == row.cells().size())
                .flatMap(other -> IntStream.range(0, row.cells().size())
                        .filter(column -> kind.test(row.cells().get(column)))
                        .mapToObj(other.cells()::get))
                .filter(cell -> ValueKind.of(cell) != ValueKind.MISSING)
                .toList();
        return under.stream().filter(kind).count() * 4 < under.size();
    }

    private static boolean isPeriod(String cell) {
        return YEAR.matcher(cell).matches() || ValueKind.of(cell) == ValueKind.DATE;
    }

    /** Whether the cells are labels and then a run of years or of dates, as above a table with a column per period. */
    static boolean arePeriods(List<String> cells) {
        List<String> periods = cells.stream()
                .filter(cell -> !cell.isEmpty())
                .dropWhile(cell -> ValueKind.of(cell) == ValueKind.TEXT)
                .takeWhile(cell -> ValueKind.of(cell) != ValueKind.TEXT)
                .toList();
        if (periods.size() < LEAST_PERIODS) {
            return false;
        }
        if (periods.stream().allMatch(cell -> YEAR.matcher(cell).matches())) {
            return Comparators.isInStrictOrder(periods, Comparator.naturalOrder())
                    || Comparators.isInStrictOrder(periods, Comparator.reverseOrder());
        }
        return periods.stream().allMatch(cell -> ValueKind.of(cell) == ValueKind.DATE)
                && Set.copyOf(periods).size() == periods.size();
    }

    private static boolean namesColumns(Row row, List<Field> table) {
        long known = row.cells().stream()
                .filter(cell -> table.stream().anyMatch(column -> ColumnNames.alike(cell, column.name())))
                .count();
        return known * 2 > row.filled();
    }
}
