package dev.firn.persistence.load.copy;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.FormatOptions;
import dev.firn.persistence.load.read.RecordError;
import dev.firn.persistence.load.text.CsvScanner;
import dev.firn.persistence.load.text.CsvSyntax;
import dev.firn.persistence.load.text.UnenclosedField;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes an unload's rows as CSV that a load with the same file format reads back unchanged. If the format cannot express
 * a value, it fails and names the option that would allow it.
 */
final class CsvSpelling {
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final String ENCLOSE = "Set FIELD_OPTIONALLY_ENCLOSED_BY = '\"'.";

    private final List<Column> columns;
    private final CsvSyntax syntax;
    private final UnenclosedField unenclosed;
    private final List<String> nullIf;
    private final Charset charset;
    private final boolean emptyIsNull;
    private final boolean multiLine;
    private final boolean skipsBlankRecords;
    private final boolean skipsMark;
    private final boolean skipsHeader;
    private long records;

    CsvSpelling(FileFormat format, List<Column> columns) {
        FormatOptions options = format.options();
        this.columns = columns;
        this.syntax = CsvSyntax.of(format);
        this.unenclosed = new UnenclosedField(syntax);
        this.nullIf = format.nullIf();
        this.charset = format.charset();
        this.emptyIsNull = options.flag(FileFormat.EMPTY_FIELD_AS_NULL);
        this.multiLine = options.flag(FileFormat.MULTI_LINE);
        this.skipsBlankRecords = columns.size() == 1
                && (options.flag(FileFormat.SKIP_BLANK_LINES)
                        || syntax.recordDelimiter().isEmpty());
        this.skipsMark = options.flag(FileFormat.SKIP_BYTE_ORDER_MARK);
        this.skipsHeader = options.count(FileFormat.SKIP_HEADER) > 0;
    }

    String header() {
        String header = record(Lists.map(columns, Column::name), true);
        // SKIP_HEADER counts lines, not records.
        int lineEnd = CharMatcher.anyOf(syntax.recordDelimiter().equals("\r") ? "\r\n" : "\n")
                .indexIn(header);
        if (skipsHeader && lineEnd != header.length() - 1) {
            throw FormatOptions.refusal(
                    "The header is not one line, so SKIP_HEADER would not pass over just the header. Use"
                            + " PARSE_HEADER = TRUE, or HEADER = FALSE.");
        }
        return header;
    }

    String row(List<@Nullable String> texts) {
        return record(texts, false);
    }

    private String record(List<? extends @Nullable String> texts, boolean header) {
        if (texts.size() > 1 && syntax.fieldDelimiter().isEmpty()) {
            throw FormatOptions.refusal(
                    "With FIELD_DELIMITER = NONE the columns would run together. Set one, or select one column.");
        }
        if (records++ > 0 && syntax.recordDelimiter().isEmpty()) {
            throw FormatOptions.refusal(
                    "With RECORD_DELIMITER = NONE the rows would run together. Set one, or select one row.");
        }
        StringBuilder record = new StringBuilder();
        for (int i = 0; i < texts.size(); i++) {
            String text = texts.get(i);
            String field = text == null ? absent(i) : field(i, text, header);
            record.append(field).append(delimiterAfter(i, field));
        }
        String spelled = record.toString();
        if (spelled.length() > CsvScanner.MAX_RECORD_BYTES / 4
                && Utf8.encodedLength(spelled) >= CsvScanner.MAX_RECORD_BYTES) {
            throw FormatOptions.refusal(
                    "A row is longer than the 32 MiB that a CSV record may take. Unload it with TYPE = PARQUET.");
        }
        if (!survivesEncoding(spelled)) {
            throw FormatOptions.refusal(
                    "An unload writes UTF-8, and with ENCODING = '" + charset + "' a load would misread '"
                            + RecordError.brief(spelled.strip()) + "'. Unload with ENCODING = 'UTF8'.");
        }
        return spelled;
    }

    private boolean survivesEncoding(String text) {
        return charset.equals(StandardCharsets.UTF_8)
                || new String(text.getBytes(StandardCharsets.UTF_8), charset).equals(text);
    }

