package dev.firn.runtime.frontend.protocol;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The Python connector sends an array of mixed classes, such as times and None, as TEXT. Each value keeps its own class's
 * encoding: milliseconds for a date and nanoseconds for the others, which a cast of the text would take for other units.
 */
public final class UntypedTimes {
    /** Python's times end at microseconds, and its dates at days. */
    private static final Pattern ENCODED = Pattern.compile("-?\\d{1,20}000( \\d{4})?");

    private static final Pattern COUNT = Pattern.compile("-?\\d+( \\d{4})?");

    private static final String FIRST_DAY = "0000";
    private static final BigInteger DAY_MILLIS = BigInteger.valueOf(86_400_000);
    private static final BigInteger SECOND_NANOS = BigInteger.valueOf(1_000_000_000);
    private static final BigInteger DAY_NANOS = BigInteger.valueOf(86_400_000_000_000L);
    private static final BigInteger LAST_DATE =
            DAY_MILLIS.multiply(BigInteger.valueOf(LocalDate.of(9999, 12, 31).toEpochDay()));

    /** From here up, a count cannot be seconds of a likely date. A million times as much can only be nanoseconds. */
    private static final BigInteger YEAR_MILLIS = DAY_MILLIS.multiply(BigInteger.valueOf(365));

    private static final BigInteger YEAR_NANOS = DAY_NANOS.multiply(BigInteger.valueOf(365));

    private UntypedTimes() {}

    /**
     * Gives such arrays their types back, or refuses those that can be read in two ways.
     *
     * @param targets the types that the statement converts parameters to, by index. Asked at most once
     */
    public static BoundValues restore(BoundValues values, Supplier<Map<Integer, SqlType>> targets, ZoneId zone) {
        List<Integer> suspects = IntStream.range(
                        0, values.batch() ? values.first().size() : 0)
                .filter(i -> isEncoded(column(values, i)))
                .boxed()
                .toList();
        if (suspects.isEmpty()) {
            return values;
        }
        List<List<@Nullable Object>> rows = Lists.map(values.rows(), ArrayList::new);
        targets.get().forEach((index, target) -> {
            if (suspects.contains(index)) {
                Function<String, Object> reading = reading(index + 1, column(values, index), target, zone);
                rows.forEach(row -> row.set(index, row.get(index) instanceof String text ? reading.apply(text) : null));
            }
        });
        return new BoundValues(rows, true);
    }

    private static List<@Nullable Object> column(BoundValues values, int index) {
        return com.google.common.collect.Lists.transform(values.rows(), row -> row.get(index));
    }

    /** Whether some text could be a time's, and none is a count that could not. */
    private static boolean isEncoded(List<@Nullable Object> column) {
        List<String> counts = column.stream()
                .filter(cell ->
                        cell instanceof String text && COUNT.matcher(text).matches())
                .map(String::valueOf)
                .toList();
        return !counts.isEmpty() && counts.stream().allMatch(ENCODED.asMatchPredicate());
    }

    private static Function<String, Object> reading(
            int number, List<@Nullable Object> column, SqlType target, ZoneId zone) {
        List<String> cells =
                column.stream().filter(Objects::nonNull).map(String::valueOf).toList();
        long offsets = cells.stream().filter(cell -> cell.contains(" ")).count();
        if (!cells.stream().allMatch(ENCODED.asMatchPredicate()) || (offsets > 0 && offsets < cells.size())) {
            throw unclear(number, cells);
        }
        if (offsets > 0) {
            return text -> Epochs.parse(text, 9, Kind.TIMESTAMP_TZ);
        }
        List<BigInteger> counts = Lists.map(cells, BigInteger::new);
        if (target.is(Kind.TIME) && counts.stream().allMatch(n -> n.signum() >= 0 && n.compareTo(DAY_NANOS) < 0)) {
            return text -> Epochs.parse(text, 9, Kind.TIME);
        }
        List<BigInteger> days = counts.stream().filter(UntypedTimes::isDay).toList();
        // Some days, as nanoseconds, are also whole seconds of January 1970.
        List<BigInteger> sure = Lists.filter(
                days, day -> target.is(Kind.DATE) || day.mod(SECOND_NANOS).signum() != 0);
        if (days.size() == counts.size()
                && (reaches(sure, YEAR_MILLIS) || cells.stream().allMatch(FIRST_DAY::equals))) {
            return text ->
                    LocalDate.ofEpochDay(new BigInteger(text).divide(DAY_MILLIS).longValueExact());
        }
        // A wall clock and an instant are sent alike, and differ once a zone is applied.
        boolean zoned = (target.is(Kind.TIMESTAMP_LTZ) || target.is(Kind.TIMESTAMP_TZ))
                && !zone.normalized().equals(ZoneOffset.UTC);
        if (reaches(counts, YEAR_NANOS) && !reaches(days, BigInteger.ONE) && !zoned) {
            return text -> Epochs.parse(text, 9, Kind.TIMESTAMP_NTZ);
        }
        if (cells.size() == column.size() && !reaches(counts, YEAR_NANOS) && days.isEmpty()) {
            return text -> text;
        }
        throw unclear(number, cells);
    }

    private static boolean isDay(BigInteger count) {
        return count.mod(DAY_MILLIS).signum() == 0 && count.abs().compareTo(LAST_DATE) <= 0;
    }

    private static boolean reaches(List<BigInteger> counts, BigInteger size) {
        return counts.stream().anyMatch(count -> count.abs().compareTo(size) >= 0);
    }

    private static SqlException unclear(int number, List<String> cells) {
        return new SqlException(
                ErrorCode.BINDING,
                "Bind parameter " + number
                        + " mixes None or several classes of value, so the Python connector sent its times as text"
                        + " without a type, and "
                        + Values.quote(cells.stream()
                                .filter(ENCODED.asMatchPredicate())
                                .findFirst()
                                .orElseThrow())
                        + " can be read in more than one way. Pass the values as value.isoformat().");
    }
}
