package dev.firn.actors.protocol;

import dev.firn.planner.plan.Lists;
import dev.firn.planner.time.Ticks;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Statistics of a dynamic table's lag, which rises with the clock and drops at each successful refresh. An idle
 * table has none. They cover the last seven days, or the time since the target lag changed.
 *
 * @param until when the last successful refresh ended; 0 before the first
 * @param dataTimestamp of that refresh
 */
public record Lags(@Nullable Double targetSeconds, long until, long dataTimestamp, List<Day> days) {
    public static final Lags NONE = new Lags(null, 0, 0, List.of());

    private static final long DAY = 86_400 * Ticks.SECOND;
    private static final int DAYS = 7;

    /**
     * The lag between the refreshes that ended on one day, in seconds.
     *
     * @param area the lag's integral over time
     * @param above for how long it was over the target
     */
    public record Day(long number, double seconds, double area, double greatest, double above) {
        Day plus(Day later) {
            return new Day(
                    later.number,
                    seconds + later.seconds,
                    area + later.area,
                    Math.max(greatest, later.greatest),
                    above + later.above);
        }

        public double mean() {
            return seconds == 0 ? greatest : area / seconds;
        }

        public double shareWithinTarget() {
            return seconds == 0 ? 1 : 1 - above / seconds;
        }
    }

    public Lags plus(RefreshRecord refresh) {
        if (refresh.state() != RefreshRecord.State.SUCCEEDED) {
            return this;
        }
        long end = Math.max(until, Objects.requireNonNull(refresh.endedAt()));
        if (until == 0 || !Objects.equals(refresh.lagSeconds(), targetSeconds)) {
            return new Lags(refresh.lagSeconds(), end, refresh.dataTimestamp(), List.of());
        }
        Day rise = rise(end, Objects.requireNonNullElse(refresh.idleUntil(), 0L));
        List<Day> kept = new ArrayList<>(Lists.filter(days, day -> day.number() > rise.number() - DAYS));
        boolean sameDay = !kept.isEmpty() && kept.get(kept.size() - 1).number() == rise.number();
        kept.add(sameDay ? kept.remove(kept.size() - 1).plus(rise) : rise);
        return new Lags(targetSeconds, end, refresh.dataTimestamp(), kept);
    }

    /** All the days as one, up to an instant; nothing before the first load. */
    public Optional<Day> total(long now, long idleUntil) {
        if (until == 0) {
            return Optional.empty();
        }
        Day open = rise(Math.max(until, now), idleUntil);
        return Optional.of(
                days.stream().filter(day -> day.number() > open.number() - DAYS).reduce(open, Day::plus));
    }

    private Day rise(long end, long idleUntil) {
        long origin = Math.max(dataTimestamp, Math.min(idleUntil, end));
        double from = Math.max(0, until - origin) / 1e6;
        double rising = (end - (idleUntil > dataTimestamp ? Math.max(until, origin) : until)) / 1e6;
        double to = from + rising;
        double above = targetSeconds == null ? 0 : Math.max(0, Math.min(rising, to - targetSeconds));
        return new Day(end / DAY, (end - until) / 1e6, rising * (from + to) / 2, to, above);
    }
}
