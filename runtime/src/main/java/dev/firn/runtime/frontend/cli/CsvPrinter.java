package dev.firn.runtime.frontend.cli;

import dev.firn.planner.type.Field;
import dev.firn.runtime.frontend.client.TextResult;
import java.io.PrintWriter;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A header and rows for each statement. NULL is an empty field, and empty text is a pair of quotes. */
final class CsvPrinter extends ResultPrinter {
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",\r\n]|^\\s|\\s$|^$");

    CsvPrinter(PrintWriter out, PrintWriter err) {
        super(out, err);
    }

    @Override
    void write(TextResult result) {
        line(result.columns().stream().map(Field::name));
        result.rows().forEach(row -> line(row.stream()));
    }

    private void line(Stream<? extends @Nullable String> cells) {
        out.print(cells.map(CsvPrinter::field).collect(Collectors.joining(",", "", "\n")));
    }

    private static String field(@Nullable String cell) {
        if (cell == null) {
            return "";
        }
        return NEEDS_QUOTES.matcher(cell).find() ? '"' + cell.replace("\"", "\"\"") + '"' : cell;
    }
}
