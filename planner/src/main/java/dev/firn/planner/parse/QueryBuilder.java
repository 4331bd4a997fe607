package dev.firn.planner.parse;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.grammar.SnowflakeParser.AliasContext;
import dev.firn.planner.grammar.SnowflakeParser.CellContext;
import dev.firn.planner.grammar.SnowflakeParser.DirectionContext;
import dev.firn.planner.grammar.SnowflakeParser.ExpressionContext;
import dev.firn.planner.grammar.SnowflakeParser.GroupingContext;
import dev.firn.planner.grammar.SnowflakeParser.ItemContext;
import dev.firn.planner.grammar.SnowflakeParser.LimitsContext;
import dev.firn.planner.grammar.SnowflakeParser.NestedTermContext;
import dev.firn.planner.grammar.SnowflakeParser.OrderByContext;
import dev.firn.planner.grammar.SnowflakeParser.QueryContext;
import dev.firn.planner.grammar.SnowflakeParser.QueryStatementContext;
import dev.firn.planner.grammar.SnowflakeParser.RelationsContext;
import dev.firn.planner.grammar.SnowflakeParser.SelectContext;
import dev.firn.planner.grammar.SnowflakeParser.SelectTermContext;
import dev.firn.planner.grammar.SnowflakeParser.SetTermContext;
import dev.firn.planner.grammar.SnowflakeParser.StarContext;
import dev.firn.planner.grammar.SnowflakeParser.TermContext;
import dev.firn.planner.grammar.SnowflakeParser.ValuesContext;
import dev.firn.planner.grammar.SnowflakeParser.ValuesTermContext;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Excerpt;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.syntax.Relation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Builds queries. */
final class QueryBuilder extends TreeBuilder<Void> {
    private static final int MAX_GROUPING_SETS = 128;

    QueryBuilder(Tokens tokens) {
        super(tokens);
    }

    Query query(QueryContext c) {
        Query body = ordered(c);
        List<Query.CommonTable> tables = Lists.map(
                c.commonTable(),
                table -> new Query.CommonTable(
                        words.word(table.identifier()),
                        words.columns(table.columnList()),
                        tokens.nested(table, () -> query(table.query()))));
        return tables.isEmpty() ? body : new Query.With(tables, body, tokens.position(c));
    }

    private Query ordered(QueryContext c) {
        List<Query.Ordering> order = order(c.orderBy());
        LimitsContext limits = c.limits();
        if (c.term() instanceof SelectTermContext term && limits == null) {
            return select(term.select(), order);
        }
        Query input = term(c.term());
        if (limits == null) {
            return order.isEmpty() ? input : new Query.Ordered(input, order, null, null, input.position());
        }
        if (c.term() instanceof SelectTermContext term && term.select().top != null) {
            throw tokens.invalid(limits, "A SELECT takes TOP or LIMIT, not both.");
        }
        Expression limit = expressions().optional(limits.fetch() == null ? limits.count : limits.fetch().count);
        return new Query.Ordered(input, order, limit, expressions().optional(limits.skip), input.position());
    }

    List<Query.Ordering> order(@Nullable OrderByContext c) {
        if (c == null) {
            return List.of();
        }
        if (c.all != null) {
            return List.of(ordering(Query.Item.star(tokens.position(c)).value(), c.direction()));
        }
        return Lists.map(c.ordering(), key -> ordering(expressions().visit(key.expression()), key.direction()));
    }

    /** NULL sorts highest. */
    private static Query.Ordering ordering(Expression value, DirectionContext c) {
        boolean descending = c.descending != null;
        return new Query.Ordering(
                value,
                descending,
                c.nulls == null ? descending : Tokens.keyword(c.nulls).equals("FIRST"));
    }

    private Query term(TermContext term) {
        return tokens.nested(term, () -> {
            if (term instanceof SelectTermContext c) {
                return select(c.select(), List.of());
            }
            if (term instanceof ValuesTermContext c) {
                return values(c.values());
            }
            return term instanceof NestedTermContext c ? query(c.query()) : setOperation((SetTermContext) term);
        });
    }

    private Query setOperation(SetTermContext last) {
        Query.SetOperator operator = operator(last);
        boolean byName = last.byName != null;
        Deque<TermContext> inputs = new ArrayDeque<>();
        TermContext left = last;
        while (left instanceof SetTermContext c && operator(c) == operator && byName == (c.byName != null)) {
            inputs.push(c.term(1));
            left = c.term(0);
        }
        inputs.push(left);
        return new Query.SetOperation(operator, byName, Lists.map(inputs, this::term), tokens.position(last.op));
    }

