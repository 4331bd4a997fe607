package dev.firn.runtime.frontend.cli.load.sniff;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A date as people write it, perhaps with a time.
 *
 * @param dayFirst the date if the day stands before the month, or the only reading if the order is plain
 * @param monthFirst the date if the month stands first, or again the only reading
 * @param offset in ISO form
 */
record DateSpelling(
        @Nullable LocalDate dayFirst,
        @Nullable LocalDate monthFirst,
        boolean shortYear,
        @Nullable LocalTime time,
        @Nullable String offset) {

    /** Two-digit years fall in the hundred years from this one, as in Snowflake. */
    private static final int CENTURY_START = 1970;

    private static final LocalDate SERIAL_ZERO = LocalDate.of(1899, 12, 30);
    private static final String CLOCK =
            "(?<h>\\d{1,2}):(?<mi>\\d\\d)(?::(?<s>\\d\\d)(?:[.,](?<f>\\d+))?)?(?:\\h?(?<half>[ap])m)?";
    private static final String REST = "(?:(?:T|,?\\h+)" + CLOCK + "\\h?(?<zone>Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?)?)?";
    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\\h)?";
    private static final Pattern TIME = Pattern.compile(CLOCK, Pattern.CASE_INSENSITIVE);
    private static final Pattern PAST_NANOS = Pattern.compile(":\\d\\d[.,]\\d{9}0*[1-9]");
    private static final Pattern OPEN = date("(?<d>\\d{1,2})(?<mark>[-/])(?<m>\\d{1,2})\\k<mark>(?<y>\\d{4}|\\d\\d)");
    private static final List<Pattern> SPELLINGS = List.of(
            date("(?<y>\\d{4})(?<mark>[-/.])(?<m>\\d{1,2})\\k<mark>(?<d>\\d{1,2})"),
            OPEN,
            date("(?<d>\\d{1,2})\\. ?(?<m>\\d{1,2})\\. ?(?<y>\\d{4}|\\d\\d)"),
            date("(?<y>\\d{4})年(?<m>\\d{1,2})月(?<d>\\d{1,2})日"),
            date(WEEKDAY
                    + "(?<d>\\d{1,2})(?:st|nd|rd|th|\\.)?[-/\\h]?(?<m>[a-z]{3,9})\\.?,?[-/\\h]?(?<y>\\d{4}|\\d\\d)"),
            date(WEEKDAY + "(?<m>[a-z]{3,9})\\.?[-\\h](?<d>\\d{1,2})(?:st|nd|rd|th)?,?[-\\h](?<y>\\d{4})"));

    private static Pattern date(String spelling) {
        return Pattern.compile(spelling + REST, Pattern.CASE_INSENSITIVE);
    }

    static @Nullable DateSpelling read(String text) {
        if (text.length() < 6 || text.length() > 60 || !Character.isLetterOrDigit(text.charAt(0))) {
            return null;
        }
        if (isIso(text)) {
            return iso(text);
        }
        if (text.chars().noneMatch(Character::isDigit)) {
            return null;
        }
        for (Pattern spelling : SPELLINGS) {
            Matcher parts = spelling.matcher(text);
            if (parts.matches()) {
                return of(parts, spelling == OPEN);
            }
        }
        return null;
    }

    /** Most files hold nothing else, and this is ten times faster than the patterns. */
    private static boolean isIso(String text) {
        String shape = "0000-00-00 00:00:00";
        if (text.length() != 10 && text.length() != shape.length()) {
            return false;
        }
        for (int i = 0; i < text.length(); i++) {
            char found = text.charAt(i);
            if ((found >= '0' && found <= '9' ? '0' : found) != shape.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private static @Nullable DateSpelling iso(String text) {
        LocalDate date = day(Integer.parseInt(text, 0, 4, 10), pair(text, 5), pair(text, 8));
        LocalTime time = text.length() == 10 ? null : clock(pair(text, 11), pair(text, 14), pair(text, 17), 0);
        return date == null || (time == null && text.length() > 10)
                ? null
                : new DateSpelling(date, date, false, time, null);
    }

    private static int pair(String text, int at) {
        return Integer.parseInt(text, at, at + 2, 10);
    }

    private static @Nullable DateSpelling of(Matcher parts, boolean open) {
        boolean shortYear = parts.group("y").length() == 2;
        int written = Integer.parseInt(parts.group("y"));
        int year = shortYear ? CENTURY_START + Math.floorMod(written - CENTURY_START, 100) : written;
        int day = Integer.parseInt(parts.group("d"));
        int month = month(parts.group("m"));
        LocalDate dayFirst = day(year, month, day);
        LocalDate monthFirst = open ? day(year, /* month= */ day, /* day= */ month) : dayFirst;
        LocalTime time = parts.group("h") == null ? null : clock(parts);
        if ((dayFirst == null && monthFirst == null) || (time == null && parts.group("h") != null)) {
            return null;
        }
        return new DateSpelling(dayFirst, monthFirst, shortYear, time, offset(parts.group("zone")));
    }

    private static @Nullable String offset(@Nullable String zone) {
        if (zone == null || Character.isLetter(zone.charAt(0))) {
            return zone == null ? null : "+00:00";
        }
        return zone.substring(0, 3) + ":" + (zone.length() == 3 ? "00" : zone.substring(zone.length() - 2));
    }

    private static int month(String text) {
        return Character.isDigit(text.charAt(0))
                ? Integer.parseInt(text)
                : Stream.of(Month.values())
                        .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
                        .mapToInt(Month::getValue)
                        .findFirst()
                        .orElse(0);
    }

    private static @Nullable LocalDate day(int year, int month, int day) {
        try {
            return year == 0 ? null : LocalDate.of(year, month, day);
        } catch (DateTimeException noSuchDay) {
            return null;
        }
    }

    /** Whether a date or time has a digit other than 0 past the ninth of its fraction, which reading drops. */
    static boolean finerThanNanos(String text) {
        return text.length() >= "0:00:00.0000000001".length()
                && PAST_NANOS.matcher(text).find();
    }

    static @Nullable LocalTime readTime(String text) {
        Matcher parts = TIME.matcher(text);
        return parts.matches() ? clock(parts) : null;
    }

    private static @Nullable LocalTime clock(Matcher parts) {
        int hour = Integer.parseInt(parts.group("h"));
        String half = parts.group("half");
        if (half != null && hour > 12) {
            return null;
        }
        return clock(
                half == null ? hour : hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0),
                Integer.parseInt(parts.group("mi")),
                Integer.parseInt(Objects.requireNonNullElse(parts.group("s"), "0")),
                Integer.parseInt((Objects.requireNonNullElse(parts.group("f"), "") + "000000000").substring(0, 9)));
    }

    private static @Nullable LocalTime clock(int hour, int minute, int second, int nanos) {
        return hour < 24 && minute < 60 && second < 60 ? LocalTime.of(hour, minute, second, nanos) : null;
    }

    /** Days since the end of 1899, as spreadsheets count them from March 1900 on, to the nearest second. */
    static @Nullable DateSpelling serial(String number) {
        double days = Double.parseDouble(number);
        if (days < 61 || days > 2_958_465) {
            return null;
        }
        LocalDateTime moment = SERIAL_ZERO.atStartOfDay().plusSeconds(Math.round(days * 86_400));
        LocalDate date = moment.toLocalDate();
        return new DateSpelling(date, date, false, number.contains(".") ? moment.toLocalTime() : null, null);
    }
}
