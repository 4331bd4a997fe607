package dev.firn.planner.parse;

import dev.firn.planner.error.Position;
import dev.firn.planner.grammar.SnowflakeLexer;
import dev.firn.planner.grammar.SnowflakeParser.AnyWordContext;
import dev.firn.planner.grammar.SnowflakeParser.ArithmeticContext;
import dev.firn.planner.grammar.SnowflakeParser.ArrayContext;
import dev.firn.planner.grammar.SnowflakeParser.AtomContext;
import dev.firn.planner.grammar.SnowflakeParser.BetweenContext;
import dev.firn.planner.grammar.SnowflakeParser.BindParameterContext;
import dev.firn.planner.grammar.SnowflakeParser.CastContext;
import dev.firn.planner.grammar.SnowflakeParser.ChoiceContext;
import dev.firn.planner.grammar.SnowflakeParser.ComparedContext;
import dev.firn.planner.grammar.SnowflakeParser.ConcatenationContext;
import dev.firn.planner.grammar.SnowflakeParser.ConstantContext;
import dev.firn.planner.grammar.SnowflakeParser.ExistsContext;
import dev.firn.planner.grammar.SnowflakeParser.ExpressionContext;
import dev.firn.planner.grammar.SnowflakeParser.ExpressionsContext;
import dev.firn.planner.grammar.SnowflakeParser.ExtractContext;
import dev.firn.planner.grammar.SnowflakeParser.InContext;
import dev.firn.planner.grammar.SnowflakeParser.IntervalContext;
import dev.firn.planner.grammar.SnowflakeParser.InvocationContext;
import dev.firn.planner.grammar.SnowflakeParser.IsContext;
import dev.firn.planner.grammar.SnowflakeParser.LogicalContext;
import dev.firn.planner.grammar.SnowflakeParser.MatchContext;
import dev.firn.planner.grammar.SnowflakeParser.NegatedContext;
import dev.firn.planner.grammar.SnowflakeParser.ObjectContext;
import dev.firn.planner.grammar.SnowflakeParser.ParenthesizedContext;
import dev.firn.planner.grammar.SnowflakeParser.PathContext;
import dev.firn.planner.grammar.SnowflakeParser.PlainContext;
import dev.firn.planner.grammar.SnowflakeParser.PositionContext;
import dev.firn.planner.grammar.SnowflakeParser.PositionalContext;
import dev.firn.planner.grammar.SnowflakeParser.PredicateContext;
import dev.firn.planner.grammar.SnowflakeParser.QuantifiedContext;
import dev.firn.planner.grammar.SnowflakeParser.ReferenceContext;
import dev.firn.planner.grammar.SnowflakeParser.ShortCastContext;
import dev.firn.planner.grammar.SnowflakeParser.SignedContext;
import dev.firn.planner.grammar.SnowflakeParser.StringContext;
import dev.firn.planner.grammar.SnowflakeParser.SubqueryContext;
import dev.firn.planner.grammar.SnowflakeParser.SubstringContext;
import dev.firn.planner.grammar.SnowflakeParser.TestedContext;
import dev.firn.planner.grammar.SnowflakeParser.TypedTextContext;
import dev.firn.planner.grammar.SnowflakeParser.ValueContext;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Operator;
import dev.firn.planner.type.SqlType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** Builds expressions. */
final class ExpressionBuilder extends TreeBuilder<Expression> {
    private static final Map<String, Operator> SIGNS = Map.ofEntries(
            Map.entry("+", Operator.ADD),
            Map.entry("-", Operator.SUBTRACT),
            Map.entry("*", Operator.MULTIPLY),
            Map.entry("/", Operator.DIVIDE),
            Map.entry("%", Operator.MODULO),
            Map.entry("=", Operator.EQUAL),
            Map.entry("==", Operator.EQUAL),
            Map.entry("<>", Operator.NOT_EQUAL),
            Map.entry("!=", Operator.NOT_EQUAL),
            Map.entry("<", Operator.LESS),
            Map.entry("<=", Operator.LESS_OR_EQUAL),
            Map.entry(">", Operator.GREATER),
            Map.entry(">=", Operator.GREATER_OR_EQUAL),
            Map.entry("REGEXP", Operator.RLIKE));

    private final CallBuilder calls;

    ExpressionBuilder(Tokens tokens) {
        super(tokens);
        calls = new CallBuilder(tokens);
    }

    @Override
    public Expression visit(ParseTree tree) {
        ParseTree value = tree instanceof PlainContext plain ? plain.value() : tree;
        ParserRuleContext rule = value instanceof AtomContext atom ? atom.primary() : (ParserRuleContext) value;
        return tokens.nested(rule, () -> rule.accept(this));
    }

    @Nullable
    Expression optional(@Nullable ParserRuleContext c) {
        return c == null ? null : visit(c);
    }

    List<Expression> list(@Nullable ExpressionsContext c) {
        return c == null ? List.of() : all(c.expression());
    }

