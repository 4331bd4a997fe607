package dev.firn.planner.parse;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.grammar.SnowflakeParser.BracketedContext;
import dev.firn.planner.grammar.SnowflakeParser.CallOriginContext;
import dev.firn.planner.grammar.SnowflakeParser.ChainedOriginContext;
import dev.firn.planner.grammar.SnowflakeParser.ChangesOriginContext;
import dev.firn.planner.grammar.SnowflakeParser.DerivedOriginContext;
import dev.firn.planner.grammar.SnowflakeParser.JoinContext;
import dev.firn.planner.grammar.SnowflakeParser.LiteralOriginContext;
import dev.firn.planner.grammar.SnowflakeParser.NameContext;
import dev.firn.planner.grammar.SnowflakeParser.NestedOriginContext;
import dev.firn.planner.grammar.SnowflakeParser.PivotContext;
import dev.firn.planner.grammar.SnowflakeParser.QueryContext;
import dev.firn.planner.grammar.SnowflakeParser.RelationContext;
import dev.firn.planner.grammar.SnowflakeParser.RelationsContext;
import dev.firn.planner.grammar.SnowflakeParser.ReshapingContext;
import dev.firn.planner.grammar.SnowflakeParser.SampleContext;
import dev.firn.planner.grammar.SnowflakeParser.SourceContext;
import dev.firn.planner.grammar.SnowflakeParser.StagedOriginContext;
import dev.firn.planner.grammar.SnowflakeParser.TableAliasContext;
import dev.firn.planner.grammar.SnowflakeParser.TableOriginContext;
import dev.firn.planner.grammar.SnowflakeParser.TravelContext;
import dev.firn.planner.grammar.SnowflakeParser.UnpivotContext;
import dev.firn.planner.grammar.SnowflakeParser.UntilContext;
import dev.firn.planner.grammar.SnowflakeParser.ValuesOriginContext;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Relation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the items of FROM. */
final class RelationBuilder extends TreeBuilder<Relation> {
    private static final int MAX_ITEMS = 128;

    private int items;

    RelationBuilder(Tokens tokens) {
        super(tokens);
    }

    /**
     * A comma binds more loosely than JOIN. Where that cannot change the rows, it is read from left to right instead, so
     * that an ON can name what stands before the comma.
     */
    Relation relations(RelationsContext c) {
        Relation all = relation(c.relation(0));
        for (RelationContext next : c.relation().subList(1, c.relation().size())) {
            Relation first = source(next.source());
            all = isLateral(first) || next.join().stream().allMatch(RelationBuilder::associates)
                    ? joined(product(all, first), next.join())
                    : product(all, joined(first, next.join()));
        }
        return all;
    }

    private static boolean isLateral(Relation relation) {
        Relation bare = relation instanceof Relation.Aliased aliased ? aliased.input() : relation;
        return bare instanceof Relation.Invocation || (bare instanceof Relation.Derived derived && derived.lateral());
    }

    private static boolean associates(JoinContext join) {
        return join.natural == null
                && join.nearest == null
                && join.columnList() == null
                && (join.side == null || Tokens.keyword(join.side).equals("LEFT"));
    }

    private static Relation product(Relation left, Relation right) {
        return new Relation.Join(Relation.JoinKind.INNER, left, right, false, List.of(), null, null, right.position());
    }

    private Relation relation(RelationContext c) {
        return joined(source(c.source()), c.join());
    }

    private Relation joined(Relation first, List<JoinContext> joins) {
        Relation all = first;
        for (JoinContext c : joins) {
            if (c.natural != null && (c.on != null || c.columnList() != null)) {
                throw tokens.invalid(c, "A NATURAL JOIN takes neither ON nor USING.");
            }
            all = new Relation.Join(
                    kind(c),
                    all,
                    source(c.source()),
                    c.natural != null,
                    words.columns(c.columnList()),
                    expressions().optional(c.on),
                    expressions().optional(c.nearest),
                    tokens.position(c));
        }
        return all;
    }

    private static Relation.JoinKind kind(JoinContext c) {
        if (c.nearest != null) {
            return Relation.JoinKind.LEFT;
        }
        return c.side == null ? Relation.JoinKind.INNER : Relation.JoinKind.valueOf(Tokens.keyword(c.side));
    }

