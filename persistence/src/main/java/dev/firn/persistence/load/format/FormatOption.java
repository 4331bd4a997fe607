package dev.firn.persistence.load.format;

import dev.firn.planner.error.SqlException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An option of a file format or of COPY.
 *
 * @param fallback the value when none is given
 * @param choices the words that a {@link Kind#CHOICE} takes
 */
public record FormatOption(String name, Kind kind, List<String> fallback, List<String> choices) {
    private static final int MAX_DELIMITER_LENGTH = 20;
    private static final Pattern CHARACTER_CODE =
            Pattern.compile("(?:^0x|\\\\x)(\\p{XDigit}{2})|\\\\([0-7]{3})|\\\\([tnr\\\\])");

    /** What an option's value may be. */
    public enum Kind {
        FLAG,
        COUNT,
        CHOICE,
        TEXT,
        /** Any number of texts. */
        LIST,
        /** One ASCII character, or NONE, which is held as the empty text. */
        CHARACTER,
        /** A few characters, or NONE, which is held as the empty text. */
        DELIMITER
    }

    static FormatOption of(String name, Kind kind, String... fallback) {
        return new FormatOption(name, kind, List.of(fallback), List.of());
    }

    static FormatOption flag(String name, boolean fallback) {
        return of(name, Kind.FLAG, String.valueOf(fallback));
    }

    /** The first choice is the default. */
    static FormatOption choice(String name, String... choices) {
        return new FormatOption(name, Kind.CHOICE, List.of(choices[0]), List.of(choices));
    }

    /** Validates a value and returns its canonical form. */
    List<String> check(List<String> value) {
        if (kind == Kind.LIST) {
            return List.copyOf(value);
        }
        if (value.size() != 1) {
            throw invalid(String.join(", ", value), "one value");
        }
        return List.of(check(value.get(0)));
    }

    private String check(String value) {
        String word = value.toUpperCase(Locale.ROOT);
        return switch (kind) {
            case FLAG ->
                require(word.matches("TRUE|FALSE"), value, "TRUE or FALSE").toLowerCase(Locale.ROOT);
            case COUNT -> require(value.matches("\\d{1,18}"), value, "a whole number, 0 or more");
            case CHOICE -> require(choices.contains(word), word, "one of " + String.join(", ", choices));
            case CHARACTER -> {
                String character = word.equals("NONE") ? "" : unescape(value);
                yield require(character.matches("[\\p{ASCII}&&[^\r\n]]?"), character, "one ASCII character, or NONE");
            }
            case DELIMITER -> {
                String text = word.equals("NONE") ? "" : unescape(value);
                yield require(text.length() <= MAX_DELIMITER_LENGTH, text, "at most 20 characters, or NONE");
            }
            case TEXT, LIST -> value;
        };
    }

    /** Scripts spell a tab as {@code '\\t'}, {@code '\\011'}, {@code '\\x09'} or {@code '0x09'}. */
    private static String unescape(String value) {
        return CHARACTER_CODE.matcher(value).replaceAll(code -> {
            int character = code.group(1) != null
                    ? Integer.parseInt(code.group(1), 16)
                    : code.group(2) != null
                            ? Integer.parseInt(code.group(2), 8)
                            : "\t\n\r\\".charAt("tnr\\".indexOf(code.group(3)));
            return Matcher.quoteReplacement(Character.toString(character));
        });
    }

    private String require(boolean valid, String value, String expected) {
        if (!valid) {
            throw invalid(value, expected);
        }
        return value;
    }

    /** The type as DESCRIBE names it. */
    public String typeName() {
        return switch (kind) {
            case FLAG -> "Boolean";
            case COUNT -> "Integer";
            case LIST -> "List";
            default -> "String";
        };
    }

    /** A checked value as a Boolean, a Long, a list or a text. */
    public Object typed(List<String> value) {
        return switch (kind) {
            case FLAG -> Boolean.valueOf(value.get(0));
            case COUNT -> value.isEmpty() ? "" : Long.valueOf(value.get(0));
            case LIST -> value;
            case CHARACTER, DELIMITER -> value.get(0).isEmpty() ? "NONE" : value.get(0);
            case CHOICE, TEXT -> value.get(0);
        };
    }

    /** A checked value as DESCRIBE shows it. */
    public String show(List<String> value) {
        return typed(value)
                .toString()
                .replace("\\", "\\\\")
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace("\t", "\\t");
    }

    SqlException invalid(String value, String expected) {
        return FormatOptions.refusal("Invalid value '" + value + "' for " + name + ": it takes " + expected + ".");
    }
}
