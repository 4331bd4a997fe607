package dev.firn.persistence.stage.format;

import dev.firn.persistence.stage.format.Option.Kind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.SqlType;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** How rows are laid out in a file. */
public record FileFormat(Type type, Options options) {
    public static final Option TYPE = Option.choice("TYPE", "CSV", "JSON", "PARQUET", "AVRO", "ORC", "XML");
    public static final Option COMPRESSION =
            Option.choice("COMPRESSION", "AUTO", "GZIP", "BZ2", "ZSTD", "DEFLATE", "RAW_DEFLATE", "NONE");
    public static final Option PARQUET_COMPRESSION = Option.choice("COMPRESSION", "AUTO", "SNAPPY", "NONE");
    public static final Option RECORD_DELIMITER = Option.of("RECORD_DELIMITER", Kind.DELIMITER, "\n");
    public static final Option FIELD_DELIMITER = Option.of("FIELD_DELIMITER", Kind.DELIMITER, ",");
    public static final Option MULTI_LINE = Option.flag("MULTI_LINE", true);
    public static final Option FILE_EXTENSION = Option.of("FILE_EXTENSION", Kind.TEXT, "");
    public static final Option PARSE_HEADER = Option.flag("PARSE_HEADER", false);
    public static final Option SKIP_HEADER = Option.of("SKIP_HEADER", Kind.COUNT, "0");
    public static final Option SKIP_BLANK_LINES = Option.flag("SKIP_BLANK_LINES", false);
    public static final Option DATE_FORMAT = Option.of("DATE_FORMAT", Kind.TEXT, "AUTO");
    public static final Option TIME_FORMAT = Option.of("TIME_FORMAT", Kind.TEXT, "AUTO");
    public static final Option TIMESTAMP_FORMAT = Option.of("TIMESTAMP_FORMAT", Kind.TEXT, "AUTO");
    public static final Option BINARY_FORMAT = Option.choice("BINARY_FORMAT", "HEX", "BASE64", "UTF8", "UTF-8");
    public static final Option ESCAPE = Option.of("ESCAPE", Kind.CHARACTER, "");
    public static final Option ESCAPE_UNENCLOSED_FIELD = Option.of("ESCAPE_UNENCLOSED_FIELD", Kind.CHARACTER, "\\");
    public static final Option TRIM_SPACE = Option.flag("TRIM_SPACE", false);
    public static final Option ENCLOSED_BY = Option.of("FIELD_OPTIONALLY_ENCLOSED_BY", Kind.CHARACTER, "");
    public static final Option NULL_IF = Option.of("NULL_IF", Kind.LIST, "\\N");
    public static final Option CHECK_COLUMN_COUNT = Option.flag("ERROR_ON_COLUMN_COUNT_MISMATCH", true);
    public static final Option REPLACE_INVALID_CHARACTERS = Option.flag("REPLACE_INVALID_CHARACTERS", false);
    public static final Option EMPTY_FIELD_AS_NULL = Option.flag("EMPTY_FIELD_AS_NULL", true);
    public static final Option SKIP_BYTE_ORDER_MARK = Option.flag("SKIP_BYTE_ORDER_MARK", true);
    public static final Option ENCODING = Option.of("ENCODING", Kind.TEXT, "UTF8");
    public static final Option ALLOW_DUPLICATE = Option.flag("ALLOW_DUPLICATE", false);
    public static final Option STRIP_OUTER_ARRAY = Option.flag("STRIP_OUTER_ARRAY", false);
    public static final Option STRIP_NULL_VALUES = Option.flag("STRIP_NULL_VALUES", false);
    public static final Option BINARY_AS_TEXT = Option.flag("BINARY_AS_TEXT", true);

    private static final Option NO_NULL_IF = Option.of("NULL_IF", Kind.LIST);
    private static final Option IGNORE_UTF8_ERRORS = Option.flag("IGNORE_UTF8_ERRORS", false);
    private static final Option VALIDATE_UTF8 = Option.flag("VALIDATE_UTF8", true);
    private static final Option ENABLE_OCTAL = Option.flag("ENABLE_OCTAL", false);
    private static final Option SNAPPY_COMPRESSION = Option.flag("SNAPPY_COMPRESSION", true);
    private static final Option USE_LOGICAL_TYPE = Option.flag("USE_LOGICAL_TYPE", true);
    private static final Option USE_VECTORIZED_SCANNER = Option.flag("USE_VECTORIZED_SCANNER", false);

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
        FileFormat format = new FileFormat(type, new Options("a " + type + " file format", optionsOf(type), given));
        format.checkTogether();
        return format;
    }

    private static List<Option> optionsOf(Type type) {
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
            throw new SqlException(
                    ErrorCode.INVALID_OPTION, "PARSE_HEADER = TRUE reads the header, so SKIP_HEADER must be 0.");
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
    public static Optional<Option> spellingOption(SqlType type) {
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