    /** A load reads CR LF as one line end, so a last field that ends in CR is followed by a full CR LF. */
    private String delimiterAfter(int column, String field) {
        if (column < columns.size() - 1) {
            return syntax.fieldDelimiter();
        }
        boolean merges = syntax.recordDelimiter().equals("\n")
                && field.endsWith("\r")
                && !syntax.fieldDelimiter().equals("\r");
        return merges ? "\r\n" : syntax.recordDelimiter();
    }

    private String absent(int column) {
        for (String marker : nullIf) {
            if (readUnenclosed(column, marker) != null && (multiLine || marker.indexOf('\n') < 0)) {
                return marker;
            }
        }
        if (emptyIsNull && readUnenclosed(column, "") != null) {
            return "";
        }
        throw refusal(column, "NULL has no spelling that a load would read as NULL. Set NULL_IF = ('\\\\N').");
    }

    private String field(int column, String text, boolean heading) {
        if (!multiLine && !heading && text.indexOf('\n') >= 0) {
            throw refusal(column, shown(text) + " holds a line break. Set MULTI_LINE = TRUE.");
        }
        boolean quotable = !syntax.quote().isEmpty();
        String inside = quotable ? escapedForQuotes(text) : text;
        boolean enclosable = quotable && (heading || !nullIf.contains(inside));
        if (enclosable && (heading || isEnclosedByDefault(column) || unenclosed.holdsDelimiter(text))) {
            return syntax.quote() + inside + syntax.quote();
        }
        String bare = unenclosed.escaped(text);
        boolean takenForNull = !heading && (nullIf.contains(bare) || (bare.isEmpty() && emptyIsNull));
        if (!takenForNull && text.equals(readUnenclosed(column, bare))) {
            return bare;
        }
        if (enclosable) {
            return syntax.quote() + inside + syntax.quote();
        }
        throw refusal(column, shown(text) + " " + obstacle(text, bare, quotable));
    }

    private String obstacle(String text, String bare, boolean quotable) {
        if (quotable || nullIf.contains(bare)) {
            return "would load as NULL. Take it out of NULL_IF"
                    + (text.isEmpty() && !quotable ? ", and set FIELD_OPTIONALLY_ENCLOSED_BY = '\"'." : ".");
        }
        if (text.isEmpty()) {
            return skipsBlankRecords
                    ? "would make a blank line, which a load passes over. " + ENCLOSE
                    : "would load as NULL. Set FIELD_OPTIONALLY_ENCLOSED_BY = '\"', or EMPTY_FIELD_AS_NULL = FALSE.";
        }
        if (syntax.trim() && (CharMatcher.anyOf(" \t").trimFrom(text).length() < text.length())) {
            return "would lose its outer spaces to TRIM_SPACE. " + ENCLOSE;
        }
        return text.startsWith(BYTE_ORDER_MARK)
                ? "starts with U+FEFF, which a load may take for a byte order mark. " + ENCLOSE
                : "holds a delimiter, or a part of one. " + ENCLOSE;
    }

    private boolean isEnclosedByDefault(int column) {
        SqlType type = columns.get(column).type();
        return !type.is(SqlType.Kind.NUMBER) && !type.is(SqlType.Kind.FLOAT) && !type.is(SqlType.Kind.BOOLEAN);
    }

    private String escapedForQuotes(String text) {
        String quote = syntax.quote();
        String escape = syntax.escape().isEmpty() ? quote : syntax.escape();
        return (escape.equals(quote) ? text : text.replace(escape, escape + escape)).replace(quote, escape + quote);
    }

    /** What a load would read from this text in that column; null if it would not see exactly one field. */
    private @Nullable String readUnenclosed(int column, String spelling) {
        // Any record may be the first of a file.
        boolean lost = (spelling.isEmpty() && skipsBlankRecords)
                || (column == 0 && skipsMark && spelling.startsWith(BYTE_ORDER_MARK));
        return lost ? null : unenclosed.read(spelling, delimiterAfter(column, spelling));
    }

    private static String shown(String text) {
        return text.isEmpty() ? "An empty string" : "The value '" + RecordError.brief(text) + "'";
    }

    private SqlException refusal(int column, String message) {
        return FormatOptions.refusal(
                "Cannot unload column " + columns.get(column).name() + ". " + message);
    }
}
