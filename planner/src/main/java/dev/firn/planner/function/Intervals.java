package dev.firn.planner.function;

import com.google.common.base.Splitter;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Frame;
import dev.firn.planner.type.Settings;
import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text of an INTERVAL: terms such as {@code 2 hours}, separated by commas. A term without a unit is seconds. */
public final class Intervals {
    private static final Pattern TERM = Pattern.compile("([+-]?\\d{1,15})\\s*([A-Za-z]*)");

    private record Term(long count, DatePart unit) {}

    private Intervals() {}

    public static Expr add(Settings settings, Expr value, String interval, boolean subtract) {
        Expr result = Coercions.temporal(settings, value);
        for (Term term : parse(interval)) {
            result = Timestamps.add(
                    settings, term.unit, Expr.Literal.count(subtract ? -term.count : term.count), result);
        }
        return result;
    }

    /** A bound of a RANGE frame. */
    public static Frame.Bound bound(Frame.Side side, String interval) {
        List<Term> terms = parse(interval);
        Term term = terms.get(0);
        if (terms.size() > 1 || term.count < 0 || term.unit == DatePart.NANOSECOND) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "A window frame takes one positive interval, such as '7 days', not " + Values.quote(interval)
                            + ".");
        }
        BigDecimal count = BigDecimal.valueOf(term.count);
        return switch (term.unit) {
            case YEAR, QUARTER, MONTH ->
                new Frame.Bound(side, count.multiply(BigDecimal.valueOf(term.unit.months())), ChronoUnit.MONTHS);
            case WEEK -> new Frame.Bound(side, count.multiply(BigDecimal.valueOf(7)), ChronoUnit.DAYS);
            case MILLISECOND -> new Frame.Bound(side, count, ChronoUnit.MILLIS);
            case MICROSECOND -> new Frame.Bound(side, count, ChronoUnit.MICROS);
            default -> new Frame.Bound(side, count, ChronoUnit.valueOf(term.unit + "S"));
        };
    }

    private static List<Term> parse(String interval) {
        List<Term> terms = new ArrayList<>();
        for (String text :
                Splitter.on(',').trimResults().limit(DatePart.values().length).split(interval)) {
            Matcher matcher = TERM.matcher(text);
            if (!matcher.matches()) {
                throw new SqlException(
                        ErrorCode.SYNTAX,
                        "Invalid interval " + Values.quote(interval) + ". Write it as in '1 day, 2 hours'.");
            }
            terms.add(new Term(
                    Long.parseLong(matcher.group(1)),
                    matcher.group(2).isEmpty() ? DatePart.SECOND : DatePart.unit(matcher.group(2))));
        }
        return terms;
    }
}