    private List<Expression> all(Collection<? extends ParserRuleContext> rules) {
        List<Expression> all = new ArrayList<>();
        for (ParserRuleContext rule : rules) {
            all.add(visit(rule));
        }
        return List.copyOf(all);
    }

    private static Operator operator(Token token) {
        String word = Tokens.keyword(token);
        return SIGNS.containsKey(word) ? SIGNS.get(word) : Operator.valueOf(word);
    }

    private Expression operation(Operator operator, Token place, Expression... operands) {
        return new Expression.Operation(operator, List.of(operands), tokens.position(place));
    }

    private Expression negatedBy(@Nullable Token not, Expression test) {
        return not == null ? test : operation(Operator.NOT, not, test);
    }

    @Override
    public Expression visitNegated(NegatedContext c) {
        return negatedBy(c.start, visit(c.expression()));
    }

    @Override
    public Expression visitLogical(LogicalContext last) {
        Deque<ExpressionContext> operands = new ArrayDeque<>();
        ExpressionContext left = last;
        while (left instanceof LogicalContext c && c.op.getType() == last.op.getType()) {
            operands.push(c.expression(1));
            left = c.expression(0);
        }
        operands.push(left);
        return new Expression.Operation(operator(last.op), all(operands), tokens.position(last));
    }

    @Override
    public Expression visitConcatenation(ConcatenationContext last) {
        Deque<ValueContext> operands = new ArrayDeque<>();
        ValueContext left = last;
        while (left instanceof ConcatenationContext c) {
            operands.push(c.value(1));
            left = c.value(0);
        }
        operands.push(left);
        return new Expression.Operation(Operator.CONCAT, all(operands), tokens.position(last));
    }

    @Override
    public Expression visitTested(TestedContext tested) {
        Expression value = visit(tested.expression());
        PredicateContext predicate = tested.predicate();
        Position position = tokens.position(predicate);
        if (predicate instanceof ComparedContext c) {
            return operation(operator(c.start), c.start, value, visit(c.value()));
        }
        if (predicate instanceof QuantifiedContext c) {
            boolean all = Tokens.keyword(c.quantifier).equals("ALL");
            return new Expression.Quantified(
                    value, operator(c.start), all, queries().query(c.query()), position);
        }
        if (predicate instanceof BetweenContext c) {
            return negatedBy(c.not, operation(Operator.BETWEEN, c.start, value, visit(c.value(0)), visit(c.value(1))));
        }
        if (predicate instanceof InContext c) {
            return negatedBy(
                    c.not,
                    c.query() != null
                            ? new Expression.Quantified(
                                    value, Operator.EQUAL, false, queries().query(c.query()), position)
                            : new Expression.Operation(
                                    Operator.IN, Lists.concat(List.of(value), list(c.expressions())), position));
        }
        return predicate instanceof MatchContext c
                ? negatedBy(c.not, like(value, c))
                : is(value, (IsContext) predicate);
    }

    private Expression like(Expression value, MatchContext c) {
        Operator like = operator(c.op);
        Expression escape = c.string() == null ? null : constant(c.string().start);
        if (like == Operator.RLIKE && (escape != null || c.quantifier != null)) {
            throw tokens.invalid(c, "ANY, ALL and ESCAPE go with LIKE and ILIKE only.");
        }
        if (c.quantifier != null) {
            boolean all = Tokens.keyword(c.quantifier).equals("ALL");
            List<Expression> patterns = c.query() == null
                    ? list(c.expressions())
                    : List.of(new Expression.Subquery(queries().query(c.query()), tokens.position(c.query())));
            return new Expression.LikeMany(like, all, value, patterns, escape, tokens.position(c));
        }
        Expression pattern = visit(c.value());
        return escape == null ? operation(like, c.op, value, pattern) : operation(like, c.op, value, pattern, escape);
    }

    private Expression is(Expression value, IsContext c) {
        if (c.what == null) {
            return negatedBy(
                    c.not == null ? c.start : null, operation(Operator.SAME, c.start, value, visit(c.value())));
        }
        Expression what = constant(c.what);
        return negatedBy(
                c.not,
                what instanceof Expression.Null
                        ? operation(Operator.IS_NULL, c.start, value)
                        : operation(Operator.SAME, c.start, value, what));
    }

    @Override
    public Expression visitShortCast(ShortCastContext c) {
        return new Expression.Cast(visit(c.value()), words.type(c.type()), false, tokens.position(c));
    }

    @Override
    public Expression visitCast(CastContext c) {
        boolean lenient = Tokens.keyword(c.how).equals("TRY_CAST");
        return new Expression.Cast(visit(c.expression()), words.type(c.type()), lenient, tokens.position(c));
    }

    @Override
    public Expression visitTypedText(TypedTextContext c) {
        SqlType type = words.type(Tokens.keyword(c.start), List.of(), c);
        return new Expression.Cast(constant(c.stop), type, false, tokens.position(c));
    }

