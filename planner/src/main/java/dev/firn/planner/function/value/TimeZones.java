package dev.firn.planner.function.value;

import dev.firn.planner.type.Micros;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Time zones by name, and the conversions between wall clocks and instants, both in epoch microseconds. */
public final class TimeZones {
    private static final long MICROS = Micros.PER_SECOND;
    private static final Map<String, String> IDS = ZoneId.getAvailableZoneIds().stream()
            .collect(Collectors.toUnmodifiableMap(id -> id.toLowerCase(Locale.ROOT), id -> id));

    private static final DateTimeFormatter ABBREVIATION = DateTimeFormatter.ofPattern("zzz", Locale.US);

    /** Hours ahead of UTC. Abbreviations are not unique across the world, so only these are read. */
    private static final Map<String, Integer> ABBREVIATED = Map.of(
            "EST", -5, "EDT", -4, "CST", -6, "CDT", -5, "MST", -7, "MDT", -6, "PST", -8, "PDT", -7, "CET", 1, "CEST",
            2);

    private TimeZones() {}

    /** As PST, or without a zone as UTC or GMT+05:30. */
    static String abbreviation(@Nullable ZoneId zone, OffsetDateTime time) {
        if (zone != null) {
            return ABBREVIATION.format(time.atZoneSameInstant(zone));
        }
        return time.getOffset().equals(ZoneOffset.UTC) ? "UTC" : "GMT" + time.getOffset();
    }

    /** @throws DateTimeException if it is not known */
    static ZoneOffset abbreviated(String text) {
        String name = text.toUpperCase(Locale.ROOT);
        Integer hours = ABBREVIATED.get(name);
        return hours != null
                ? ZoneOffset.ofHours(hours)
                : ZoneOffset.of(name.replaceFirst("^(UTC|GMT)$", "Z").replaceFirst("^(UTC|GMT)", ""));
    }

    /** An IANA name, in any case. */
    public static ZoneId named(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        String id = IDS.get(lower);
        if (id != null) {
            return ZoneId.of(id);
        }
        return switch (lower) {
            case "est" -> ZoneOffset.ofHours(-5);
            case "mst" -> ZoneOffset.ofHours(-7);
            case "hst" -> ZoneOffset.ofHours(-10);
            default ->
                throw Values.invalid("Unknown timezone: " + Values.quote(name) + ". Use a name such as 'Europe/Paris'");
        };
    }

    /** Whole minutes, which is all that TIMESTAMP_TZ holds; the local mean times before 1900 have seconds. */
    public static ZoneOffset offsetAt(ZoneId zone, Instant instant) {
        return wholeMinutes(zone.getRules().getOffset(instant));
    }

    /** A wall clock that a change of offset skips or repeats takes the offset from before the change. */
    public static ZoneOffset offsetAt(ZoneId zone, LocalDateTime wall) {
        return wholeMinutes(zone.getRules().getOffset(wall));
    }

    private static ZoneOffset wholeMinutes(ZoneOffset offset) {
        int seconds = offset.getTotalSeconds();
        return seconds % 60 == 0 ? offset : ZoneOffset.ofTotalSeconds(seconds - seconds % 60);
    }

    public static long toWall(ZoneId zone, long instant) {
        return instant
                + MICROS
                        * offsetAt(zone, Instant.ofEpochSecond(Math.floorDiv(instant, MICROS)))
                                .getTotalSeconds();
    }

    public static long toInstant(ZoneId zone, long wall) {
        return wall - MICROS * offsetAt(zone, dateTime(wall)).getTotalSeconds();
    }

    public static LocalDateTime dateTime(long micros) {
        return LocalDateTime.ofEpochSecond(
                Math.floorDiv(micros, MICROS), (int) (Math.floorMod(micros, MICROS) * 1000), ZoneOffset.UTC);
    }

    public static long micros(LocalDateTime wall) {
        return Micros.of(wall.toInstant(ZoneOffset.UTC));
    }
}
