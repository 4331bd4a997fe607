package dev.firn.persistence.executor;

import dev.firn.planner.function.value.Conversions;
import dev.firn.planner.function.value.DateTimeValue;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.function.value.Xml;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Draws types and values: ordinary ones, which no Java form may refuse, or those at the edges. */
record RandomValues(Random random, boolean edges) {
    private static final List<String> LETTERS = List.of(
            "a", "a", "b", "A", "k", " ", " ", ",", "1", "0", "%", "_", "é", "ß", "Ж", "語", "\uD83D\uDE00", "\n", "\"");
    private static final List<String> ODD_LETTERS = List.of(
            "\0",
            "\1",
            "\u001f",
            "\u007f",
            "\\",
            "'",
            "\t",
            "İ",
            "ſ",
            "ǅ",
            "e\u0301",
            "\u2028",
            "\uFFFD",
            "\uD801\uDC00");
    private static final String XML = "<a x=\"1\"><k>2</k></a>";
    private static final List<String> WORDS = List.of(
            "",
            "true",
            "No",
            "null",
            "ab,cd,,e",
            " Two words ",
            "C3A9",
            "w6k=",
            "10:11:12.5",
            "2031-02-28",
            "1.5e2",
            "-0.0",
            "{\"k\":[1,{\"a\":null}]}",
            XML,
            "https://a.example:8/b?c=d#e");

