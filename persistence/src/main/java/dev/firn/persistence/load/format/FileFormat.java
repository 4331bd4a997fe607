package dev.firn.persistence.load.format;

import dev.firn.persistence.load.format.FormatOption.Kind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.SqlType;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** How rows are laid out in a file. */
public record FileFormat(Type type, FormatOptions options) {
    public static final FormatOption TYPE = FormatOption.choice("TYPE", "CSV", "JSON", "PARQUET", "AVRO", "ORC", "XML");
    public static final FormatOption COMPRESSION =
            FormatOption.choice("COMPRESSION", "AUTO", "GZIP", "BZ2", "ZSTD", "DEFLATE", "RAW_DEFLATE", "NONE");
    public static final FormatOption PARQUET_COMPRESSION = FormatOption.choice("COMPRESSION", "AUTO", "SNAPPY", "NONE");
    public static final FormatOption RECORD_DELIMITER = FormatOption.of("RECORD_DELIMITER", Kind.DELIMITER, "\n");
    public static final FormatOption FIELD_DELIMITER = FormatOption.of("FIELD_DELIMITER", Kind.DELIMITER, ",");
    public static final FormatOption MULTI_LINE = FormatOption.flag("MULTI_LINE", true);
    public static final FormatOption FILE_EXTENSION = FormatOption.of("FILE_EXTENSION", Kind.TEXT, "");
    public static final FormatOption PARSE_HEADER = FormatOption.flag("PARSE_HEADER", false);
    public static final FormatOption SKIP_HEADER = FormatOption.of("SKIP_HEADER", Kind.COUNT, "0");
    public static final FormatOption SKIP_BLANK_LINES = FormatOption.flag("SKIP_BLANK_LINES", false);
    public static final FormatOption DATE_FORMAT = FormatOption.of("DATE_FORMAT", Kind.TEXT, "AUTO");
    public static final FormatOption TIME_FORMAT = FormatOption.of("TIME_FORMAT", Kind.TEXT, "AUTO");
    public static final FormatOption TIMESTAMP_FORMAT = FormatOption.of("TIMESTAMP_FORMAT", Kind.TEXT, "AUTO");
    public static final FormatOption BINARY_FORMAT =
            FormatOption.choice("BINARY_FORMAT", "HEX", "BASE64", "UTF8", "UTF-8");
    public static final FormatOption ESCAPE = FormatOption.of("ESCAPE", Kind.CHARACTER, "");
    public static final FormatOption ESCAPE_UNENCLOSED_FIELD =
            FormatOption.of("ESCAPE_UNENCLOSED_FIELD", Kind.CHARACTER, "\\");
    public static final FormatOption TRIM_SPACE = FormatOption.flag("TRIM_SPACE", false);
    public static final FormatOption ENCLOSED_BY = FormatOption.of("FIELD_OPTIONALLY_ENCLOSED_BY", Kind.CHARACTER, "");
    public static final FormatOption NULL_IF = FormatOption.of("NULL_IF", Kind.LIST, "\\N");
    public static final FormatOption CHECK_COLUMN_COUNT = FormatOption.flag("ERROR_ON_COLUMN_COUNT_MISMATCH", true);
    public static final FormatOption REPLACE_INVALID_CHARACTERS =
            FormatOption.flag("REPLACE_INVALID_CHARACTERS", false);
    public static final FormatOption EMPTY_FIELD_AS_NULL = FormatOption.flag("EMPTY_FIELD_AS_NULL", true);
    public static final FormatOption SKIP_BYTE_ORDER_MARK = FormatOption.flag("SKIP_BYTE_ORDER_MARK", true);
    public static final FormatOption ENCODING = FormatOption.of("ENCODING", Kind.TEXT, "UTF8");
    public static final FormatOption ALLOW_DUPLICATE = FormatOption.flag("ALLOW_DUPLICATE", false);
    public static final FormatOption STRIP_OUTER_ARRAY = FormatOption.flag("STRIP_OUTER_ARRAY", false);
    public static final FormatOption STRIP_NULL_VALUES = FormatOption.flag("STRIP_NULL_VALUES", false);
    public static final FormatOption BINARY_AS_TEXT = FormatOption.flag("BINARY_AS_TEXT", true);

    private static final FormatOption NO_NULL_IF = FormatOption.of("NULL_IF", Kind.LIST);
    private static final FormatOption IGNORE_UTF8_ERRORS = FormatOption.flag("IGNORE_UTF8_ERRORS", false);
    private static final FormatOption VALIDATE_UTF8 = FormatOption.flag("VALIDATE_UTF8", true);
    private static final FormatOption ENABLE_OCTAL = FormatOption.flag("ENABLE_OCTAL", false);
    private static final FormatOption SNAPPY_COMPRESSION = FormatOption.flag("SNAPPY_COMPRESSION", true);
    private static final FormatOption USE_LOGICAL_TYPE = FormatOption.flag("USE_LOGICAL_TYPE", true);
    private static final FormatOption USE_VECTORIZED_SCANNER = FormatOption.flag("USE_VECTORIZED_SCANNER", false);

    /** The kinds of file that Firn reads and writes. */
    public enum Type {
        CSV,
        JSON,
        PARQUET
    }

