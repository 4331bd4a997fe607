package dev.firn.planner.function.value;

import dev.firn.planner.type.Micros;
import java.time.LocalDate;

/** The calendar, over wall clocks that are given as microseconds since 1970 began. */
public final class EpochMicros {
    public static final long DAY = 86_400 * Micros.PER_SECOND;

    /** 1970 began on a Thursday. */
    private static final int FIRST_WEEKDAY = 4;

    private EpochMicros() {}

    public static LocalDate date(long micros) {
        return LocalDate.ofEpochDay(Math.floorDiv(micros, DAY));
    }

    public static long of(LocalDate date) {
        return Math.multiplyExact(date.toEpochDay(), DAY);
    }

    /** The whole months since 1970 began. */
    public static long months(long micros) {
        LocalDate date = date(micros);
        return (date.getYear() - 1970) * 12L + date.getMonthValue() - 1;
    }

    /** A day that the new month lacks becomes its last. */
    public static long plusMonths(long micros, long months) {
        return Math.addExact(of(date(micros).plusMonths(months)), Math.floorMod(micros, DAY));
    }

    public static long plus(long micros, long count, long unit) {
        return Math.addExact(micros, Math.multiplyExact(count, unit));
    }

    /** From 0 to 6, in a week that starts on the given day, where Monday is 1. */
    public static int daysIntoWeek(long micros, int firstDay) {
        return Math.floorMod(Math.floorDiv(micros, DAY) + FIRST_WEEKDAY - firstDay, 7);
    }

    /** The greatest multiple of the unit that is no greater. */
    public static long floor(long count, long unit) {
        return count - Math.floorMod(count, unit);
    }
}
