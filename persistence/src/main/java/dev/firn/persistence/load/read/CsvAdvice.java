package dev.firn.persistence.load.read;

import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.text.CsvRecord;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Says what is wrong with a record, and from how it looks, which option would mend it. */
record CsvAdvice(FileFormat format) {

    static Problem problem(String message) {
        return new Problem(ErrorCode.BAD_FILE, message, null);
    }

    Problem flaw(CsvRecord record) {
        String excerpt = record.excerpt();
        return problem(
                switch (Objects.requireNonNull(record.flaw())) {
                    case UNCLOSED_QUOTE ->
                        "A quote is never closed. If quotes are data in this file, set FIELD_OPTIONALLY_ENCLOSED_BY = NONE.";
                    case TEXT_AFTER_QUOTE -> "Text follows the closing quote of a field. " + afterQuote(excerpt);
                    case INVALID_CHARACTERS ->
                        "The text is not valid " + format.charset() + ". "
                                + otherKind(record)
                                        .orElse(
                                                "Set ENCODING, such as 'WINDOWS1252', or REPLACE_INVALID_CHARACTERS = TRUE.");
                    case TOO_LONG ->
                        "The record is longer than 32 MiB or 100,000 fields, and the rest of the file was not read. Check"
                                + " RECORD_DELIMITER, and look for a quote that is left open.";
                });
    }

    private String afterQuote(String excerpt) {
        String quote = format.options().text(FileFormat.ENCLOSED_BY);
        if (excerpt.contains("\\" + quote)) {
            return "If a backslash escapes quotes in this file, set ESCAPE = '\\\\'.";
        }
        return otherDelimiter(excerpt, other -> excerpt.contains(quote + other + quote))
                .orElse(
                        excerpt.contains(quote + " ")
                                ? "If spaces follow quotes in this file, set TRIM_SPACE = TRUE."
                                : "Double the quotes inside it, or set FIELD_OPTIONALLY_ENCLOSED_BY = NONE.");
    }

    Problem columnCount(CsvRecord record, int expected) {
        if (record.blank()) {
            return problem("The line is blank. Set SKIP_BLANK_LINES = TRUE to pass over such lines.");
        }
        String excerpt = record.excerpt();
        String advice = otherKind(record)
                .or(() -> excerpt.contains("\r") && record.size() > expected
                        ? Optional.of("If lines end with a carriage return, set RECORD_DELIMITER = '\\r'.")
                        : Optional.empty())
                .or(() -> otherDelimiter(
                        excerpt,
                        other -> excerpt.chars()
                                        .filter(c -> c == other.charAt(0))
                                        .count()
                                >= Math.max(1, expected - 1)))
                .orElseGet(() -> byContent(record, expected));
        return problem("Number of columns in file (" + record.size() + ") does not match the " + expected
                + " expected. " + advice);
    }

    private String byContent(CsvRecord record, int expected) {
        if (format.options().text(FileFormat.ENCLOSED_BY).isEmpty()
                && record.texts().stream().anyMatch(field -> field.strip().startsWith("\""))) {
            return "If values are in quotes, set FIELD_OPTIONALLY_ENCLOSED_BY = '\"'.";
        }
        String escape = format.options().text(FileFormat.ESCAPE_UNENCLOSED_FIELD);
        if (!escape.isEmpty()
                && Stream.of(format.options().text(FileFormat.FIELD_DELIMITER), "\n", "\r")
                        .anyMatch(delimiter -> record.excerpt().contains(escape + delimiter))) {
            return "If " + escape + " is plain data in this file, set ESCAPE_UNENCLOSED_FIELD = NONE.";
        }
        return (record.line() == 1 && record.size() < expected ? "If this line is a title, set SKIP_HEADER. " : "")
                + "Set ERROR_ON_COLUMN_COUNT_MISMATCH = FALSE to drop extra fields and load missing ones as NULL.";
    }

    private Optional<String> otherDelimiter(String excerpt, Predicate<String> fits) {
        return Stream.of(";", "\t", "|", ",")
                .filter(other -> !other.equals(format.options().text(FileFormat.FIELD_DELIMITER)))
                .filter(other -> excerpt.contains(other) && fits.test(other))
                .findFirst()
                .map(other -> "Try FIELD_DELIMITER = '" + other.replace("\t", "\\t") + "'.");
    }

    private static Optional<String> otherKind(CsvRecord record) {
        String excerpt = record.excerpt();
        if (record.line() == 1 && excerpt.startsWith("PAR1")) {
            return Optional.of("This is a Parquet file: set TYPE = PARQUET.");
        }
        if (record.line() == 1 && excerpt.matches("(?s)(\\[\\s*)?\\{.*|\\[")) {
            return Optional.of("If this is a JSON file, set TYPE = JSON.");
        }
        return excerpt.chars().filter(c -> c == 0).count() * 4 > excerpt.length()
                ? Optional.of("This looks like UTF-16: set ENCODING = 'UTF16'.")
                : Optional.empty();
    }
}
