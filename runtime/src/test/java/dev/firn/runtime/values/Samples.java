package dev.firn.runtime.values;

import com.google.common.math.IntMath;
import dev.firn.planner.plan.Lists;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;

/** Edge and random values of every type, as {@code Row.get} gives them. */
final class Samples {
    /** @param literal spells a value in SQL, with no help from Firn's own printing */
    record Kind(
            String name, String type, List<Object> edges, Supplier<Object> random, Function<Object, String> literal) {
        @Override
        public String toString() {
            return type;
        }
    }

    private static final LocalDateTime FIRST = LocalDateTime.of(1, 1, 2, 0, 0, 0, 1);
    private static final LocalDateTime LAST = LocalDateTime.of(9999, 12, 30, 23, 59, 59, 999_999_999);
    private static final DateTimeFormatter WALL = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSSSS");
    private static final int[] LETTERS = "aZ09 ,;'\"\\\t\r\n/{}[]:$%_?\u0001\u0003\u007f\u00a0é❄\u2028\ufeff\uffff🎿"
            .codePoints()
            .toArray();

    private final Random random;
    final List<Kind> kinds;

    Samples(long seed) {
        random = new Random(seed);
        List<Object> walls = List.of(
                FIRST,
                LAST,
                LocalDateTime.of(1500, 3, 20, 1, 2, 3),
                LocalDateTime.of(1969, 12, 31, 23, 59, 59, 999_999_999),
                LocalDateTime.of(1970, 1, 1, 0, 0),
                LocalDateTime.of(2031, 3, 30, 2, 30, 0, 1000),
                LocalDateTime.of(2031, 11, 2, 8, 30, 0, 999));
        kinds = List.of(
                number(38, 0),
                number(38, 37),
                number(16, 2),
                number(19, 4),
                new Kind(
                        "f",
                        "FLOAT",
                        List.of(
                                0.0,
                                0.1,
                                Math.pow(10, 23),
                                9007199254740992.0,
                                Double.MIN_VALUE,
                                -Double.MAX_VALUE,
                                Double.NaN,
                                Double.NEGATIVE_INFINITY),
                        () -> Double.longBitsToDouble(random.nextLong() & ~(1L << 52)),
                        value -> cast(value.toString().replace("Infinity", "inf"), "FLOAT")),
                new Kind(
                        "s",
                        "VARCHAR",
                        List.of(
                                "",
                                " ",
                                "\\N",
                                "NULL",
                                "null",
                                "undefined",
                                "end\r",
                                "007",
                                "12E3",
                                "2031-01-01",
                                "\u0003D1",
                                "nul\0"),
                        this::text,
                        value -> quoted((String) value)),
                new Kind("ok", "BOOLEAN", List.of(true, false), random::nextBoolean, Object::toString),
                new Kind(
                        "b",
                        "BINARY",
                        List.of(new byte[0], new byte[] {0}, new byte[] {-1, -2}),
                        this::bytes,
                        value -> "X'" + HexFormat.of().formatHex((byte[]) value) + "'"),
                new Kind(
                        "d",
                        "DATE",
                        List.of(
                                LocalDate.of(1, 1, 1),
                                LocalDate.of(9999, 12, 31),
                                LocalDate.of(1500, 3, 20),
                                LocalDate.EPOCH),
                        () -> wall().toLocalDate(),
                        value -> cast(value.toString(), "DATE")),
                new Kind(
                        "t",
                        "TIME",
                        List.of(LocalTime.MIN, LocalTime.MAX, LocalTime.of(12, 34, 56, 1)),
                        () -> wall().toLocalTime(),
                        value -> cast(DateTimeFormatter.ISO_LOCAL_TIME.format((LocalTime) value), "TIME")),
                new Kind(
                        "ntz",
                        "TIMESTAMP_NTZ",
                        Lists.concat(walls, List.of(FIRST.minusDays(1).withNano(0), LAST.plusDays(1))),
                        this::wall,
                        value -> cast(WALL.format((LocalDateTime) value), "TIMESTAMP_NTZ")),
                new Kind(
                        "ltz",
                        "TIMESTAMP_LTZ",
                        Lists.map(walls, wall -> ((LocalDateTime) wall).toInstant(ZoneOffset.UTC)),
                        () -> wall().toInstant(ZoneOffset.UTC),
                        value -> zoned(((Instant) value).atOffset(ZoneOffset.UTC), "TIMESTAMP_LTZ")),
                new Kind(
                        "tz",
                        "TIMESTAMP_TZ",
                        Lists.map(walls, wall -> ((LocalDateTime) wall).atOffset(offset())),
                        () -> wall().atOffset(offset()),
                        value -> zoned((OffsetDateTime) value, "TIMESTAMP_TZ")),
                new Kind(
                        "v",
                        "VARIANT",
                        List.of(
                                "null",
                                "99999999999999.99",
                                "[undefined,null]",
                                "\"2031-01-01\"",
                                "{\"\":{}}",
                                "\"\\u0003D1\""),
                        () -> "{\"a\":["
                                + digits(38, random.nextInt(38))
                                        .stripTrailingZeros()
                                        .toPlainString() + ",\"é🎿\"],\"b\":" + random.nextBoolean() + "}",
                        value -> "PARSE_JSON(" + quoted((String) value) + ")"));
    }