    /** Texts that mean something to a parameter, by its name. */
    private static final Map<String, List<String>> MEANINGFUL = Map.ofEntries(
            Map.entry(
                    "pattern",
                    List.of(
                            "%",
                            "a%",
                            "%a",
                            "%a%b%",
                            "_",
                            "_%_",
                            "%É_",
                            "a!%%",
                            "%!_",
                            "",
                            "a",
                            ".*",
                            "a*",
                            "a|",
                            "[a-k]+",
                            "(.)(,| )?",
                            "^.",
                            ".$",
                            "\\b",
                            "\\w+",
                            "\\s*",
                            "[^a]",
                            "\\d+?",
                            "é|Ж",
                            "[[:alpha:]]{2}",
                            "\\B",
                            "\\pL")),
            Map.entry("parameters", List.of("c", "i", "m", "s", "e", "ims")),
            Map.entry("escape", List.of("!", "!", "\\", "a", "%", "")),
            Map.entry("replacement", List.of("", "-", "\\1", "$0")),
            Map.entry(
                    "format",
                    List.of(
                            "AUTO",
                            "YYYY-MM-DD",
                            "DY, DD MON YYYY HH24:MI:SS.FF3",
                            "MMMM%",
                            "HH24:MI:SS.FF",
                            "999,990.00",
                            "HEX",
                            "BASE64",
                            "UTF-8")),
            Map.entry("zone", List.of("UTC", "Europe/Oslo", "Asia/Kathmandu", "America/Los_Angeles")),
            Map.entry("weekday", List.of("Mon", "sunday")),
            Map.entry("edge", List.of("START", "END")),
            Map.entry("mode", List.of("s", "d", "BOTH", "OBJECT", "ARRAY")),
            Map.entry("rounding_mode", List.of("HALF_AWAY_FROM_ZERO", "HALF_TO_EVEN")),
            Map.entry("path", List.of("", "k", "k[0]", "[1].k", "\"é x\"")),
            Map.entry("key", List.of("k", "K", "é x")),
            Map.entry("key_or_index", List.of("k", "é x", "\"")),
            Map.entry("tag", List.of("k")),
            Map.entry("alphabet", List.of("+/=", "-_", "")),
            Map.entry("namespace", List.of("fe971b24-9572-4005-b22f-351e9c09274d")));

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }

    Settings settings() {
        return new Settings(
                pick(List.of(
                        "America/Los_Angeles", "America/Los_Angeles", "UTC", "Asia/Kathmandu", "Australia/Lord_Howe")),
                pick(List.of(0, random.nextInt(8))),
                random.nextInt(2));
    }

    SqlType anyType() {
        Kind kind = pick(Lists.concat(List.of(Kind.values()), List.of(Kind.NUMBER, Kind.TEXT)));
        return type(kind == Kind.NULL && !edges ? Kind.NUMBER : kind);
    }

    SqlType type(Kind kind) {
        return switch (kind) {
            case NUMBER -> numberType();
            case TEXT -> SqlType.TEXT;
            case BINARY -> SqlType.BINARY;
            case TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ ->
                new SqlType(kind, pick(List.of(9, 9, 9, 6, random.nextInt(10))), 0);
            default -> new SqlType(kind, 0, 0);
        };
    }

    SqlType numberType() {
        if (!edges) {
            return SqlType.number(pick(List.of(38, 18, 10)), pick(List.of(0, 0, 2, 4)));
        }
        int precision = pick(List.of(38, 38, 18, 19, 1 + random.nextInt(12), 1 + random.nextInt(38)));
        int scale = pick(List.of(0, 0, 2, random.nextInt(9), random.nextInt(38)));
        return SqlType.number(precision, Math.min(Math.min(precision, 37), scale));
    }

    /** A value for a parameter of that name. */
    Expr.Literal literal(SqlType type, String name) {
        return new Expr.Literal(type.is(Kind.NULL) || oneIn(12) ? null : value(type, name), type);
    }

    Object value(SqlType type, String name) {
        return switch (type.kind()) {
            case NUMBER -> name.equals("fraction") ? fraction(type) : number(type);
            case FLOAT -> name.equals("fraction") && !edges ? random.nextInt(101) / 100.0 : real();
            case BOOLEAN -> random.nextBoolean();
            case TEXT -> MEANINGFUL.containsKey(name) && !(edges && oneIn(4)) ? pick(MEANINGFUL.get(name)) : text();
            case BINARY -> oneIn(4) ? new byte[] {0, -1} : letters().getBytes(StandardCharsets.UTF_8);
            case VARIANT -> Json.write(node(random.nextInt(3)));
            case ARRAY -> Json.write(array(1 + random.nextInt(2)));
            case OBJECT -> Json.write(oneIn(8) ? Xml.parse(XML, true) : object(2));
            default -> time(type);
        };
    }

    private BigDecimal fraction(SqlType type) {
        return BigDecimal.valueOf(random.nextInt(101), 2)
                .setScale(type.scale(), RoundingMode.DOWN)
                .remainder(BigDecimal.TEN.pow(type.precision() - type.scale()));
    }

    /** Nines and fives find the carries and the ties. */
    private BigDecimal number(SqlType type) {
        int most = Math.min(type.precision(), edges && oneIn(2) ? 38 : type.scale() + 3);
        BigInteger units;
        if (oneIn(3)) {
            units = BigInteger.valueOf(random.nextInt(7) - 2).multiply(BigInteger.TEN.pow(type.scale()));
        } else if (type.scale() > 0 && oneIn(3)) {
            units = BigInteger.valueOf(10L * random.nextInt(40) - 195)
                    .multiply(BigInteger.TEN.pow(random.nextInt(type.scale())));
        } else if (edges && oneIn(5)) {
            units = BigInteger.TWO.pow(pick(List.of(31, 32, 53, 63))).subtract(BigInteger.valueOf(random.nextInt(2)));
            units = oneIn(2) ? units : units.negate();
        } else {
            String alphabet = pick(List.of("0123456789", "0123456789", "9", "05", "49"));
            StringBuilder digits = new StringBuilder(oneIn(3) ? "-0" : "0");
            random.ints(oneIn(3) ? most : random.nextInt(most + 1), 0, alphabet.length())
                    .forEach(i -> digits.append(alphabet.charAt(i)));
            units = new BigInteger(digits.toString());
        }
        return new BigDecimal(units.remainder(BigInteger.TEN.pow(type.precision())), type.scale());
    }

    private double real() {
        if (edges && oneIn(3)) {
            return pick(List.of(
                    Double.NaN,
                    -0.0,
                    0.0,
                    Double.POSITIVE_INFINITY,
                    Double.NEGATIVE_INFINITY,
                    Double.MIN_VALUE,
                    Double.MAX_VALUE,
                    0.49999999999999994,
                    1e15 + 0.5,
                    -1e38,
                    Double.longBitsToDouble(random.nextLong())));
        }
        return oneIn(3) ? random.nextGaussian() * 100 : number(numberType()).doubleValue();
    }

    private String letters() {
        return String.join(
                "",
                Lists.generate(random.nextInt(oneIn(2) ? 3 : 9), i -> pick(edges && oneIn(4) ? ODD_LETTERS : LETTERS)));
    }

    private String text() {
        return switch (random.nextInt(8)) {
            case 0, 1 -> pick(WORDS);
            case 2 -> garbled(number(numberType()).toPlainString());
            case 3 ->
                garbled(Values.format(
                        wall(),
                        SqlType.TIMESTAMP_NTZ,
                        pick(List.of(
                                "YYYY-MM-DD",
                                "YYYY-MM-DD HH24:MI:SS.FF6",
                                "YYYY-MM-DD HH24:MI:SS.FF9",
                                "YYYY-MM-DD\"T\"HH24:MI:SSZ",
                                "HH24:MI:SS.FF9")),
                        Settings.DEFAULT));
            default -> letters();
        };
    }

    private String garbled(String text) {
        int at = random.nextInt(text.length() + 1);
        return edges && oneIn(3)
                ? text.substring(0, at) + pick(List.of(" ", "_", "e", "e-", "x", ".", "+", "9")) + text.substring(at)
                : text;
    }

    /** Often around the end of a month or year, or a night on which a zone changes its offset. */
    private LocalDateTime wall() {
        List<String> days = edges
                ? List.of("0001-01-01", "9999-12-31", "1850-01-01", "1582-10-10", "1969-12-31", "1900-02-28")
                : List.of("2031-03-09", "2031-11-02", "2031-04-06", "2032-02-29", "2031-01-31", "1969-12-31");
        LocalDate day = switch (random.nextInt(4)) {
            case 0 ->
                LocalDate.of(1960 + random.nextInt(80), Month.DECEMBER, 27).plusDays(random.nextInt(12));
            case 1 -> LocalDate.ofEpochDay(random.nextInt(30_000) - 5000);
            default -> LocalDate.parse(pick(days));
        };
        return day.atStartOfDay()
                .plusMinutes(pick(List.of(0, 1438, random.nextInt(240), random.nextInt(1439))))
                .plusNanos(pick(List.of(0L, 1L, 1000L, 1000L)) * random.nextInt(120_000_000));
    }

    private Object time(SqlType type) {
        ZoneOffset offset = ZoneOffset.ofTotalSeconds(900 * (random.nextInt(80) - 40));
        return new DateTimeValue(wall(), offset, false).as(type, Settings.DEFAULT);
    }

    private List<Object> array(int depth) {
        return Lists.generate(random.nextInt(4), i -> oneIn(10) ? Json.UNDEFINED : node(depth - 1));
    }

    private Map<String, Object> object(int depth) {
        Map<String, Object> members = Json.object();
        for (int i = random.nextInt(4); i > 0; i--) {
            members.put(oneIn(4) ? letters() : pick(List.of("k", "é x")), node(depth - 1));
        }
        return members;
    }

    private Object node(int depth) {
        if (depth > 0) {
            return oneIn(2) ? array(depth) : object(depth);
        }
        SqlType type = anyType();
        return type.holdsJson() || type.is(Kind.NULL) ? Json.NULL : Conversions.toNode(value(type, ""), type);
    }
}
