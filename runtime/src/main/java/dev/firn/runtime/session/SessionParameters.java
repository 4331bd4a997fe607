package dev.firn.runtime.session;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.type.Settings;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * What ALTER SESSION sets.
 *
 * @param driversOwn the parameters that only a driver acts on. A server keeps them, and repeats them in each reply
 */
public record SessionParameters(
        PMap<SessionParameters.Parameter, String> values, PSortedMap<String, String> driversOwn) {
    static final SessionParameters DEFAULT = new SessionParameters(HashTreePMap.empty(), TreePMap.empty());

    private static final long WEEK_SECONDS = Duration.ofDays(7).toSeconds();

    /** Parameters that change results, and that Firn runs only at this value, which is their default. */
    public static final Map<String, String> FIXED = Map.of(
            "TIMESTAMP_TYPE_MAPPING", "TIMESTAMP_NTZ",
            "QUOTED_IDENTIFIERS_IGNORE_CASE", "FALSE",
            "ERROR_ON_NONDETERMINISTIC_MERGE", "TRUE",
            "ERROR_ON_NONDETERMINISTIC_UPDATE", "FALSE",
            "TRANSACTION_ABORT_ON_ERROR", "FALSE",
            "DEFAULT_NULL_ORDERING", "LAST",
            "DATE_INPUT_FORMAT", "AUTO",
            "TIME_INPUT_FORMAT", "AUTO",
            "TIMESTAMP_INPUT_FORMAT", "AUTO");

    public static final Map<String, String> FIXED_OUTPUT = Map.of(
            "DATE_OUTPUT_FORMAT", "YYYY-MM-DD",
            "TIME_OUTPUT_FORMAT", "HH24:MI:SS",
            "TIMESTAMP_OUTPUT_FORMAT", "YYYY-MM-DD HH24:MI:SS.FF3 TZHTZM",
            "TIMESTAMP_NTZ_OUTPUT_FORMAT", "YYYY-MM-DD HH24:MI:SS.FF3",
            "BINARY_OUTPUT_FORMAT", "HEX");
    public static final List<String> WITHOUT_EFFECT =
            List.of("USE_CACHED_RESULT", "ABORT_DETACHED_QUERY", "JSON_INDENT", "STATEMENT_QUEUED_TIMEOUT_IN_SECONDS");

    private static final Pattern DRIVERS_OWN = Pattern.compile("(CLIENT|JDBC|ODBC|JS|PYTHON)_\\w{1,100}");
    private static final int MAX_DRIVERS_OWN = 200;

    /** A parameter that Firn acts on. */
    public enum Parameter {
        AUTOCOMMIT("true", "If false, a change starts a transaction, which COMMIT must end.", SessionParameters::flag),
        GO_QUERY_RESULT_FORMAT("ARROW", "QUERY_RESULT_FORMAT for the Go driver.", SessionParameters::format),
        JDBC_QUERY_RESULT_FORMAT("ARROW", "QUERY_RESULT_FORMAT for the JDBC driver.", SessionParameters::format),
        LOCK_TIMEOUT("43200", "Seconds to wait for a table's write lease.", integer(WEEK_SECONDS)),
        MULTI_STATEMENT_COUNT("1", "The statements in each request to a server; 0 for any number.", integer(100_000)),
        PYTHON_CONNECTOR_QUERY_RESULT_FORMAT(
                "ARROW", "QUERY_RESULT_FORMAT for the Python connector.", SessionParameters::format),
        QUERY_RESULT_FORMAT(
                "ARROW",
                "ARROW or JSON: how a server sends rows to a driver that reads both.",
                SessionParameters::format),
        MAX_LOOP_ITERATIONS(
                "100000", "How often one WHILE, REPEAT or LOOP of a block may go round.", integer(Long.MAX_VALUE)),
        QUERY_TAG("", "Free text that labels the session's statements.", Option::text),
        STATEMENT_TIMEOUT_IN_SECONDS(
                "172800", "Seconds before a statement is cancelled; 0 for 7 days.", integer(WEEK_SECONDS)),
        TIMEZONE(
                Settings.DEFAULT.timeZone(),
                "The zone of TIMESTAMP_LTZ values and of the clock.",
                SessionParameters::zone),
        WEEK_OF_YEAR_POLICY("0", "0 for ISO weeks; 1 if week 1 holds January 1.", integer(1)),
        WEEK_START("0", "The first day of the week, from 1 for Monday; 0 for ISO weeks.", integer(7));

        private final String standard;
        private final String description;

        @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
        private final Function<Option, String> reader;

        Parameter(String standard, String description, Function<Option, String> reader) {
            this.standard = standard;
            this.description = description;
            this.reader = reader;
        }

        public static Optional<Parameter> named(String name) {
            return Stream.of(values())
                    .filter(known -> known.name().equals(name))
                    .findFirst();
        }

        private static Function<Option, String> integer(long greatest) {
            return option -> Long.toString(option.integer(0, greatest));
        }

        public String standard() {
            return standard;
        }

        public String description() {
            return description;
        }

        /** The option's value, if it is a valid one. */
        public String read(Option option) {
            return reader.apply(option);
        }
    }

    public static boolean isDriversOwn(String name) {
        return DRIVERS_OWN.matcher(name).matches() && Parameter.named(name).isEmpty();
    }

    /** Sets a {@link Parameter} or one of the driver's own, to a value that has been checked. Null unsets it. */
    public SessionParameters with(String name, @Nullable String value) {
        Parameter known = Parameter.named(name).orElse(null);
        if (known != null) {
            return new SessionParameters(value == null ? values.minus(known) : values.plus(known, value), driversOwn);
        }
        PSortedMap<String, String> changed = value == null ? driversOwn.minus(name) : driversOwn.plus(name, value);
        if (changed.size() > MAX_DRIVERS_OWN || (value != null && value.length() > MAX_DRIVERS_OWN)) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A session keeps at most " + MAX_DRIVERS_OWN
                            + " parameters for its driver, of as many characters each.");
        }
        return new SessionParameters(values, changed);
    }

    /** The value that has been set under a name, if any has. */
    public @Nullable String given(String name) {
        return Parameter.named(name).map(values::get).orElse(driversOwn.get(name));
    }

    private static String flag(Option option) {
        return Boolean.toString(option.flag());
    }

    private static String format(Option option) {
        if (!List.of("ARROW", "JSON").contains(option.keyword())) {
            throw option.invalid("ARROW or JSON");
        }
        return option.keyword();
    }

    private static String zone(Option option) {
        return Lists.find(
                        ZoneId.getAvailableZoneIds(),
                        zone -> zone.equalsIgnoreCase(option.text().strip()))
                .orElseThrow(() -> option.invalid("the name of a time zone, such as 'UTC' or 'Europe/Oslo'"));
    }

    public boolean isSet(Parameter parameter) {
        return values.containsKey(parameter);
    }

    public String get(Parameter parameter) {
        return values.getOrDefault(parameter, parameter.standard);
    }

    public Settings settings() {
        return new Settings(
                get(Parameter.TIMEZONE),
                Integer.parseInt(get(Parameter.WEEK_START)),
                Integer.parseInt(get(Parameter.WEEK_OF_YEAR_POLICY)));
    }

    public boolean autocommit() {
        return Boolean.parseBoolean(get(Parameter.AUTOCOMMIT));
    }

    public Duration lockTimeout() {
        return Duration.ofSeconds(Long.parseLong(get(Parameter.LOCK_TIMEOUT)));
    }

    long statementTimeoutSeconds() {
        long seconds = Long.parseLong(get(Parameter.STATEMENT_TIMEOUT_IN_SECONDS));
        return seconds == 0 ? WEEK_SECONDS : seconds;
    }
}
