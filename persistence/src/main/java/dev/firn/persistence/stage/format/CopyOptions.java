package dev.firn.persistence.stage.format;

import dev.firn.persistence.stage.format.Option.Kind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The options of COPY in each direction. A stage may hold defaults for both. */
public final class CopyOptions {
    public static final Option ON_ERROR = Option.of("ON_ERROR", Kind.TEXT, "ABORT_STATEMENT");
    public static final Option SIZE_LIMIT = Option.of("SIZE_LIMIT", Kind.COUNT);
    public static final Option PURGE = Option.flag("PURGE", false);
    public static final Option RETURN_FAILED_ONLY = Option.flag("RETURN_FAILED_ONLY", false);
    public static final Option MATCH_BY_COLUMN_NAME =
            Option.choice("MATCH_BY_COLUMN_NAME", "NONE", "CASE_SENSITIVE", "CASE_INSENSITIVE");
    public static final Option ENFORCE_LENGTH = Option.flag("ENFORCE_LENGTH", true);
    public static final Option TRUNCATECOLUMNS = Option.flag("TRUNCATECOLUMNS", false);
    public static final Option FORCE = Option.flag("FORCE", false);
    public static final Option LOAD_UNCERTAIN_FILES = Option.flag("LOAD_UNCERTAIN_FILES", false);
    public static final Option VALIDATION_MODE = Option.of("VALIDATION_MODE", Kind.TEXT, "");
    public static final Option FILES = Option.of("FILES", Kind.LIST);
    public static final Option PATTERN = Option.of("PATTERN", Kind.TEXT);

    public static final Option OVERWRITE = Option.flag("OVERWRITE", false);
    public static final Option SINGLE = Option.flag("SINGLE", false);
    public static final Option MAX_FILE_SIZE = Option.of("MAX_FILE_SIZE", Kind.COUNT, "16777216");
    public static final Option INCLUDE_QUERY_ID = Option.flag("INCLUDE_QUERY_ID", false);
    public static final Option DETAILED_OUTPUT = Option.flag("DETAILED_OUTPUT", false);
    public static final Option HEADER = Option.flag("HEADER", false);

    public static final Option AUTO_COMPRESS = Option.flag("AUTO_COMPRESS", true);
    private static final Option PARALLEL = Option.of("PARALLEL", Kind.COUNT, "4");
    private static final Option SOURCE_COMPRESSION =
            Option.choice("SOURCE_COMPRESSION", "AUTO_DETECT", "GZIP", "BZ2", "ZSTD", "DEFLATE", "RAW_DEFLATE", "NONE");

    private static final int MAX_NAMED_FILES = 1000;
    private static final List<Option> LOADING = List.of(
            ON_ERROR,
            SIZE_LIMIT,
            PURGE,
            RETURN_FAILED_ONLY,
            MATCH_BY_COLUMN_NAME,
            ENFORCE_LENGTH,
            TRUNCATECOLUMNS,
            FORCE,
            LOAD_UNCERTAIN_FILES);
    private static final List<Option> UNLOADING =
            List.of(OVERWRITE, SINGLE, MAX_FILE_SIZE, INCLUDE_QUERY_ID, DETAILED_OUTPUT, HEADER);

    private CopyOptions() {}

    public static Options forLoading(Map<String, List<String>> stageDefaults, Map<String, List<String>> given) {
        Options options = new Options(
                "COPY INTO a table",
                Lists.concat(LOADING, List.of(VALIDATION_MODE, FILES, PATTERN)),
                over(stageDefaults, LOADING, given));
        onError(options);
        if (!options.text(VALIDATION_MODE).matches("(?i)(RETURN_(\\d{1,6}_ROWS|ERRORS|ALL_ERRORS))?")) {
            throw VALIDATION_MODE.invalid(
                    options.text(VALIDATION_MODE), "RETURN_<n>_ROWS, RETURN_ERRORS or RETURN_ALL_ERRORS");
        }
        if (options.list(FILES).size() > MAX_NAMED_FILES) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED, "FILES takes at most 1,000 names. Use a path or PATTERN for more.");
        }
        return options;
    }

    public static Options forUnloading(Map<String, List<String>> stageDefaults, Map<String, List<String>> given) {
        return new Options("COPY INTO a location", UNLOADING, over(stageDefaults, UNLOADING, given));
    }

    public static Options forStage(Map<String, List<String>> given) {
        Options options = new Options("a stage's COPY_OPTIONS", Lists.concat(LOADING, UNLOADING), given);
        onError(options);
        return options;
    }

    public static Options forPut(Map<String, List<String>> given) {
        return new Options("PUT", List.of(AUTO_COMPRESS, OVERWRITE, PARALLEL, SOURCE_COMPRESSION), given);
    }

    private static Map<String, List<String>> over(
            Map<String, List<String>> defaults, List<Option> wanted, Map<String, List<String>> given) {
        Map<String, List<String>> merged = new HashMap<>(defaults);
        merged.keySet().retainAll(Lists.map(wanted, Option::name));
        merged.putAll(given);
        return merged;
    }

    public static OnError onError(Options options) {
        return OnError.parse(options.text(ON_ERROR));
    }

    public static Options forListing(Map<String, List<String>> given) {
        return new Options("a listing of files", List.of(PATTERN), given);
    }
}
