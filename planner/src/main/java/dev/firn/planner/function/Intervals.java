package dev.firn.planner.function;

import com.google.common.base.Splitter;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.emit.Recipe;
import dev.firn.planner.function.emit.Template;
import dev.firn.planner.function.emit.TimeTemplate;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Frame;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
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
            Expr count = Expr.Literal.count(subtract ? -term.count : term.count);
            result = Recipe.noted(
                    "DATEADD",
                    settings,
                    List.of(Literals.text(term.unit.name()), count, result),
                    Timestamps.add(settings, term.unit, count, result));
        }
        return result;
    }

    /** A bound of a RANGE frame, which {@link #measured} completes. */
    public static Frame.Bound bound(Frame.Side side, String interval) {
        List<Term> terms = parse(interval);
        if (terms.size() > 1 || terms.get(0).count < 0) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "A window frame takes one positive interval, such as '7 days', not " + Values.quote(interval)
                            + ".");
        }
        return new Frame.Bound(side, BigDecimal.ZERO, interval, null);
    }

    /** The bound with its distance from the ordering value, so that the frame ends where {@link #add} would. */
    public static Frame.Bound measured(Settings settings, Frame.Bound bound, Expr value, boolean descending) {
        String interval = bound.interval();
        if (interval == null) {
            return bound;
        }
        boolean earlier = (bound.side() == Frame.Side.PRECEDING) != descending;
        List<Expr> ends = Lists.map(List.of(value, add(settings, value, interval, earlier)), Operators::comparable);
        List<SqlType> types = Lists.map(ends, Expr::type);
        return bound.reaching(Template.call(
                "RANGE",
                width -> width.hasNanos() && value.type().holdsTimestamp()
                        ? "abs($1 - $0)"
                        : TimeTemplate.cutting(
                                "to_microseconds(abs(epoch_us($1) - epoch_us($0)))", SqlType.COUNT, types, width),
                null,
                SqlType.COUNT,
                ends));
    }

    /** The greatest length of a frame's interval. In a time zone, a change of the clocks can add up to a day. */
    public static BigDecimal mostSeconds(String interval, boolean zoned) {
        Term term = parse(interval).get(0);
        long day = DatePart.DAY.micros();
        long each = term.unit.months() > 0 ? term.unit.months() * 31L * day : term.unit.micros();
        return BigDecimal.valueOf(each, 6)
                .multiply(BigDecimal.valueOf(term.count))
                .add(BigDecimal.valueOf(zoned && !term.unit.ofClock() ? day : 0, 6));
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
