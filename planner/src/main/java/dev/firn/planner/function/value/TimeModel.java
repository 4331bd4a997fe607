package dev.firn.planner.function.value;

import com.google.common.base.Strings;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.firn.planner.error.CancelScope;
import dev.firn.planner.plan.Lists;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Snowflake's format models for dates and times, such as {@code DD/MM/YYYY HH24:MI}. */
public final class TimeModel {
    private static final List<String> MONTHS = List.of(
            "January",
            "February",
            "March",
            "April",
            "May",
            "June",
            "July",
            "August",
            "September",
            "October",
            "November",
            "December");
    private static final List<String> DAYS = List.of("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun");
    private static final Pattern TOKEN = Pattern.compile(
            "(YYYY|YY|MMMM|MON|MM|DD|DY|HH24|HH12|HH|AM|PM|MI|SS|FF\\d?|TZH:TZM|TZHTZM|TZH|TZD|UUUU)|\"([^\"]*)\"|.",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    private static final LoadingCache<String, TimeModel> MODELS =
            CacheBuilder.newBuilder().maximumSize(256).build(CacheLoader.from(TimeModel::new));
    private static final Map<String, String> STRFTIME = Map.of(
            "YYYY", "%Y", "MMMM", "%B", "MON", "%b", "MM", "%m", "DD", "%d", "DY", "%a", "HH24", "%H", "MI", "%M", "SS",
            "%S", "FF3", "%g");
    /** Two-digit years fall in the century that starts here. */
    private static final int CENTURY_START = 1970;

    private record Token(String text, boolean element) {}

    private final List<Token> tokens = new ArrayList<>();
    private final Pattern input;

    private TimeModel(String model) {

        Matcher matcher = TOKEN.matcher(model);
        while (matcher.find()) {
            boolean element = matcher.group(1) != null;
            tokens.add(new Token(
                    element
                            ? matcher.group().toUpperCase(Locale.ROOT)
                            : Objects.requireNonNullElse(matcher.group(2), matcher.group()),
                    element));
        }
        input = Pattern.compile(inputPattern(), Pattern.CASE_INSENSITIVE);
    }

    static TimeModel of(String model) {
        Values.checkFormat(model);
        return MODELS.getUnchecked(model);
    }

    /** The model as a pattern of DuckDB's strftime, if that has all of its elements. */
    public static Optional<String> strftime(String model) {
        List<Token> tokens = of(model).tokens;
        if (model.isEmpty()
                || model.equalsIgnoreCase("AUTO")
                || tokens.stream().anyMatch(token -> token.element && !STRFTIME.containsKey(token.text))) {
            return Optional.empty();
        }
        return Optional.of(Lists.join(
                "", tokens, token -> token.element ? STRFTIME.get(token.text) : token.text.replace("%", "%%")));
    }

    String format(DateTimeValue dateTime) {
        return format(dateTime, null);
    }

    /** @param zone what gives the moment its offset, if a zone does, for TZD to name */
    String format(DateTimeValue dateTime, @Nullable ZoneId zone) {
        StringBuilder out = new StringBuilder();
        for (Token token : tokens) {
            out.append(token.element ? write(token.text, dateTime, zone) : token.text);
        }
        return out.toString();
    }

    private static String write(String element, DateTimeValue dateTime, @Nullable ZoneId zone) {
        LocalDateTime wall = dateTime.wall();
        return switch (element) {
            case "YYYY", "UUUU" -> pad(wall.getYear(), 4);
            case "YY" -> pad(wall.getYear() % 100, 2);
            case "MMMM" -> MONTHS.get(wall.getMonthValue() - 1);
            case "MON" -> MONTHS.get(wall.getMonthValue() - 1).substring(0, 3);
            case "MM" -> pad(wall.getMonthValue(), 2);
            case "DD" -> pad(wall.getDayOfMonth(), 2);
            case "DY" -> DAYS.get(wall.getDayOfWeek().getValue() - 1);
            case "HH24", "HH" -> pad(wall.getHour(), 2);
            case "HH12" -> pad((wall.getHour() + 11) % 12 + 1, 2);
            case "AM", "PM" -> wall.getHour() < 12 ? "AM" : "PM";
            case "MI" -> pad(wall.getMinute(), 2);
            case "SS" -> pad(wall.getSecond(), 2);
            case "TZH:TZM", "TZHTZM", "TZH" -> offsetText(element, dateTime.offset());
            case "TZD" ->
                TimeZones.abbreviation(
                        zone, wall.atOffset(Objects.requireNonNullElse(dateTime.offset(), ZoneOffset.UTC)));
            default -> pad(wall.getNano(), 9).substring(0, element.length() == 2 ? 9 : element.charAt(2) - '0');
        };
    }

    private static String offsetText(String element, @Nullable ZoneOffset offset) {
        if (offset == null) {
            return "Z";
        }
        int minutes = offset.getTotalSeconds() / 60;
        String hours = (minutes < 0 ? "-" : "+") + pad(Math.abs(minutes) / 60, 2);
        return element.equals("TZH")
                ? hours
                : hours + (element.contains(":") ? ":" : "") + pad(Math.abs(minutes) % 60, 2);
    }

    private static String pad(int value, int width) {
        return Strings.padStart(Integer.toString(value), width, '0');
    }

    private String inputPattern() {
        StringBuilder regex = new StringBuilder();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.element) {
                regex.append(elementPattern(token.text));
            } else if (token.text.isBlank()) {
                // Blanks may be left out, except between digits.
                regex.append("(?:\\s++|(?<!\\d)|(?!\\d))");
            } else {
                boolean beforeFraction =
                        i + 1 < tokens.size() && tokens.get(i + 1).text.startsWith("FF");
                regex.append("(?:").append(Pattern.quote(token.text)).append(beforeFraction ? "|(?!\\d))" : ")");
            }
        }
        return regex.toString();
    }

    private static String elementPattern(String element) {
        return switch (element) {
            case "YYYY", "UUUU" -> "(\\d{1,4}+)";
            case "MMMM", "MON" ->
                "(" + MONTHS.stream().map(m -> m + "|" + m.substring(0, 3)).collect(Collectors.joining("|")) + ")";
            case "DY" -> "((?:" + String.join("|", DAYS) + ")(?:[a-z]{0,3}day)?)";
            case "AM", "PM" -> "\\s*+([AP]M)";
            case "TZD" -> "\\s*+([A-Z]{1,4}+(?:[+-]\\d\\d:\\d\\d)?)";
            case "TZH:TZM", "TZHTZM", "TZH" -> "\\s*+(Z|[+-]\\d{1,2}(?::?\\d\\d)?)";
            default -> element.startsWith("FF") ? "(\\d{0,9}+)" : "(\\d{1,2}+)";
        };
    }

    /** Null if the text does not fit the model or names no real date. */
    @Nullable
    DateTimeValue parse(String text) {
        Matcher matcher = input.matcher(CancelScope.current().checking(text));
        if (!matcher.matches()) {
            return null;
        }
        Fields fields = new Fields();
        int group = 1;
        try {
            for (Token token : tokens) {
                if (token.element) {
                    fields.set(token.text, matcher.group(group++));
                }
            }
            return fields.dateTime();
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static final class Fields {
        private int year = CENTURY_START;
        private int month = 1;
        private int day = 1;
        private int hour;
        private int minute;
        private int second;
        private int nano;
        private String half = "";
        private @Nullable ZoneOffset offset;

        void set(String element, String text) {
            switch (element) {
                case "YYYY", "UUUU" -> year = Integer.parseInt(text);
                case "YY" -> year = CENTURY_START + Math.floorMod(Integer.parseInt(text) - CENTURY_START, 100);
                case "MMMM", "MON" ->
                    month = 1
                            + IntStream.range(0, 12)
                                    .filter(m -> MONTHS.get(m).regionMatches(true, 0, text, 0, 3))
                                    .findFirst()
                                    .orElseThrow();
                case "MM" -> month = Integer.parseInt(text);
                case "DD" -> day = Integer.parseInt(text);
                case "DY" -> {}
                case "HH24", "HH12", "HH" -> hour = Integer.parseInt(text);
                case "AM", "PM" -> half = text;
                case "MI" -> minute = Integer.parseInt(text);
                case "SS" -> second = Integer.parseInt(text);
                case "TZH:TZM", "TZHTZM", "TZH" -> offset = offset(text);
                case "TZD" -> offset = TimeZones.abbreviated(text);
                default -> nano = Integer.parseInt(Strings.padEnd(text, 9, '0'));
            }
        }

        private static ZoneOffset offset(String text) {
            if (text.length() == 1) {
                return ZoneOffset.UTC;
            }
            String digits = text.substring(1).replace(":", "");
            return ZoneOffset.of(text.charAt(0) + (digits.length() % 2 == 1 ? "0" : "") + digits);
        }

        DateTimeValue dateTime() {
            int hourOfDay = half.isEmpty() || hour > 12 ? hour : hour % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
            return new DateTimeValue(
                    LocalDateTime.of(year, month, day, hourOfDay, minute, second, nano), offset, false);
        }
    }
}
