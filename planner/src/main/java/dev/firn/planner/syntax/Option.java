package dev.firn.planner.syntax;

import com.google.common.base.Enums;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * One option of a statement. The grammar takes any {@code NAME = value}, and whoever runs the statement checks them. No
 * name occurs twice in a list. Clauses of several words are options too: {@code COPY GRANTS}, {@code COPY TAGS} and
 * {@code REQUIRE USER} with the value TRUE, {@code TAG} with nested options, {@code BACKFILL FROM} with a word, and
 * {@code FROZEN WHERE} (or IMMUTABLE WHERE) with the condition's text. Session variables are already replaced.
 */
public record Option(String name, Value value, Position position) {
    public sealed interface Value {}

    /** A keyword or a name, such as TRUE, NULL, DOWNSTREAM, {@code raw.csv_format} or {@code "some text"}. */
    public record Word(Name name) implements Value {}

    public record Text(String text) implements Value {}

    public record Numeral(BigDecimal number) implements Value {}

    /** Values in parentheses. Empty parentheses are empty items. */
    public record Items(List<Value> values) implements Value {}

    /** Options in parentheses. */
    public record Nested(List<Option> options) implements Value {}

    public static Optional<Option> find(List<Option> options, String name) {
        return options.stream().filter(option -> option.name.equals(name)).findFirst();
    }

    /** The single value, however it was written. */
    public String text() {
        return text(value);
    }

    /** The single value in upper case, quoted or not. */
    public String keyword() {
        return text().strip().toUpperCase(Locale.ROOT);
    }

    /** The values of a list, or the single value. */
    public List<String> texts() {
        return value instanceof Items items
                ? items.values().stream().map(this::text).toList()
                : List.of(text());
    }

    public boolean flag() {
        return switch (keyword()) {
            case "TRUE" -> true;
            case "FALSE" -> false;
            default -> throw invalid("TRUE or FALSE");
        };
    }

    /** The constant that the value names. What is expected is worded as for {@link #invalid}. */
    public <E extends Enum<E>> E choice(Class<E> type, String expected) {
        return Enums.getIfPresent(type, keyword()).toJavaUtil().orElseThrow(() -> invalid(expected));
    }

    public long integer(long least, long greatest) {
        String expected = "a whole number from " + least + " to " + greatest;
        try {
            long number = Long.parseLong(text().strip());
            if (number < least || number > greatest) {
                throw invalid(expected);
            }
            return number;
        } catch (NumberFormatException e) {
            throw invalid(expected);
        }
    }

    /** The error for a value other than what is expected, which is given as a noun phrase. */
    public SqlException invalid(String expected) {
        String found = value instanceof Items || value instanceof Nested ? "a list" : "'" + text() + "'";
        return new SqlException(
                ErrorCode.INVALID_OPTION, name + " must be " + expected + ", not " + found + ".", position);
    }

    private String text(Value single) {
        if (single instanceof Word word) {
            return String.join(".", word.name().parts());
        }
        if (single instanceof Text text) {
            return text.text();
        }
        if (single instanceof Numeral numeral) {
            return numeral.number().toPlainString();
        }
        throw invalid("a single value");
    }
}
