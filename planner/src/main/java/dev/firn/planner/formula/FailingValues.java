package dev.firn.planner.formula;

import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Types;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.Set;

/** Whether some value in a row can make an expression fail. Only the commonest calls are known to take every value. */
public final class FailingValues {
    /** These fail on no date or time. */
    private static final Set<String> ON_TIMES = Set.of(
            "DATEDIFF",
            "YEAR",
            "QUARTER",
            "MONTH",
            "WEEK",
            "DAY",
            "DAYOFMONTH",
            "DAYOFWEEK",
            "HOUR",
            "MINUTE",
            "TO_DATE");

    /** These fail on no number, if their result's type has grown to hold it. */
    private static final Set<String> ON_NUMBERS =
            Set.of("+", "-", "*", "NEGATE", "ABS", "SIGN", "ROUND", "FLOOR", "CEIL", "GREATEST", "LEAST");

    private static final Set<String> ON_TEXT = Set.of("||", "CONCAT", "UPPER", "LOWER", "LIKE", "ILIKE");

    private FailingValues() {}

    /** Whether a function surely computes all its arguments for every row. */
    static boolean computesEveryArgument(String name) {
        return ON_TIMES.contains(name)
                || ON_NUMBERS.contains(name)
                || ON_TEXT.contains(name)
                || Set.of("CAST", "/", "%", "DATEADD", "DATE_TRUNC", "MONTHS_BETWEEN")
                        .contains(name);
    }

    /** The parts that read no column are left out: they fail for all rows or for none. */
    public static boolean exist(Expr expr) {
        return !(expr instanceof Column || Exprs.isConstant(expr))
                && WrittenCall.of(expr)
                        .map(call -> !takesAll(call) || call.args().stream().anyMatch(FailingValues::exist))
                        .orElse(true);
    }

    private static boolean takesAll(WrittenCall call) {
        String name = call.name();
        List<Expr> args = call.args();
        if (call.settings() == null) {
            return true;
        }
        if (name.equals("CAST")) {
            return alwaysConverts(args.get(0).type(), call.type());
        }
        if (ON_TIMES.contains(name)) {
            return args.stream().allMatch(arg -> arg instanceof Expr.Literal || Types.isTemporal(arg.type()));
        }
        if (ON_TEXT.contains(name)) {
            return args.size() <= 2 && args.stream().allMatch(arg -> alwaysConverts(arg.type(), SqlType.TEXT));
        }
        boolean byConstant = (name.equals("/") || name.equals("%"))
                && Literals.numberOf(args.get(1))
                        .filter(divisor -> divisor.signum() != 0)
                        .isPresent();
        return (byConstant || ON_NUMBERS.contains(name))
                && args.stream()
                        .allMatch(arg -> isNumber(arg.type()) || arg.type().is(SqlType.Kind.DATE))
                && isNumber(call.type())
                && call.type().precision() < SqlType.MAX_DIGITS;
    }

    private static boolean alwaysConverts(SqlType from, SqlType to) {
        return from.fitsIn(to)
                || (Types.isTemporal(from) && Types.isTemporal(to))
                || (isNumber(from) && to.is(SqlType.Kind.FLOAT))
                || ((isNumber(from) || Types.isTemporal(from)) && to.equals(SqlType.TEXT))
                || (from.is(SqlType.Kind.NUMBER)
                        && to.is(SqlType.Kind.NUMBER)
                        && from.precision() - from.scale() < to.precision() - to.scale());
    }

    private static boolean isNumber(SqlType type) {
        return type.is(SqlType.Kind.NUMBER) || type.is(SqlType.Kind.FLOAT);
    }
}
