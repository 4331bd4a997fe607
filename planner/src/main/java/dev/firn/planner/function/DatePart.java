package dev.firn.planner.function;

import dev.firn.planner.function.value.Values;
import java.util.Locale;
import java.util.stream.Stream;

/** The parts of dates and times, with every spelling that Snowflake takes. */
public enum DatePart {
    YEAR("y yy yyy yyyy yr years yrs"),
    QUARTER("q qtr qtrs quarters"),
    MONTH("mm mon mons months"),
    WEEK("w wk weeks weekofyear woy wy"),
    DAY("d dd days dayofmonth"),
    HOUR("h hh hr hours hrs"),
    MINUTE("m mi min minutes mins"),
    SECOND("s sec seconds secs"),
    MILLISECOND("ms msec msecs milliseconds"),
    MICROSECOND("us usec usecs microseconds"),
    NANOSECOND("ns nsec nanosec nsecond nanoseconds nanosecs nseconds"),
    DAYOFWEEK("weekday dow dw"),
    DAYOFWEEKISO("weekday_iso dow_iso dw_iso dayofweek_iso"),
    DAYOFYEAR("yearday doy dy"),
    WEEKISO("week_iso weekofyeariso weekofyear_iso"),
    YEAROFWEEK(""),
    YEAROFWEEKISO(""),
    EPOCH_SECOND("epoch epoch_seconds"),
    EPOCH_MILLISECOND("epoch_milliseconds"),
    EPOCH_MICROSECOND("epoch_microseconds"),
    EPOCH_NANOSECOND("epoch_nanoseconds"),
    TIMEZONE_HOUR("tzh"),
    TIMEZONE_MINUTE("tzm");

    private final String aliases;

    DatePart(String aliases) {
        this.aliases = " " + aliases + " ";
    }

    public static DatePart named(String name) {
        String word = " " + name.toLowerCase(Locale.ROOT) + " ";
        return Stream.of(values())
                .filter(part ->
                        name.matches("\\w+") && (part.name().equalsIgnoreCase(name) || part.aliases.contains(word)))
                .findFirst()
                .orElseThrow(() -> Argument.invalid(
                        Values.quote(name) + " is not a valid date or time part. Use one such as YEAR, DAY or HOUR."));
    }

    /** A part that is a length of time, and so can be added, counted and cut to. */
    public static DatePart unit(String name) {
        DatePart part = named(name);
        if (part.compareTo(NANOSECOND) > 0) {
            throw Argument.invalid(Values.quote(name) + " is not a unit of time. Use one such as YEAR, DAY or HOUR.");
        }
        return part;
    }

    /** Whether it is a unit shorter than a day. */
    public boolean ofClock() {
        return compareTo(HOUR) >= 0 && compareTo(NANOSECOND) <= 0;
    }

    /** The months in a unit; 0 for a week or less. */
    public int months() {
        return this == YEAR ? 12 : this == QUARTER ? 3 : this == MONTH ? 1 : 0;
    }

    /** The microseconds in a unit from a week down to a microsecond. */
    public long micros() {
        return switch (this) {
            case WEEK -> 604_800_000_000L;
            case DAY -> 86_400_000_000L;
            case HOUR -> 3_600_000_000L;
            case MINUTE -> 60_000_000L;
            case SECOND -> 1_000_000L;
            case MILLISECOND -> 1000L;
            default -> 1L;
        };
    }
}
