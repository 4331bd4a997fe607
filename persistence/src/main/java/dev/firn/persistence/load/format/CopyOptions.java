package dev.firn.persistence.load.format;

import dev.firn.persistence.load.format.FormatOption.Kind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The options of COPY in each direction. A stage may hold defaults for both. */
public final class CopyOptions {
    public static final FormatOption ON_ERROR = FormatOption.of("ON_ERROR", Kind.TEXT, "ABORT_STATEMENT");
    public static final FormatOption SIZE_LIMIT = FormatOption.of("SIZE_LIMIT", Kind.COUNT);
    public static final FormatOption PURGE = FormatOption.flag("PURGE", false);
    public static final FormatOption RETURN_FAILED_ONLY = FormatOption.flag("RETURN_FAILED_ONLY", false);
    public static final FormatOption MATCH_BY_COLUMN_NAME =
            FormatOption.choice("MATCH_BY_COLUMN_NAME", "NONE", "CASE_SENSITIVE", "CASE_INSENSITIVE");
    public static final FormatOption ENFORCE_LENGTH = FormatOption.flag("ENFORCE_LENGTH", true);
    public static final FormatOption TRUNCATECOLUMNS = FormatOption.flag("TRUNCATECOLUMNS", false);
    public static final FormatOption FORCE = FormatOption.flag("FORCE", false);
    public static final FormatOption LOAD_UNCERTAIN_FILES = FormatOption.flag("LOAD_UNCERTAIN_FILES", false);
    public static final FormatOption VALIDATION_MODE = FormatOption.of("VALIDATION_MODE", Kind.TEXT, "");
    public static final FormatOption FILES = FormatOption.of("FILES", Kind.LIST);
    public static final FormatOption PATTERN = FormatOption.of("PATTERN", Kind.TEXT);

    public static final FormatOption OVERWRITE = FormatOption.flag("OVERWRITE", false);
    public static final FormatOption SINGLE = FormatOption.flag("SINGLE", false);
    public static final FormatOption MAX_FILE_SIZE = FormatOption.of("MAX_FILE_SIZE", Kind.COUNT, "16777216");
    public static final FormatOption INCLUDE_QUERY_ID = FormatOption.flag("INCLUDE_QUERY_ID", false);
    public static final FormatOption DETAILED_OUTPUT = FormatOption.flag("DETAILED_OUTPUT", false);
    public static final FormatOption HEADER = FormatOption.flag("HEADER", false);

    public static final FormatOption AUTO_COMPRESS = FormatOption.flag("AUTO_COMPRESS", true);
    private static final FormatOption PARALLEL = FormatOption.of("PARALLEL", Kind.COUNT, "4");
    private static final FormatOption SOURCE_COMPRESSION = FormatOption.choice(
            "SOURCE_COMPRESSION", "AUTO_DETECT", "GZIP", "BZ2", "ZSTD", "DEFLATE", "RAW_DEFLATE", "NONE");

    private static final int MAX_NAMED_FILES = 1000;
    private static final List<FormatOption> LOADING = List.of(
            ON_ERROR,
            SIZE_LIMIT,
            PURGE,
            RETURN_FAILED_ONLY,
            MATCH_BY_COLUMN_NAME,
            ENFORCE_LENGTH,
            TRUNCATECOLUMNS,
            FORCE,
            LOAD_UNCERTAIN_FILES);
    private static final List<FormatOption> UNLOADING =
            List.of(OVERWRITE, SINGLE, MAX_FILE_SIZE, INCLUDE_QUERY_ID, DETAILED_OUTPUT, HEADER);

    private CopyOptions() {}

    public static FormatOptions forLoading(Map<String, List<String>> stageDefaults, Map<String, List<String>> given) {
        FormatOptions options = new FormatOptions(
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

    public static FormatOptions forUnloading(Map<String, List<String>> stageDefaults, Map<String, List<String>> given) {
        return new FormatOptions("COPY INTO a location", UNLOADING, over(stageDefaults, UNLOADING, given));
    }

    public static FormatOptions forStage(Map<String, List<String>> given) {
        FormatOptions options = new FormatOptions("a stage's COPY_OPTIONS", Lists.concat(LOADING, UNLOADING), given);
        onError(options);
        return options;
    }

    public static FormatOptions forPut(Map<String, List<String>> given) {
        return new FormatOptions("PUT", List.of(AUTO_COMPRESS, OVERWRITE, PARALLEL, SOURCE_COMPRESSION), given);
    }

    private static Map<String, List<String>> over(
            Map<String, List<String>> defaults, List<FormatOption> wanted, Map<String, List<String>> given) {
        Map<String, List<String>> merged = new HashMap<>(defaults);
        merged.keySet().retainAll(Lists.map(wanted, FormatOption::name));
        merged.putAll(given);
        return merged;
    }

    public static OnError onError(FormatOptions options) {
        return OnError.parse(options.text(ON_ERROR));
    }

    public static FormatOptions forListing(Map<String, List<String>> given) {
        return new FormatOptions("a listing of files", List.of(PATTERN), given);
    }
}
