package dev.firn.planner.function.value;

import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values in a VARIANT that JSON has no spelling for. In the canonical form each is {@link #MARK}, a letter, and a
 * payload without commas, quotes or brackets. No JSON holds the mark, so no text can pass for one. This is a stored format.
 */
public enum Tag {
    /** SQL's NULL as an element of an array. It has no payload. */
    UNDEFINED('U', SqlType.NULL),
    /** Upper-case hexadecimal. */
    BINARY('X', SqlType.BINARY),
    /** Days since 1970. */
    DATE('D', SqlType.DATE),
    /** Nanoseconds since midnight. */
    TIME('T', SqlType.TIME),
    /** Nanoseconds since 1970, as for the next two. */
    TIMESTAMP_NTZ('N', SqlType.TIMESTAMP_NTZ),
    TIMESTAMP_LTZ('L', SqlType.TIMESTAMP_LTZ),
    /** After the instant, an at sign and the offset in minutes. */
    TIMESTAMP_TZ('Z', SqlType.TIMESTAMP_TZ);

    public static final char MARK = '\3';

    private static final List<Tag> ALL = List.of(values());
    private static final int NANO_DIGITS = 9;

    private final char letter;

    @SuppressWarnings("ImmutableEnumChecker") // A record of immutable parts.
    private final SqlType type;

    Tag(char letter, SqlType type) {
        this.letter = letter;
        this.type = type;
    }

    public char letter() {
        return letter;
    }

    public SqlType type() {
        return type;
    }

    /** The tag of a node, if it needs one. */
    public static @Nullable Tag of(Object node) {
        if (node instanceof byte[]) {
            return BINARY;
        } else if (node instanceof LocalDate) {
            return DATE;
        } else if (node instanceof LocalTime) {
            return TIME;
        } else if (node instanceof LocalDateTime) {
            return TIMESTAMP_NTZ;
        } else if (node instanceof Instant) {
            return TIMESTAMP_LTZ;
        } else if (node instanceof OffsetDateTime) {
            return TIMESTAMP_TZ;
        }
        return node.equals(Json.UNDEFINED) ? UNDEFINED : null;
    }

    void write(Object node, StringBuilder out) {
        out.append(MARK)
                .append(letter)
                .append(
                        switch (this) {
                            case UNDEFINED -> "";
                            case BINARY -> Binaries.encode((byte[]) node, "HEX");
                            case DATE, TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ ->
                                count(node).toPlainString();
                            case TIMESTAMP_TZ ->
                                count(node).toPlainString() + "@"
                                        + ((OffsetDateTime) node).getOffset().getTotalSeconds() / 60;
                        });
    }

    /** The number in the payload of a date or time, by which those of one kind sort. */
    BigDecimal count(Object node) {
        return switch (this) {
            case DATE -> BigDecimal.valueOf(((LocalDate) node).toEpochDay());
            case TIME -> BigDecimal.valueOf(((LocalTime) node).toNanoOfDay());
            case TIMESTAMP_NTZ -> nanos(((LocalDateTime) node).toInstant(ZoneOffset.UTC));
            default -> nanos(Instant.from((TemporalAccessor) node));
        };
    }

    /** Where the value that has its mark at a place ends. */
    static int end(String text, int mark) {
        int at = mark + 2;
        while (at < text.length() && ",]}".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        return at;
    }

    /** The node from its mark to its {@link #end}. */
    static Object read(String text, int mark, int end) {
        char letter = text.charAt(mark + 1);
        String payload = text.substring(mark + 2, end);
        return switch (Lists.find(ALL, tag -> tag.letter == letter).orElseThrow()) {
            case UNDEFINED -> Json.UNDEFINED;
            case BINARY -> Binaries.decode(payload, "HEX");
            case DATE -> LocalDate.ofEpochDay(Long.parseLong(payload));
            case TIME -> LocalTime.ofNanoOfDay(Long.parseLong(payload));
            case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant(payload), ZoneOffset.UTC);
            case TIMESTAMP_LTZ -> instant(payload);
            case TIMESTAMP_TZ -> {
                int at = payload.indexOf('@');
                yield instant(payload.substring(0, at))
                        .atOffset(ZoneOffset.ofTotalSeconds(60 * Integer.parseInt(payload.substring(at + 1))));
            }
        };
    }

    private static BigDecimal nanos(Instant instant) {
        return BigDecimal.valueOf(instant.getEpochSecond())
                .movePointRight(NANO_DIGITS)
                .add(BigDecimal.valueOf(instant.getNano()));
    }

    private static Instant instant(String nanos) {
        boolean negative = nanos.charAt(0) == '-';
        int first = negative ? 1 : 0;
        int cut = Math.max(first, nanos.length() - NANO_DIGITS);
        long seconds = cut == first ? 0 : Long.parseLong(nanos, first, cut, 10);
        long fraction = Long.parseLong(nanos, cut, nanos.length(), 10);
        return negative ? Instant.ofEpochSecond(-seconds, -fraction) : Instant.ofEpochSecond(seconds, fraction);
    }
}
