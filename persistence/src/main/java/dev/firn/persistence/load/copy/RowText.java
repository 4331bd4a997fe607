package dev.firn.persistence.load.copy;

import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.FormatOptions;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Column;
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
    private final CsvSpelling csv;

    RowText(FileFormat format, Settings settings, List<Column> columns) {
        this.format = format;
        this.settings = settings;
        this.columns = columns;
        this.csv = new CsvSpelling(format, columns);
        if (format.type() == FileFormat.Type.JSON
                && (columns.size() != 1 || !columns.get(0).type().holdsJson())) {
            throw FormatOptions.refusal(
                    "A JSON file takes one column of type VARIANT, OBJECT or ARRAY. Select OBJECT_CONSTRUCT(*).");
        }
    }

    String header() {
        return format.type() == FileFormat.Type.JSON ? "" : csv.header();
    }

    String of(List<@Nullable Object> row) {
        if (format.type() == FileFormat.Type.JSON) {
            Object document = row.get(0);
            return (document == null ? "undefined" : Json.shown((String) document, settings)) + "\n";
        }
        List<@Nullable String> texts = new ArrayList<>();
        for (int i = 0; i < row.size(); i++) {
            Object value = row.get(i);
            texts.add(value == null ? null : text(value, columns.get(i).type()));
        }
        return csv.row(texts);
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
}
