package dev.firn.runtime.frontend.cli.load;

import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.frontend.cli.load.sniff.Hints;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flags of {@code firn load} that settle how a file is read. */
final class LoadFlags {
    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "Such as utf-8, utf-16le, windows-1252 or shift_jis.")
    private @Nullable String encoding;

    @Option(
            names = "--separator",
            paramLabel = "TEXT",
            converter = Separator.class,
            description = "What stands between fields; 'tab' for a tab.")
    private @Nullable String separator;

    @Option(
            names = "--header-line",
            paramLabel = "N",
            description = "The line that names the columns. Lines above it are left out.")
    private @Nullable Long headerLine;

    @Option(names = "--no-header", description = "No line names the columns: they go to the table by place.")
    private boolean noHeader;

    @Option(
            names = "--skip-line",
            paramLabel = "N",
            split = ",",
            description = "Leaves out the row that starts on this line.")
    private List<Long> skippedLines = new ArrayList<>();

    @Option(names = "--keep-totals", description = "Loads a last row that looks like totals.")
    private boolean keepTotals;

    @Option(names = "--decimal", paramLabel = "point|comma", description = "The mark before a fraction.")
    private Hints.@Nullable Decimal decimal;

    @Option(
            names = "--dates",
            paramLabel = "dmy|mdy|serial",
            description = "Day first, month first, or a spreadsheet's day count.")
    private Hints.@Nullable Dates dates;

    @Option(names = "--null", paramLabel = "TEXT", description = "A value that means NULL. May be repeated.")
    private List<String> nulls = new ArrayList<>();

    @Option(
            names = "--unit",
            paramLabel = "TEXT",
            description = "A currency or unit to drop from numbers. May be repeated.")
    private List<String> units = new ArrayList<>();

    @Option(
            names = "--type",
            paramLabel = "COLUMN=TYPE",
            converter = {Verbatim.class, Type.class},
            description = "The type of a column of a new table. May be repeated.")
    private Map<String, SqlType> types = new LinkedHashMap<>();

    @Option(names = "--rows", paramLabel = "KEY", description = "The key of the array of rows in a JSON document.")
    private @Nullable String rowsKey;

    @Option(names = "--verbatim", description = "Keeps spaces around text, and its Unicode form.")
    private boolean verbatim;

    @Option(names = "--round", description = "Lets values lose digits, or their time of day, to fit a column.")
    private boolean round;

    Hints hints() {
        return new Hints(
                encoding,
                separator,
                noHeader ? Long.valueOf(0) : headerLine,
                Set.copyOf(skippedLines),
                keepTotals,
                decimal,
                dates,
                Set.copyOf(nulls),
                units,
                types,
                rowsKey,
                verbatim,
                round);
    }

    static final class Type implements ITypeConverter<SqlType> {
        @Override
        public SqlType convert(String text) {
            try {
                return SqlParser.type(text);
            } catch (SqlException e) {
                throw new TypeConversionException(
                        "'" + text + "' is not a type. Try text, number, float, boolean, date or timestamp.");
            }
        }
    }

    static final class Verbatim implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            return text;
        }
    }

    static final class Separator implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            if (!text.matches("[^\"\r\n]{1,20}")) {
                throw new TypeConversionException("a separator is 1 to 20 characters, without quotes or line ends.");
            }
            return text.equalsIgnoreCase("tab") || text.equals("\\t") ? "\t" : text;
        }
    }
}
