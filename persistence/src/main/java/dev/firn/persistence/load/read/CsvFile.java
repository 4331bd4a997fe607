package dev.firn.persistence.load.read;

import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.FormatOptions;
import dev.firn.persistence.load.text.CsvRecord;
import dev.firn.persistence.load.text.CsvScanner;
import dev.firn.persistence.load.text.CsvSyntax;
import dev.firn.planner.error.Problem;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records of one delimited file, past its header, and what is wrong with them. */
final class CsvFile implements Closeable {
    private final CsvScanner scanner;
    private final CsvAdvice advice;
    private final boolean skipBlanks;
    private final boolean multiLine;
    private int[] sources;
    private List<String> headings = List.of();
    private int expected = -1;
    private boolean regular = true;
    private @Nullable Problem headerProblem;

    CsvFile(ReadPass pass, int file, CsvSyntax syntax) throws IOException {
        FormatOptions options = pass.format().options();
        scanner = new CsvScanner(TextFile.open(pass, file), syntax);
        advice = new CsvAdvice(pass.format());
        skipBlanks = options.flag(FileFormat.SKIP_BLANK_LINES);
        multiLine = options.flag(FileFormat.MULTI_LINE);
        sources = IntStream.range(0, pass.selection().width()).toArray();
        if (pass.selection() instanceof FieldSelection.ByPlace selection && selection.exact()) {
            expected = selection.width();
        }
        try {
            if (options.flag(FileFormat.SKIP_BYTE_ORDER_MARK)) {
                scanner.skipByteOrderMark();
            }
            skipHeader(options.count(FileFormat.SKIP_HEADER), syntax);
            if (options.flag(FileFormat.PARSE_HEADER)) {
                parseHeader(pass.selection());
            }
        } catch (IOException | RuntimeException e) {
            scanner.close();
            throw e;
        }
        expected = options.flag(FileFormat.CHECK_COLUMN_COUNT) ? expected : -1;
    }

    private void skipHeader(long lines, CsvSyntax syntax) throws IOException {
        for (long skipped = 0; skipped < lines; skipped++) {
            String line = scanner.skipLine();
            if (line.isEmpty()) {
                return;
            }
            String ending = scanner.windowsLineEnds() ? "\r\n" : "\n";
            String content = line.substring(0, line.length() - (line.endsWith(ending) ? ending.length() : 0));
            regular &= content.length() < 100_000
                    && content.matches("[^\r\n\\x00\\x{FFFD}]+")
                    && (syntax.escape().isEmpty()
                            || syntax.escape().equals(syntax.quote())
                            || !content.contains(syntax.escape()))
                    && (syntax.quote().isEmpty() || quotesAreWhole(content, syntax));
            if (!line.endsWith("\n") && !line.endsWith(syntax.recordDelimiter()) && line.contains("\r")) {
                headerProblem = CsvAdvice.problem("SKIP_HEADER passes over the whole file, whose lines end with a"
                        + " carriage return. Set RECORD_DELIMITER = '\\r'.");
            } else if (syntax.recordDelimiter().equals("\n") && line.contains("\0") && line.startsWith("\uFFFD")) {
                headerProblem = CsvAdvice.problem("The file is not UTF-8. Set ENCODING = 'UTF16'.");
            }
        }
    }

    private static boolean quotesAreWhole(String line, CsvSyntax syntax) {
        String quote = syntax.quote();
        return Stream.of(line.split(Pattern.quote(syntax.fieldDelimiter()), -1))
                .allMatch(field -> !field.contains(quote) || field.matches(quote + "[^" + quote + "]*" + quote));
    }

    private void parseHeader(FieldSelection selection) throws IOException {
        CsvRecord header = next();
        if (header == null) {
            return;
        }
        headings = header.texts();
        regular &= header.regular() && !header.spansLines() && !header.blank();
        headerProblem = header.flaw() == null ? null : advice.flaw(header);
        if (selection instanceof FieldSelection.ByName named && headerProblem == null) {
            sources = named.sources(header.texts());
            expected = header.size();
            if (IntStream.of(sources).allMatch(source -> source < 0)) {
                headerProblem = header.size() == 1 && named.width() > 1
                        ? advice.columnCount(header, named.width())
                        : named.noMatch(header.texts());
            }
        }
    }

    @Nullable
    CsvRecord next() throws IOException {
        CsvRecord record = scanner.next();
        while (record != null && skipBlanks && record.blank()) {
            regular = false;
            record = scanner.next();
        }
        return record;
    }

    @Nullable
    Problem problem(CsvRecord record) {
        if (record.flaw() != null) {
            return advice.flaw(record);
        }
        if (expected >= 0 && record.size() != expected) {
            return advice.columnCount(record, expected);
        }
        return multiLine || !record.spansLines()
                ? null
                : CsvAdvice.problem("A field holds a line break. Set MULTI_LINE = TRUE to allow that.");
    }

    /** The 0-based index of the bad field, or of the first one that is missing or extra. */
    int fieldAtFault(CsvRecord record) {
        return record.flaw() != null ? record.flawedField() : Math.max(0, Math.min(record.size(), expected));
    }

    @Nullable
    Problem headerProblem() {
        return headerProblem;
    }

    /** None without PARSE_HEADER. */
    List<String> headings() {
        return headings;
    }

    /** For each wanted field, its place in a record, or -1. */
    int[] sources() {
        return sources;
    }

    /** Whether any CSV reader would skip the same lines as have been skipped so far. */
    boolean regular() {
        return regular && headerProblem == null && !scanner.mixesEscapes();
    }

    boolean usesEscapes() {
        return scanner.usesEscapes();
    }

    boolean windowsLineEnds() {
        return scanner.windowsLineEnds();
    }

    @Override
    public void close() throws IOException {
        scanner.close();
    }
}
