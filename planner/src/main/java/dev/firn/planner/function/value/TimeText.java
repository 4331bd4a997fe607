package dev.firn.planner.function.value;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and times, by a given model or by detecting one of the formats that Snowflake detects. */
final class TimeText {
    private static final Pattern INTEGER = Pattern.compile("-?\\d{1,21}");
    /** A count of seconds is below a thousand years; a larger one is taken for a finer unit. */
    private static final BigDecimal LARGEST_SECONDS = BigDecimal.valueOf(31_536_000_000L);

    private static final List<String> CLOCKS = List.of(
            "HH24:MI:SS.FF",
            "HH24:MI:SS.FFTZHTZM",
            "HH24:MI",
            "HH24:MITZHTZM",
            "HH12:MI:SS.FF AM",
            "HH12:MI AM",
            "HH12:MI:SS.FF AM TZHTZM");
    private static final List<TimeModel> TIMES = Lists.map(CLOCKS, TimeModel::of);
    private static final List<TimeModel> TIMESTAMPS = timestamps();

    private TimeText() {}

    private static List<TimeModel> timestamps() {
        List<String> models = new ArrayList<>(List.of("YYYY-MM-DD", "MM/DD/YYYY", "DD-MON-YYYY"));
        for (String date :
                List.of("YYYY-MM-DD ", "YYYY-MM-DD\"T\"", "MM/DD/YYYY ", "DY, DD MON YYYY ", "DD-MON-YYYY ")) {
            CLOCKS.forEach(clock -> models.add(date + clock));
        }
        models.addAll(List.of("YYYY-MM-DD HH24", "YYYY-MM-DD\"T\"HH24", "DY MON DD HH24:MI:SS TZHTZM YYYY"));
        return Lists.map(models, TimeModel::of);
    }

    static DateTimeValue parse(String written, SqlType type, @Nullable String model) {
        String text = written.trim();
        String noun = type.is(SqlType.Kind.DATE) ? "Date" : type.is(SqlType.Kind.TIME) ? "Time" : "Timestamp";
        DateTimeValue dateTime =
                model == null ? detect(text, type) : TimeModel.of(model).parse(text);
        if (dateTime != null) {
            return dateTime;
        }
        throw new SqlException(
                ErrorCode.INVALID_DATE_TIME,
                model == null
                        ? noun + " " + Values.quote(written) + " is not recognized"
                        : "Can't parse " + Values.quote(written) + " as " + noun.toLowerCase(Locale.ROOT)
                                + " with format " + Values.quote(model));
    }

    private static @Nullable DateTimeValue detect(String text, SqlType type) {
        if (INTEGER.matcher(text).matches()) {
            return epoch(new BigDecimal(text));
        }
        for (TimeModel model : type.is(SqlType.Kind.TIME) ? TIMES : TIMESTAMPS) {
            DateTimeValue dateTime = model.parse(text);
            // A short year, as in 05/16/24, has no one meaning.
            if (dateTime != null
                    && (dateTime.wall().getYear() >= 1000
                            || text.contains(String.format(
                                    Locale.ROOT, "%04d", dateTime.wall().getYear())))) {
                return dateTime;
            }
        }
        return null;
    }

    /** Seconds, milliseconds, microseconds or nanoseconds, by magnitude. */
    static DateTimeValue epoch(BigDecimal count) {
        BigDecimal seconds = count;
        for (int step = 0; step < 3 && seconds.abs().compareTo(LARGEST_SECONDS) >= 0; step++) {
            seconds = seconds.movePointLeft(3);
        }
        return DateTimeValue.ofEpoch(seconds);
    }
}
