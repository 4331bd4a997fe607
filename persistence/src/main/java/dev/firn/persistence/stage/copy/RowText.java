package dev.firn.persistence.stage.copy;

import dev.firn.persistence.stage.format.FileFormat;
import dev.firn.persistence.stage.read.Fault;
import dev.firn.persistence.stage.text.CsvSyntax;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spells a row as a record of a CSV or JSON file, in a way that the same file format reads back. */
final class RowText {
    private final FileFormat format;
    private final Settings settings;
    private final List<Column> columns;
    private final CsvSyntax syntax;

    RowText(FileFormat format, Settings settings, List<Column> columns) {
        this.format = format;
        this.settings = settings;
        this.columns = columns;
        this.syntax = CsvSyntax.of(format);
        if (format.type() == FileFormat.Type.JSON
                && (columns.size() != 1 || !columns.get(0).type().holdsJson())) {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION,
                    "A JSON file takes one column of type VARIANT, OBJECT or ARRAY. Select OBJECT_CONSTRUCT(*).");
        }
    }

    String header() {
        return format.type() == FileFormat.Type.JSON
                ? ""
                : record(Lists.map(columns, column -> field(column.name(), true)));
    }

    String of(List<@Nullable Object> row) {
        if (format.type() == FileFormat.Type.JSON) {
            Object document = row.get(0);
            return (document == null ? "undefined" : Json.shown((String) document, settings)) + "\n";
        }
        List<String> fields = new ArrayList<>();
        for (int i = 0; i < row.size(); i++) {
            Object value = row.get(i);
            SqlType type = columns.get(i).type();
            fields.add(
                    value == null
                            ? format.nullIf().stream().findFirst().orElse("")
                            : field(
                                    text(value, type),
                                    !type.is(SqlType.Kind.NUMBER)
                                            && !type.is(SqlType.Kind.FLOAT)
                                            && !type.is(SqlType.Kind.BOOLEAN)));
        }
        return record(fields);
    }

    /** Results show milliseconds; a file keeps all that is stored. */
    private String text(Object value, SqlType type) {
        if (value instanceof Double number && Double.isFinite(number)) {
            return number.toString().replaceFirst("\\.0$", "");
        }
        return format.spelling(type)
                .map(model -> Values.format(value, type, model, settings))
                .orElseGet(() -> Values.exactText(value, type, settings));
    }

    private String record(List<String> fields) {
        return String.join(syntax.fieldDelimiter(), fields) + syntax.recordDelimiter();
    }

    private String field(String text, boolean enclose) {
        String quote = syntax.quote();
        if (!quote.isEmpty() && (enclose || holdsDelimiter(text))) {
            String escape = syntax.escape().isEmpty() ? quote : syntax.escape();
            String escaped = escape.equals(quote) ? text : text.replace(escape, escape + escape);
            return quote + escaped.replace(quote, escape + quote) + quote;
        }
        String escape = syntax.unenclosedEscape();
        if (escape.isEmpty() && holdsDelimiter(text)) {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION,
                    "The value '" + Fault.brief(text)
                            + "' holds a delimiter. Set FIELD_OPTIONALLY_ENCLOSED_BY = '\"'.");
        }
        String escaped = escape.isEmpty() ? text : text.replace(escape, escape + escape);
        for (String delimiter : delimiters()) {
            escaped = escaped.replace(delimiter, escape + delimiter);
        }
        return escaped;
    }

    private List<String> delimiters() {
        return Lists.filter(List.of(syntax.fieldDelimiter(), syntax.recordDelimiter()), text -> !text.isEmpty());
    }

    private boolean holdsDelimiter(String text) {
        return delimiters().stream().anyMatch(text::contains);
    }
}
