package dev.firn.runtime.frontend.cli.load.sniff;

import dev.firn.persistence.load.text.CsvRecord;
import dev.firn.persistence.load.text.CsvScanner;
import dev.firn.persistence.load.text.CsvSyntax;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The table in a delimited file, without what stands above, below and between its rows. */
final class CsvSheet implements Sheet {
    private static final Pattern TOTAL = Pattern.compile(
            "(?iu)(grand |sub ?)?(totals?|sum|summe|gesamt|totale|totaal|итого|合计|合計)( [\\p{L} ]{1,12})?:?");

    private final SavedText text;
    private final Hints hints;
    private final CsvLayout layout;
    private final int namedWidth;
    private final SniffProgress listener;
    private final Set<String> noted = new HashSet<>();

    CsvSheet(SavedText text, Hints hints, List<Field> table, SniffProgress listener) throws IOException {
        this.text = text;
        this.hints = hints;
        this.listener = listener;
        this.layout = CsvLayout.of(text, hints, table);
        layout.headings().forEach(heading -> text.check(new Cell(heading, Cell.Origin.FIELD, layout.headerLine())));
        int named = layout.headings().size();
        while (!positional() && named > 0 && layout.headings().get(named - 1).isEmpty()) {
            named--;
        }
        namedWidth = named;
        if (!layout.separator().equals(",") && hints.separator() == null) {
            listener.note(
                    "Columns are separated by " + CsvLayout.shown(layout.separator()) + " (--separator changes that).");
        }
        if (layout.headerLine() > 1 && hints.headerLine() == null) {
            listener.note("The header is on line " + layout.headerLine()
                    + "; the lines above it are left out (--header-line changes that).");
        }
        if (hints.headerLine() == null && CsvLayout.arePeriods(layout.headings())) {
            listener.note("The years or dates on line " + layout.headerLine()
                    + " are taken for headings (--no-header changes that).");
        }
    }

    @Override
    public List<String> names() {
        return layout.headings();
    }

    @Override
    public boolean positional() {
        return Objects.equals(hints.headerLine(), 0L);
    }

    @Override
    public boolean pointIsDecimal() {
        return layout.separator().equals(",");
    }

    @Override
    public void read(String step, Rows rows) throws IOException {
        List<@Nullable Cell> cells = new ArrayList<>();
        CsvSyntax syntax = CsvSyntax.spreadsheet(layout.separator(), !hints.verbatim());
        try (CsvScanner scanner = new CsvScanner(text.open(step), syntax)) {
            scanner.skipByteOrderMark();
            for (CsvRecord record = scanner.next(); record != null; record = scanner.next()) {
                boolean wanted = record.line() > layout.headerLine()
                        && !hints.skippedLines().contains(record.line());
                if (wanted || record.line() == layout.headerLine() || record.spansLines()) {
                    requireSound(record);
                }
                if (wanted && repeatsHeader(record)) {
                    note(record, "repeats the header, and such lines are left out");
                } else if (wanted && !isBlank(record) && !isFence(record)) {
                    requireWidth(record);
                    if (record.trimmed()) {
                        note(record, "has spaces around a value, and such spaces are dropped (--verbatim keeps them)");
                    }
                    fill(cells, record);
                    rows.accept(record.line(), cells);
                }
            }
        }
        requireNoTotal(cells);
    }

    /** Reports each note only once for the file. */
    private void note(CsvRecord record, String treatment) {
        if (noted.add(treatment)) {
            listener.note("Line " + record.line() + " " + treatment + ".");
        }
    }

    private void fill(List<@Nullable Cell> cells, CsvRecord record) {
        cells.clear();
        for (int i = 0; i < Math.min(record.size(), layout.headings().size()); i++) {
            String value = record.text(i);
            cells.add(
                    value.isEmpty() || hints.nulls().contains(value)
                            ? null
                            : new Cell(value, Cell.Origin.FIELD, record.line()));
        }
    }

    /** In a file of one column, a quoted empty field is how spreadsheets save a row without a value. */
    private boolean isBlank(CsvRecord record) {
        for (int i = 0; i < record.size(); i++) {
            if (!record.empty(i)) {
                return false;
            }
        }
        return layout.width() > 1 || !record.enclosed(0);
    }

    /** The line around a table that was copied from Markdown. */
    static boolean isFence(CsvRecord record) {
        return record.size() == 1 && record.length() < 10 && record.text(0).matches("```\\w*");
    }

    /** Files that were joined end to end have their header many times. */
    private boolean repeatsHeader(CsvRecord record) {
        return namedWidth > 1
                && record.text(0).equals(layout.headings().get(0))
                && record.texts().equals(layout.headings());
    }

    private void requireSound(CsvRecord record) {
        CsvRecord.Flaw flaw = record.flaw();
        if (flaw == null) {
            return;
        }
        String place = "Line " + record.line() + ", column " + (record.flawedField() + 1);
        throw switch (flaw) {
            case INVALID_CHARACTERS -> text.undecodable(record.line());
            case UNCLOSED_QUOTE -> Ambiguity.of(place + ": a quote is never closed. The file may be cut short.");
            case TOO_LONG ->
                Ambiguity.of(place + ": the row is longer than 32 MiB or 100,000 fields. A quote may be left open.");
            case TEXT_AFTER_QUOTE ->
                Ambiguity.of(place + ": text follows the closing quote. Double the quotes inside the value, or use"
                        + " --separator or --skip-line " + record.line() + ".");
        };
    }

    private void requireWidth(CsvRecord record) {
        int headed = layout.headings().size();
        boolean fits = record.size() == headed || (record.size() == layout.width() && record.size() >= namedWidth);
        for (int i = headed; fits && i < record.size(); i++) {
            fits = record.empty(i);
        }
        if (!fits) {
            throw Ambiguity.of("Line " + record.line() + " has " + record.size() + " fields, but "
                    + (positional() ? "most rows have " : "the header on line " + layout.headerLine() + " has ")
                    + headed
                    + (record.size() < headed
                            ? ". End a short row with as many "
                            : ". Put quotes around values that hold ")
                    + CsvLayout.shown(layout.separator())
                    + (record.size() < headed ? " as it lacks" : "")
                    + ", or use --separator, --header-line or --skip-line " + record.line() + ".");
        }
    }

    private void requireNoTotal(List<@Nullable Cell> lastRow) {
        List<Cell> filled = lastRow.stream().filter(Objects::nonNull).toList();
        List<Cell> labels = Lists.filter(filled, cell -> ValueKind.of(cell.text()) != ValueKind.NUMBER);
        Cell label = labels.size() == 1 && filled.size() > 1 ? labels.get(0) : null;
        if (!hints.keepTotals() && label != null && TOTAL.matcher(label.text()).matches()) {
            throw Ambiguity.of("The last row looks like a row of totals: " + label + ". Use --skip-line " + label.line()
                    + " to leave it out, or --keep-totals to load it.");
        }
    }
}