    /** Checks options as a statement gives them: upper-case names, and a list of texts for each. */
    public static FileFormat of(Map<String, List<String>> given) {
        String name =
                TYPE.check(given.getOrDefault(TYPE.name(), TYPE.fallback())).get(0);
        if (Stream.of(Type.values()).noneMatch(type -> type.name().equals(name))) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED, "TYPE = " + name + " is not supported. Use CSV, JSON or PARQUET.");
        }
        Type type = Type.valueOf(name);
        FileFormat format =
                new FileFormat(type, new FormatOptions("a " + type + " file format", optionsOf(type), given));
        format.checkTogether();
        return format;
    }

    private static List<FormatOption> optionsOf(Type type) {
        return switch (type) {
            case CSV ->
                List.of(
                        TYPE,
                        RECORD_DELIMITER,
                        FIELD_DELIMITER,
                        FILE_EXTENSION,
                        SKIP_HEADER,
                        PARSE_HEADER,
                        DATE_FORMAT,
                        TIME_FORMAT,
                        TIMESTAMP_FORMAT,
                        BINARY_FORMAT,
                        ESCAPE,
                        ESCAPE_UNENCLOSED_FIELD,
                        TRIM_SPACE,
                        ENCLOSED_BY,
                        NULL_IF,
                        COMPRESSION,
                        CHECK_COLUMN_COUNT,
                        VALIDATE_UTF8,
                        SKIP_BLANK_LINES,
                        REPLACE_INVALID_CHARACTERS,
                        EMPTY_FIELD_AS_NULL,
                        SKIP_BYTE_ORDER_MARK,
                        ENCODING,
                        MULTI_LINE);
            case JSON ->
                List.of(
                        TYPE,
                        FILE_EXTENSION,
                        DATE_FORMAT,
                        TIME_FORMAT,
                        TIMESTAMP_FORMAT,
                        BINARY_FORMAT,
                        TRIM_SPACE,
                        NO_NULL_IF,
                        COMPRESSION,
                        ENABLE_OCTAL,
                        ALLOW_DUPLICATE,
                        STRIP_OUTER_ARRAY,
                        STRIP_NULL_VALUES,
                        IGNORE_UTF8_ERRORS,
                        REPLACE_INVALID_CHARACTERS,
                        SKIP_BYTE_ORDER_MARK,
                        MULTI_LINE);
            case PARQUET ->
                List.of(
                        TYPE,
                        TRIM_SPACE,
                        NO_NULL_IF,
                        PARQUET_COMPRESSION,
                        SNAPPY_COMPRESSION,
                        BINARY_AS_TEXT,
                        REPLACE_INVALID_CHARACTERS,
                        USE_LOGICAL_TYPE,
                        USE_VECTORIZED_SCANNER);
        };
    }

    private void checkTogether() {
        String field = options.text(FIELD_DELIMITER);
        String record = options.text(RECORD_DELIMITER);
        String quote = options.text(ENCLOSED_BY);
        Encodings.named(options.text(ENCODING));
        if (!field.isEmpty() && !record.isEmpty() && (field.contains(record) || record.contains(field))) {
            throw FIELD_DELIMITER.invalid(field, "a text that neither holds RECORD_DELIMITER nor is part of it");
        }
        if (!quote.matches("[\"']?") || (!quote.isEmpty() && (field + record).contains(quote))) {
            throw ENCLOSED_BY.invalid(quote, "a single or double quote that is no delimiter, or NONE");
        }
        if (options.flag(PARSE_HEADER) && options.count(SKIP_HEADER) > 0) {
            throw FormatOptions.refusal("PARSE_HEADER = TRUE reads the header, so SKIP_HEADER must be 0.");
        }
        if (options.flag(ENABLE_OCTAL)) {
            throw new SqlException(ErrorCode.UNSUPPORTED, "ENABLE_OCTAL = TRUE is not supported.");
        }
    }

    public Charset charset() {
        return Encodings.named(options.text(ENCODING));
    }

    /** The texts that load as NULL. */
    public List<String> nullIf() {
        return options.list(type == Type.CSV ? NULL_IF : NO_NULL_IF);
    }

    public boolean replacesInvalidCharacters() {
        return options.flag(REPLACE_INVALID_CHARACTERS)
                || options.flag(IGNORE_UTF8_ERRORS)
                || !options.flag(VALIDATE_UTF8);
    }

    public boolean compressesParquet() {
        return options.flag(SNAPPY_COMPRESSION)
                && !options.text(PARQUET_COMPRESSION).equals("NONE");
    }

    /** The option that says how values of the type are spelled, if there is one. */
    public static Optional<FormatOption> spellingOption(SqlType type) {
        return Optional.ofNullable(
                switch (type.kind()) {
                    case DATE -> DATE_FORMAT;
                    case TIME -> TIME_FORMAT;
                    case TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> TIMESTAMP_FORMAT;
                    case BINARY -> BINARY_FORMAT;
                    default -> null;
                });
    }

    /** The format model for values of the type, unless a plain cast reads and writes them. */
    public Optional<String> spelling(SqlType type) {
        return spellingOption(type)
                .filter(option ->
                        !options.text(option).equalsIgnoreCase(option.fallback().get(0)))
                .map(options::text);
    }
}
