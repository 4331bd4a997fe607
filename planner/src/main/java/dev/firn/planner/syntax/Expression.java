package dev.firn.planner.syntax;

import dev.firn.planner.error.Position;
import dev.firn.planner.plan.Frame;
import dev.firn.planner.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scalar expression. Forms with a function's meaning, such as EXTRACT and array literals, are calls. */
public sealed interface Expression {
    Position position();

    /** A number, as it was written. */
    record Numeral(String digits, Position position) implements Expression {}

    record Text(String value, Position position) implements Expression {}

    /** The digits of {@code X'...'}. */
    record Hex(String digits, Position position) implements Expression {}

    record Truth(boolean value, Position position) implements Expression {}

    record Null(Position position) implements Expression {}

    /** DEFAULT in place of a column's value. */
    record Default(Position position) implements Expression {}

    /** The text of an interval, with any unit that followed the string. */
    record Interval(String text, Position position) implements Expression {}

    /** A column, an alias or a parameter; also a sequence's NEXTVAL, a bare date part or CURRENT_DATE. */
    record Reference(Name name) implements Expression {
        @Override
        public Position position() {
            return name.position();
        }
    }

    /** {@code $1} or {@code t.$1}. */
    record Positional(List<String> qualifier, int place, Position position) implements Expression {}

    record Variable(String name, Position position) implements Expression {}

    /** A bind parameter: {@code :2}, or the second {@code ?}. */
    record Placeholder(int number, Position position) implements Expression {}

    /** A block's variable, as {@code :name}, or a field of a loop's row. */
    record Local(Name name) implements Expression {
        @Override
        public Position position() {
            return name.position();
        }
    }

    /** All columns, in a select list or as a function's arguments. A rename is an item that refers to the column. */
    record Star(
            List<String> qualifier,
            @Nullable String ilike,
            List<Name> exclude,
            List<Query.Item> replace,
            List<Query.Item> rename,
            Position position)
            implements Expression {}

    record Operation(Operator operator, List<Expression> operands, Position position) implements Expression {}

    /** LIKE or ILIKE with several patterns. A subquery that stands alone gives them all. */
    record LikeMany(
            Operator like,
            boolean all,
            Expression value,
            List<Expression> patterns,
            @Nullable Expression escape,
            Position position)
            implements Expression {}

    record Cast(Expression value, SqlType type, boolean lenient, Position position) implements Expression {}

    /** The branches alternate between WHEN and THEN. */
    record Case(
            @Nullable Expression operand,
            List<Expression> branches,
            @Nullable Expression otherwise,
            Position position) implements Expression {}

    /** Several values in parentheses, which only comparisons and IN take. */
    record Row(List<Expression> values, Position position) implements Expression {}

    record Subquery(Query query, Position position) implements Expression {}

    record Exists(Query query, Position position) implements Expression {}

    /** A comparison with ANY or ALL rows of a query. IN is {@code = ANY}. */
    record Quantified(Expression value, Operator comparison, boolean all, Query query, Position position)
            implements Expression {}

    record Lambda(List<Parameter> parameters, Expression body, Position position) implements Expression {}

    record Parameter(Name name, @Nullable SqlType type) {}

    /** The order is that of WITHIN GROUP. */
    record Call(
            Name name,
            List<Argument> arguments,
            boolean distinct,
            List<Query.Ordering> order,
            boolean ignoreNulls,
            @Nullable Window over)
            implements Expression {
        public static Call of(String name, List<Expression> values, Position position) {
            List<Argument> arguments =
                    values.stream().map(value -> new Argument(null, value)).toList();
            return new Call(Name.of(name, position), arguments, false, List.of(), false, null);
        }

        @Override
        public Position position() {
            return name.position();
        }
    }

    record Argument(@Nullable Name name, Expression value) {}

    record Window(
            List<Expression> partition,
            List<Query.Ordering> order,
            @Nullable Frame frame) {}
}
