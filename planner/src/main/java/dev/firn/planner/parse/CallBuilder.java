package dev.firn.planner.parse;

import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Intervals;
import dev.firn.planner.grammar.SnowflakeParser.ArgumentContext;
import dev.firn.planner.grammar.SnowflakeParser.BoundContext;
import dev.firn.planner.grammar.SnowflakeParser.CallContext;
import dev.firn.planner.grammar.SnowflakeParser.InvocationContext;
import dev.firn.planner.grammar.SnowflakeParser.NullTreatmentContext;
import dev.firn.planner.grammar.SnowflakeParser.ParameterContext;
import dev.firn.planner.grammar.SnowflakeParser.SelectContext;
import dev.firn.planner.grammar.SnowflakeParser.UnitContext;
import dev.firn.planner.grammar.SnowflakeParser.WindowContext;
import dev.firn.planner.plan.Frame;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Query;
import java.util.List;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Builds calls, with their arguments and windows. */
final class CallBuilder extends TreeBuilder<Void> {

    CallBuilder(Tokens tokens) {
        super(tokens);
    }

    Expression.Call call(CallContext c) {
        return new Expression.Call(
                c.keyword != null ? Name.of(Tokens.keyword(c.keyword), tokens.position(c)) : words.name(c.name()),
                c.select() == null ? Lists.map(c.argument(), this::argument) : List.of(subquery(c.select())),
                c.distinct != null,
                List.of(),
                ignoresNulls(c.nullTreatment()),
                null);
    }

    Expression.Call invocation(InvocationContext c) {
        Expression.Call call = call(c.call());
        Expression.Window window = c.window() == null ? null : window(c.window());
        if (window != null && c.end != null && Tokens.keyword(c.end).equals("LAST")) {
            if (!call.name().last().equals("NTH_VALUE")) {
                throw tokens.invalid(c, "FROM LAST goes with NTH_VALUE only.");
            }
            window = reversed(window);
        }
        return new Expression.Call(
                call.name(),
                call.arguments(),
                call.distinct(),
                queries().order(c.orderBy()),
                call.ignoreNulls() || ignoresNulls(c.nullTreatment()),
                window);
    }

    /** A window with the same frame for each row, in the opposite order. */
    private static Expression.Window reversed(Expression.Window window) {
        Frame frame = window.frame();
        return new Expression.Window(
                window.partition(),
                Lists.map(window.order(), key -> new Query.Ordering(key.value(), !key.descending(), !key.nullsFirst())),
                frame == null
                        ? null
                        : new Frame(
                                frame.unit(),
                                frame.end().mirrored(),
                                frame.start().mirrored()));
    }

    private static boolean ignoresNulls(@Nullable NullTreatmentContext c) {
        return c != null && c.ignore != null;
    }

    private Expression.Argument subquery(SelectContext c) {
        Query query = tokens.nested(c, () -> queries().select(c, List.of()));
        return new Expression.Argument(null, new Expression.Subquery(query, tokens.position(c)));
    }

    private Expression.Argument argument(ArgumentContext c) {
        Position position = tokens.position(c);
        Expression value =
                c.star() != null ? queries().star(c.star()) : expressions().visit(c.expression());
        if (!c.parameter().isEmpty()) {
            value = new Expression.Lambda(Lists.map(c.parameter(), this::parameter), value, position);
        }
        return new Expression.Argument(words.optional(c.anyWord()), value);
    }

    private Expression.Parameter parameter(ParameterContext c) {
        return new Expression.Parameter(words.word(c.identifier()), c.type() == null ? null : words.type(c.type()));
    }

    private Expression.Window window(WindowContext c) {
        List<Expression> partition = expressions().list(c.expressions());
        if (partition.size() == 1 && partition.get(0) instanceof Expression.Row row) {
            partition = row.values();
        }
        return new Expression.Window(partition, queries().order(c.orderBy()), c.over == null ? null : frame(c));
    }

    private Frame frame(WindowContext c) {
        Frame frame = new Frame(
                Frame.Unit.valueOf(Tokens.keyword(c.over)),
                bound(c.bound(0)),
                c.bound().size() > 1 ? bound(c.bound(1)) : Frame.Bound.of(Frame.Side.CURRENT_ROW));
        if (frame.start().side() == Frame.Side.UNBOUNDED_FOLLOWING
                || frame.end().side() == Frame.Side.UNBOUNDED_PRECEDING
                || frame.start().side().compareTo(frame.end().side()) > 0) {
            throw tokens.invalid(c.bound(0), "This window frame starts after it ends.");
        }
        for (BoundContext bound : c.bound()) {
            if (frame.unit() == Frame.Unit.ROWS && bound.STRING() != null) {
                throw tokens.invalid(bound, "ROWS counts rows. Use RANGE with an interval.");
            }
            if (frame.unit() == Frame.Unit.ROWS && bound.NUMBER() != null) {
                words.whole(bound.start);
            }
        }
        return frame;
    }

    private Frame.Bound bound(BoundContext c) {
        if (c.side == null) {
            return Frame.Bound.of(Frame.Side.CURRENT_ROW);
        }
        Frame.Side side = Frame.Side.valueOf(Tokens.keyword(c.side));
        if (c.NUMBER() != null) {
            return Frame.Bound.of(side, words.number(c.start));
        }
        if (c.STRING() == null) {
            return Frame.Bound.of(Frame.Side.valueOf("UNBOUNDED_" + side));
        }
        try {
            return Intervals.bound(side, interval(c.STRING(), c.unit()));
        } catch (SqlException e) {
            throw e.at(tokens.position(c));
        }
    }

    String interval(TerminalNode text, @Nullable UnitContext unit) {
        String terms = tokens.string(text.getSymbol());
        if (unit != null && terms.chars().anyMatch(Character::isLetter)) {
            throw tokens.invalid(
                    unit,
                    "This interval has its unit already. If " + tokens.keywords(unit)
                            + " is an alias, put AS before it.");
        }
        return terms + (unit == null ? "" : " " + tokens.keywords(unit));
    }
}
