package dev.firn.planner.time;

import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Micros;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A SCHEDULE: the instants at which a task is due, in microseconds since the epoch. */
public abstract sealed class Recurrence {
    private static final long LONGEST_INTERVAL = Duration.ofDays(8).toSeconds();
    private static final Pattern INTERVAL =
            Pattern.compile("(?i)(\\d{1,9})\\s*(S|SECS?|SECONDS?|M|MINS?|MINUTES?|H|HOURS?)");
    private static final Pattern CRON = Pattern.compile("(?i)USING\\s+CRON\\s+((?:\\S{1,400}\\s+){5})(\\S+)");

    /** Reads an interval, which counts from the instant given, or a cron expression. */
    public static Recurrence of(String schedule, long since) {
        Matcher interval = INTERVAL.matcher(schedule.strip());
        if (interval.matches()) {
            long seconds = Long.parseLong(interval.group(1))
                    * switch (Character.toUpperCase(interval.group(2).charAt(0))) {
                        case 'S' -> 1;
                        case 'M' -> 60;
                        default -> 3600;
                    };
            if (seconds < 1 || seconds > LONGEST_INTERVAL) {
                throw invalid(schedule, "An interval must be from 1 second to 8 days.");
            }
            return new Interval(since, seconds * Ticks.SECOND);
        }
        Matcher cron = CRON.matcher(schedule.strip());
        if (!cron.matches()) {
            throw invalid(
                    schedule,
                    "Write 'n SECONDS', MINUTES or HOURS, or 'USING CRON minute hour day month weekday zone'.");
        }
        return new Cron(schedule, cron.group(1).strip().replaceAll("\\s+", " "), cron.group(2));
    }

    /** The first instant due after this one. */
    public abstract long after(long instant);

    /** The last instant due after the first of these and up to the second, however many lie between. */
    public OptionalLong latest(long after, long upTo) {
        if (after(after) > upTo) {
            return OptionalLong.empty();
        }
        long due = Long.MAX_VALUE;
        for (long reach = Ticks.SECOND; due > upTo; reach *= 2) {
            due = after(Math.max(after, upTo - reach));
        }
        for (long next = after(due); next <= upTo; next = after(due)) {
            due = next;
        }
        return OptionalLong.of(due);
    }

    private static SqlException invalid(String schedule, String advice) {
        return new SqlException(ErrorCode.INVALID_OPTION, "'" + schedule + "' is not a valid SCHEDULE. " + advice);
    }

    private static final class Interval extends Recurrence {
        private final long since;
        private final long period;

        Interval(long since, long period) {
            this.since = since;
            this.period = period;
        }

        @Override
        public long after(long instant) {
            return since + (Math.max(0, instant - since) / period + 1) * period;
        }
    }

    private static final class Cron extends Recurrence {
        private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.defineCron()
                .withMinutes()
                .withValidRange(0, 59)
                .withStrictRange()
                .and()
                .withHours()
                .withValidRange(0, 23)
                .withStrictRange()
                .and()
                .withDayOfMonth()
                .withValidRange(1, 31)
                .supportsL()
                .withStrictRange()
                .and()
                .withMonth()
                .withValidRange(1, 12)
                .withStrictRange()
                .and()
                .withDayOfWeek()
                .withValidRange(0, 7)
                .withMondayDoWValue(1)
                .withIntMapping(7, 0)
                .supportsL()
                .and()
                .instance());

        private static final List<String> WEEKDAYS = List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT");
        private static final Pattern WEEKDAY_RANGE = Pattern.compile("0*([0-7])(?:-0*([0-7]))?(?:/0*([1-7]))?");

        /** One for each day field that is set, since either may match. */
        private final List<ExecutionTime> times;

        private final ZoneId zone;

        Cron(String schedule, String expression, String zoneName) {
            zone = Lists.find(ZoneId.getAvailableZoneIds(), zoneName::equalsIgnoreCase)
                    .map(ZoneId::of)
                    .orElseThrow(() -> invalid(schedule, "It must end in a time zone, such as UTC or Europe/Oslo."));
            List<String> fields = List.of(expression.toUpperCase(Locale.ROOT).split(" "));
            String time = fields.get(0) + " " + fields.get(1) + " ";
            String month = " " + fields.get(3) + " ";
            List<String> variants = new ArrayList<>();
            if (!fields.get(2).equals("*") || fields.get(4).equals("*")) {
                List.of(fields.get(2).split(",", -1)).forEach(day -> variants.add(time + day + month + "*"));
            }
            if (!fields.get(4).equals("*")) {
                Stream.of(fields.get(4).split(",", -1))
                        .flatMap(Cron::weekdays)
                        .distinct()
                        .forEach(day -> variants.add(time + "*" + month + day));
            }
            try {
                times = Lists.filter(
                        Lists.map(variants, variant -> ExecutionTime.forCron(PARSER.parse(variant))),
                        variant -> variant.nextExecution(Instant.EPOCH.atZone(ZoneOffset.UTC))
                                .isPresent());
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                throw invalid(
                        schedule, "Its fields are minute 0-59, hour 0-23, day 1-31 or L, month 1-12 and weekday 0-6.");
            }
            if (times.isEmpty()) {
                throw invalid(schedule, "There is no such day.");
            }
        }

        /** Spells out a range or a step. The library counts Sunday twice, as 0 and as 7, so its steps run on into the next week. */
        private static Stream<String> weekdays(String item) {
            String numbers = item;
            for (int day = 0; day < WEEKDAYS.size(); day++) {
                numbers = numbers.replace(WEEKDAYS.get(day), Integer.toString(day));
            }
            Matcher range = WEEKDAY_RANGE.matcher(numbers);
            if (!range.matches() || (range.group(2) == null && range.group(3) == null)) {
                return Stream.of(numbers);
            }
            int first = Integer.parseInt(range.group(1)) % 7;
            int end = range.group(2) == null ? 6 : Integer.parseInt(range.group(2));
            int last = end < first || range.group(1).equals("7") ? first + (end + 7 - first) % 7 : end;
            int step = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
            return IntStream.iterate(first, day -> day <= last, day -> day + step)
                    .mapToObj(day -> Integer.toString(day % 7));
        }

        /** Goes by the wall clock under each offset in turn: a time that summer skips never comes, and one that autumn repeats comes twice. */
        @Override
        public long after(long instant) {
            Instant from = Micros.toInstant(instant).truncatedTo(ChronoUnit.MINUTES);
            while (true) {
                Instant soonest = from.plusSeconds(60);
                ZonedDateTime local = from.atZone(zone.getRules().getOffset(soonest));
                Instant next = times.stream()
                        .flatMap(time -> time.nextExecution(local).stream())
                        .map(ZonedDateTime::toInstant)
                        .min(Comparator.naturalOrder())
                        .orElseThrow();
                ZoneOffsetTransition shift = zone.getRules().nextTransition(soonest);
                if (shift == null || next.isBefore(shift.getInstant())) {
                    return Micros.of(next);
                }
                from = shift.getInstant().minusSeconds(60);
            }
        }
    }
}