    private Query.SetOperator operator(SetTermContext c) {
        String word = Tokens.keyword(c.op);
        if (word.equals("UNION")) {
            return c.all == null ? Query.SetOperator.UNION : Query.SetOperator.UNION_ALL;
        }
        if (c.all != null || c.byName != null) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    word + (c.all != null ? " ALL" : " BY NAME") + " is not supported; only UNION takes it.",
                    tokens.position(c.op));
        }
        return word.equals("INTERSECT") ? Query.SetOperator.INTERSECT : Query.SetOperator.EXCEPT;
    }

    Query values(ValuesContext c) {
        return new Query.Values(Lists.map(c.row(), row -> Lists.map(row.cell(), this::cell)), tokens.position(c));
    }

    private Expression cell(CellContext c) {
        return c.literal != null
                ? expressions().constant(c.literal)
                : expressions().visit(c.expression());
    }

    Query select(SelectContext c, List<Query.Ordering> order) {
        if (c.into() != null && !leadsItsStatement(c)) {
            throw tokens.invalid(c.into(), "INTO belongs in the first SELECT of a statement that is a query.");
        }
        Position position = tokens.position(c);
        Query select = new Query.Select(
                c.distinct != null,
                Lists.map(c.item(), this::item),
                from(c.relations()),
                expressions().optional(c.where),
                c.groupAll != null ? new Query.GroupByAll() : c.grouping().isEmpty() ? null : grouping(c.grouping()),
                expressions().optional(c.having),
                expressions().optional(c.qualify),
                position);
        Expression top = c.top == null ? null : expressions().constant(c.top);
        return top == null && order.isEmpty() ? select : new Query.Ordered(select, order, top, null, position);
    }

    private static boolean leadsItsStatement(SelectContext select) {
        ParserRuleContext rule = select;
        while (rule.getParent() instanceof TermContext term && term.start.equals(select.start)) {
            rule = term;
        }
        return rule.getParent() instanceof QueryContext query
                && query.getParent() instanceof QueryStatementContext statement
                && statement.into() == null;
    }

    @Nullable
    Relation from(@Nullable RelationsContext c) {
        return c == null ? null : new RelationBuilder(tokens).relations(c);
    }

    Query.Item item(ItemContext c) {
        return c.star() != null ? new Query.Item(star(c.star()), null, "*") : item(c.expression(), c.alias());
    }

    private Query.Item item(ExpressionContext value, @Nullable AliasContext alias) {
        return new Query.Item(expressions().visit(value), words.optional(alias), tokens.text(value));
    }

    Expression.Star star(StarContext c) {
        return new Expression.Star(
                c.name() == null ? List.of() : words.name(c.name()).parts(),
                words.optionalString(c.string()),
                c.identifier() != null ? List.of(words.word(c.identifier())) : words.columns(c.columnList()),
                Lists.map(c.replaced, item -> item(item.expression(), item.alias())),
                Lists.map(c.renamed, item -> item(item.expression(), item.alias())),
                tokens.position(c));
    }

    /** Each element of GROUP BY is a choice of sets, and the whole is their product. */
    private Query.Grouping grouping(List<GroupingContext> elements) {
        List<List<Expression>> sets = List.of(List.of());
        for (GroupingContext element : elements) {
            sets = product(sets, sets(element), element);
        }
        return new Query.GroupingSets(sets);
    }

    private List<List<Expression>> sets(GroupingContext c) {
        if (c.how == null) {
            return List.of(
                    c.expression() == null ? List.of() : members(expressions().visit(c.expression())));
        }
        List<List<Expression>> terms = Lists.map(expressions().list(c.expressions()), QueryBuilder::members);
        List<List<Expression>> sets = new ArrayList<>();
        switch (Tokens.keyword(c.how)) {
            case "SETS" -> c.grouping().forEach(inner -> sets.addAll(sets(inner)));
            case "ROLLUP" -> {
                checkSets(terms.size() + 1, c);
                for (int kept = terms.size(); kept >= 0; kept--) {
                    sets.add(terms.subList(0, kept).stream()
                            .flatMap(List::stream)
                            .toList());
                }
            }
            default -> {
                List<List<Expression>> cube = List.of(List.of());
                for (List<Expression> term : terms) {
                    cube = product(cube, List.of(term, List.of()), c);
                }
                return cube;
            }
        }
        return sets;
    }

    private static List<Expression> members(Expression term) {
        return term instanceof Expression.Row row ? row.values() : List.of(term);
    }

    private List<List<Expression>> product(
            List<List<Expression>> left, List<List<Expression>> right, GroupingContext c) {
        checkSets((long) left.size() * right.size(), c);
        return Lists.flatMap(left, first -> Lists.map(right, second -> Lists.concat(first, second)));
    }

    private void checkSets(long count, GroupingContext c) {
        if (count > MAX_GROUPING_SETS) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "GROUP BY makes more than " + MAX_GROUPING_SETS + " grouping sets. List those that you need.",
                    tokens.position(c));
        }
    }

    /** An expression that the catalog keeps as text. */
    Excerpt<Expression> excerpt(ParserRuleContext expression) {
        return new Excerpt<>(expressions().visit(expression), tokens.storedText(expression));
    }
}
