package dev.firn.persistence.load.text;

import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.FormatOptions;

/**
 * The characters that give a delimited file its shape. An empty text means that there is none.
 *
 * @param recordDelimiter a line feed also stands for CR LF
 * @param anyLineEnd whether a lone carriage return ends a record too
 * @param escape the escape character inside quotes
 * @param unenclosedEscape the escape character outside them
 */
public record CsvSyntax(
        String fieldDelimiter,
        String recordDelimiter,
        boolean anyLineEnd,
        String quote,
        String escape,
        String unenclosedEscape,
        boolean trim) {

    public static CsvSyntax of(FileFormat format) {
        FormatOptions options = format.options();
        return new CsvSyntax(
                options.text(FileFormat.FIELD_DELIMITER),
                options.text(FileFormat.RECORD_DELIMITER),
                false,
                options.text(FileFormat.ENCLOSED_BY),
                options.text(FileFormat.ESCAPE),
                options.text(FileFormat.ESCAPE_UNENCLOSED_FIELD),
                options.flag(FileFormat.TRIM_SPACE));
    }

    /** What spreadsheets write. */
    public static CsvSyntax spreadsheet(String separator, boolean trim) {
        return new CsvSyntax(separator, "\n", true, "\"", "", "", trim);
    }
}