    Relation source(SourceContext c) {
        items += 1 + c.reshaping().size();
        if (items > MAX_ITEMS) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "One FROM can join at most " + MAX_ITEMS + " tables. Join some in a dynamic table of their own.",
                    tokens.position(c));
        }
        Relation relation = aliased(visit(c.origin()), c.tableAlias());
        for (ReshapingContext reshaping : c.reshaping()) {
            relation = reshaped(relation, reshaping);
        }
        return relation;
    }

    private Relation aliased(Relation relation, @Nullable TableAliasContext c) {
        return c == null
                ? relation
                : new Relation.Aliased(relation, words.word(c.alias()), words.columns(c.columnList()));
    }

    private Relation reshaped(Relation input, ReshapingContext reshaping) {
        Position position = tokens.position(reshaping);
        if (reshaping instanceof PivotContext c) {
            Relation pivot = new Relation.Pivot(
                    input,
                    calls().call(c.call()),
                    words.optional(c.alias()),
                    words.name(c.name()),
                    pivotValues(c),
                    expressions().optional(c.expression()),
                    position);
            return aliased(pivot, c.tableAlias());
        }
        if (reshaping instanceof UnpivotContext c) {
            Relation unpivot = new Relation.Unpivot(
                    input,
                    c.include != null,
                    words.word(c.identifier(0)),
                    words.word(c.identifier(1)),
                    Lists.map(c.item(), queries()::item),
                    position);
            return aliased(unpivot, c.tableAlias());
        }
        SampleContext c = (SampleContext) reshaping;
        return new Relation.Sample(
                input, words.number(c.amount), c.rows != null, c.seed == null ? null : words.whole(c.seed), position);
    }

    private Relation.PivotValues pivotValues(PivotContext c) {
        if (c.query() != null) {
            return new Relation.QueriedValues(tokens.nested(c, () -> queries().query(c.query())));
        }
        return c.item().isEmpty()
                ? new Relation.AnyValues(queries().order(c.orderBy()))
                : new Relation.ListedValues(Lists.map(c.item(), queries()::item));
    }

    private CallBuilder calls() {
        return new CallBuilder(tokens);
    }

    @Override
    public Relation visitDerivedOrigin(DerivedOriginContext c) {
        return derived(c.query(), c.lateral != null);
    }

    private Relation derived(QueryContext c, boolean lateral) {
        return new Relation.Derived(tokens.nested(c, () -> queries().query(c)), lateral, tokens.position(c));
    }

    @Override
    public Relation visitNestedOrigin(NestedOriginContext c) {
        BracketedContext inner = c.bracketed();
        while (inner.bracketed() != null) {
            inner = inner.bracketed();
        }
        if (inner.query() != null) {
            return aliased(derived(inner.query(), false), inner.tableAlias());
        }
        return inner.name() == null
                ? joined(source(inner.source()), inner.join())
                : aliased(new Relation.Table(words.name(inner.name()), null), inner.tableAlias());
    }

    @Override
    public Relation visitValuesOrigin(ValuesOriginContext c) {
        return new Relation.Derived(queries().values(c.values()), false, tokens.position(c));
    }

    @Override
    public Relation visitLiteralOrigin(LiteralOriginContext c) {
        return new Relation.Table(LeafBuilder.nameIn(tokens.string(c.text, c.placeholder()), tokens.position(c)), null);
    }

    @Override
    public Relation visitTableOrigin(TableOriginContext c) {
        return table(c.name(), c.travel());
    }

    @Override
    public Relation visitChangesOrigin(ChangesOriginContext c) {
        String what = tokens.keywords(c.what);
        if (!what.equals("DEFAULT") && !what.equals("APPEND_ONLY")) {
            throw tokens.invalid(c.what, "INFORMATION must be DEFAULT or APPEND_ONLY, not " + what + ".");
        }
        if (c.travel() == null) {
            throw tokens.invalid(c, "CHANGES needs AT or BEFORE after it, to say where the changes start.");
        }
        UntilContext end = c.until();
        return new Relation.Changes(
                table(c.name(), c.travel()),
                what.equals("APPEND_ONLY"),
                end == null
                        ? null
                        : new Relation.TimeTravel(
                                false, words.word(end.anyWord()), expressions().visit(end.expression())));
    }

    Relation.Table table(NameContext name, @Nullable TravelContext travel) {
        return new Relation.Table(
                words.name(name),
                travel == null
                        ? null
                        : new Relation.TimeTravel(
                                Tokens.keyword(travel.when).equals("BEFORE"),
                                words.word(travel.anyWord()),
                                expressions().visit(travel.expression())));
    }

    @Override
    public Relation visitCallOrigin(CallOriginContext c) {
        return new Relation.Invocation(calls().call(c.call()));
    }

    @Override
    public Relation visitStagedOrigin(StagedOriginContext c) {
        return new Relation.Staged(
                words.location(c.location()), options().options(c.optionList()), tokens.highestPositional());
    }

    /** After {@code ->>}, {@code $n} is the result of the nth statement back. */
    @Override
    public Relation visitChainedOrigin(ChainedOriginContext c) {
        Position position = tokens.position(c);
        Expression back = new Expression.Numeral("-" + tokens.place(c.start), position);
        Expression id = Expression.Call.of("LAST_QUERY_ID", List.of(back), position);
        return new Relation.Invocation(Expression.Call.of("RESULT_SCAN", List.of(id), position));
    }
}