    @Override
    public Expression visitPath(PathContext c) {
        Expression base = visit(c.value());
        List<Expression> operands = new ArrayList<>(
                base instanceof Expression.Operation path && path.operator() == Operator.PATH
                        ? path.operands()
                        : List.of(base));
        operands.add(c.first != null ? key(c.first) : visit(c.expression()));
        c.keys.forEach(key -> operands.add(key(key)));
        return new Expression.Operation(Operator.PATH, List.copyOf(operands), tokens.position(c));
    }

    /** Keys keep their case. */
    private Expression key(AnyWordContext c) {
        return new Expression.Text(
                c.QUOTED() == null ? c.getText() : LeafBuilder.unquote(c.getText()), tokens.position(c));
    }

    @Override
    public Expression visitSigned(SignedContext c) {
        Expression value = visit(c.value());
        if (operator(c.op) == Operator.ADD) {
            return operation(Operator.PLUS, c.op, value);
        }
        return value instanceof Expression.Numeral number && !number.digits().startsWith("-")
                ? new Expression.Numeral("-" + number.digits(), tokens.position(c))
                : operation(Operator.NEGATE, c.op, value);
    }

    @Override
    public Expression visitArithmetic(ArithmeticContext c) {
        return operation(operator(c.op), c.op, visit(c.value(0)), visit(c.value(1)));
    }

    @Override
    public Expression visitConstant(ConstantContext c) {
        return constant(c.start);
    }

    @Override
    public Expression visitBindParameter(BindParameterContext c) {
        return !c.placeholder().identifier().isEmpty()
                ? new Expression.Local(tokens.local(c.placeholder()))
                : new Expression.Placeholder(tokens.number(c.placeholder()), tokens.position(c));
    }

    Expression constant(Token token) {
        Position position = tokens.position(token);
        return switch (token.getType()) {
            case SnowflakeLexer.NUMBER -> new Expression.Numeral(token.getText(), position);
            case SnowflakeLexer.STRING, SnowflakeLexer.DOLLAR_STRING ->
                new Expression.Text(tokens.string(token), position);
            case SnowflakeLexer.HEX_STRING ->
                new Expression.Hex(Quoting.unquote(token.getText().substring(1)), position);
            case SnowflakeLexer.VARIABLE ->
                new Expression.Variable(Tokens.keyword(token).substring(1), position);
            default ->
                switch (Tokens.keyword(token)) {
                    case "NULL" -> new Expression.Null(position);
                    case "DEFAULT" -> new Expression.Default(position);
                    default -> new Expression.Truth(Tokens.keyword(token).equals("TRUE"), position);
                };
        };
    }

    @Override
    public Expression visitInterval(IntervalContext c) {
        return new Expression.Interval(calls.interval(c.STRING(), c.unit()), tokens.position(c));
    }

    @Override
    public Expression visitChoice(ChoiceContext c) {
        return new Expression.Case(optional(c.subject), all(c.branches), optional(c.otherwise), tokens.position(c));
    }

    @Override
    public Expression visitExtract(ExtractContext c) {
        Expression part =
                c.string() != null ? constant(c.string().start) : new Expression.Reference(words.word(c.identifier()));
        return Expression.Call.of("DATE_PART", List.of(part, visit(c.expression())), tokens.position(c));
    }

    @Override
    public Expression visitPosition(PositionContext c) {
        return Expression.Call.of("POSITION", all(c.value()), tokens.position(c));
    }

    @Override
    public Expression visitSubstring(SubstringContext c) {
        return Expression.Call.of("SUBSTRING", all(c.value()), tokens.position(c));
    }

    @Override
    public Expression visitExists(ExistsContext c) {
        return new Expression.Exists(queries().query(c.query()), tokens.position(c));
    }

    @Override
    public Expression visitSubquery(SubqueryContext c) {
        return new Expression.Subquery(queries().query(c.query()), tokens.position(c));
    }

    @Override
    public Expression visitParenthesized(ParenthesizedContext c) {
        List<Expression> values = list(c.expressions());
        return values.size() == 1 ? values.get(0) : new Expression.Row(values, tokens.position(c));
    }

    @Override
    public Expression visitArray(ArrayContext c) {
        return Expression.Call.of("ARRAY_CONSTRUCT", list(c.expressions()), tokens.position(c));
    }

    @Override
    public Expression visitObject(ObjectContext c) {
        List<Expression> arguments = new ArrayList<>();
        if (c.star() != null) {
            arguments.add(queries().star(c.star()));
        }
        Iterator<ExpressionContext> values = c.expression().iterator();
        for (StringContext key : c.string()) {
            arguments.add(constant(key.start));
            arguments.add(visit(values.next()));
        }
        return Expression.Call.of("OBJECT_CONSTRUCT", arguments, tokens.position(c));
    }

    @Override
    public Expression visitPositional(PositionalContext c) {
        return new Expression.Positional(
                c.name() == null ? List.of() : words.name(c.name()).parts(), tokens.place(c.stop), tokens.position(c));
    }

    @Override
    public Expression visitReference(ReferenceContext c) {
        return new Expression.Reference(words.name(c.name()));
    }

    @Override
    public Expression visitInvocation(InvocationContext c) {
        return calls.invocation(c);
    }
}