    /** Every edge, then random values, then NULL. */
    List<Object> values(Kind kind, int count) {
        List<Object> values = new ArrayList<>(kind.edges());
        while (values.size() < count - 1) {
            values.add(kind.random().get());
        }
        values.add(null);
        return values;
    }

    private Kind number(int precision, int scale) {
        BigDecimal most = new BigDecimal(new BigInteger("9".repeat(precision)), scale);
        return new Kind(
                "n" + precision + "_" + scale,
                "NUMBER(" + precision + "," + scale + ")",
                List.of(most, most.negate(), most.ulp(), BigDecimal.ZERO.setScale(scale)),
                () -> digits(precision, scale),
                value -> ((BigDecimal) value).toPlainString());
    }

    private BigDecimal digits(int precision, int scale) {
        BigInteger size = new BigInteger(128, random).mod(BigInteger.TEN.pow(1 + random.nextInt(precision)));
        return new BigDecimal(random.nextBoolean() ? size : size.negate(), scale);
    }

    private String text() {
        int[] letters = random.ints(random.nextInt(9), 0, LETTERS.length)
                .map(i -> LETTERS[i])
                .toArray();
        return new String(letters, 0, letters.length);
    }

    private byte[] bytes() {
        byte[] bytes = new byte[random.nextInt(9)];
        random.nextBytes(bytes);
        return bytes;
    }

    /** Half are of this century, and they have 0, 3, 6 or 9 digits. */
    private LocalDateTime wall() {
        long second = random.nextBoolean()
                ? random.nextLong(0, 4_000_000_000L)
                : random.nextLong(FIRST.toEpochSecond(ZoneOffset.UTC), LAST.toEpochSecond(ZoneOffset.UTC));
        int unit = IntMath.pow(1000, random.nextInt(4));
        return LocalDateTime.ofEpochSecond(second, random.nextInt(1_000_000_000) / unit * unit, ZoneOffset.UTC);
    }

    private ZoneOffset offset() {
        return ZoneOffset.ofTotalSeconds(random.nextInt(-12 * 4, 14 * 4) * 15 * 60);
    }

    private static String zoned(OffsetDateTime value, String type) {
        return cast(WALL.format(value) + DateTimeFormatter.ofPattern(" xxx").format(value), type);
    }

    private static String cast(String text, String type) {
        return "'" + text + "'::" + type;
    }

    private static String quoted(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''").replace("\0", "\\x00") + "'";
    }
}
