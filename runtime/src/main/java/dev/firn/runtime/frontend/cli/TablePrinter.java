package dev.firn.runtime.frontend.cli;

import com.google.common.collect.Iterables;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.frontend.client.TextResult;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** Aligned tables for people, with the row count and the time taken. */
final class TablePrinter extends ResultPrinter {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\n]]");

    TablePrinter(PrintWriter out, PrintWriter err) {
        super(out, err);
    }

    @Override
    void write(TextResult result) {
        List<Field> columns = result.columns();
        // A view, read once for the widths and once to print, since the rows may not fit in memory.
        Iterable<List<String>> rows = Iterables.transform(
                result.rows(), row -> row.stream().map(TablePrinter::printable).toList());
        if (columns.size() == 1 && columns.get(0).name().equals("status") && Iterables.size(rows) == 1) {
            out.println(rows.iterator().next().get(0) + " (" + time(result.elapsed()) + ")");
            return;
        }
        List<String> header = Lists.map(columns, column -> printable(column.name()));
        int[] widths = new int[columns.size()];
        for (List<String> row : Iterables.concat(rows, List.of(header))) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(
                        widths[i],
                        row.get(i).lines().mapToInt(TablePrinter::width).max().orElse(0));
            }
        }
        String rule = Arrays.stream(widths).mapToObj(w -> "-".repeat(w + 2)).collect(Collectors.joining("+", "+", "+"));
        out.println(rule);
        row(header, columns, widths);
        out.println(rule);
        long count = 0;
        for (List<String> row : rows) {
            row(row, columns, widths);
            count++;
        }
        if (count > 0) {
            out.println(rule);
        }
        out.println(count + (count == 1 ? " row (" : " rows (") + time(result.elapsed()) + ")");
    }

    /** A cell of several lines makes its row as tall. */
    private void row(List<String> cells, List<Field> columns, int[] widths) {
        List<List<String>> lines = Lists.map(cells, cell -> cell.lines().toList());
        int height = Math.max(1, lines.stream().mapToInt(List::size).max().orElse(1));
        for (int line = 0; line < height; line++) {
            StringBuilder text = new StringBuilder("|");
            for (int i = 0; i < widths.length; i++) {
                String part = line < lines.get(i).size() ? lines.get(i).get(line) : "";
                String padding = " ".repeat(widths[i] - width(part));
                SqlType type = columns.get(i).type();
                boolean numeric = type.is(SqlType.Kind.NUMBER) || type.is(SqlType.Kind.FLOAT);
                text.append(' ')
                        .append(numeric ? padding + part : part + padding)
                        .append(" |");
            }
            out.print(text.append('\n'));
        }
    }

    /** Control characters are spelled out, so that a value cannot drive the terminal. */
    private static String printable(@Nullable String cell) {
        return cell == null
                ? "NULL"
                : CONTROL.matcher(cell)
                        .replaceAll(
                                c -> String.format("\\\\x%02X", (int) c.group().charAt(0)));
    }

    private static int width(String line) {
        return new AttributedString(line).columnLength();
    }

    static String time(Duration elapsed) {
        long millis = elapsed.toMillis();
        return millis < 1000 ? millis + " ms" : String.format(Locale.ROOT, "%.1f s", millis / 1000.0);
    }
}
