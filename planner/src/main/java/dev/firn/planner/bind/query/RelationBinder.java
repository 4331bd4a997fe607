package dev.firn.planner.bind.query;

import com.google.common.collect.Maps;
import dev.firn.planner.bind.name.Names;
import dev.firn.planner.bind.name.Namespace;
import dev.firn.planner.bind.name.Scope;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Operators;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.syntax.Relation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Binds the items of FROM, and the joins between them. */
public final class RelationBinder {
    private final Environment environment;
    private final List<Query.Item> items;

    public RelationBinder(Environment environment) {
        this(environment, List.of());
    }

    /** For the FROM of a SELECT, whose ON conditions may use the aliases of its items. */
    public RelationBinder(Environment environment, List<Query.Item> items) {
        this.environment = environment;
        this.items = items;
    }

    public BoundRelation bind(Relation relation) {
        return BindErrors.at(relation.position(), () -> {
            BoundRelation bound = dispatch(relation);
            environment.limits().check(bound.plan());
            return bound;
        });
    }

    private BoundRelation dispatch(Relation relation) {
        if (relation instanceof Relation.Table table) {
            return new TableBinder(environment).read(table);
        }
        if (relation instanceof Relation.Changes clause) {
            Source.Changes source = new ChangesBinder(environment).changes(clause);
            List<String> path = environment
                    .catalog()
                    .path(environment
                            .names()
                            .requireAny(ObjectKind.TABLE, clause.table().name()));
            return BoundRelation.of(path, ChangesBinder.scan(source, source.changed()));
        }
        if (relation instanceof Relation.Derived derived) {
            return BoundRelation.of(List.of(), QueryBinder.bind(derived.query(), environment));
        }
        if (relation instanceof Relation.Invocation invocation) {
            return new TableFunctionBinder(environment).bind(invocation.call());
        }
        if (relation instanceof Relation.Staged staged) {
            return staged(environment.context().stagedFiles(staged));
        }
        if (relation instanceof Relation.Aliased aliased) {
            return aliased(bind(aliased.input()), aliased);
        }
        if (relation instanceof Relation.Join join) {
            return joins(join);
        }
        Reshaping reshaping = new Reshaping(environment);
        if (relation instanceof Relation.Pivot pivot) {
            return new PivotBinder(environment, pivot, below(pivot.input())).bind();
        }
        if (relation instanceof Relation.Unpivot unpivot) {
            return reshaping.unpivot(unpivot, below(unpivot.input()));
        }
        Relation.Sample sample = (Relation.Sample) relation;
        return reshaping.sample(sample, below(sample.input()));
    }

    private BoundRelation below(Relation input) {
        return environment.limits().nested(() -> bind(input));
    }

    public static BoundRelation staged(Plan files) {
        List<Scope.Entry> entries = Lists.map(
                Scope.of(List.of(), files.columns()).entries(),
                entry -> entry.name().startsWith("METADATA$") ? entry.reached(Scope.Reach.BY_NAME) : entry);
        return new BoundRelation(files, new Scope(entries, null, true));
    }

    public static BoundRelation aliased(BoundRelation input, Relation relation) {
        return relation instanceof Relation.Aliased aliased
                ? new BoundRelation(input.plan(), input.scope().aliased(aliased.alias(), aliased.columns()))
                : input;
    }

    private BoundRelation joins(Relation.Join last) {
        Deque<Relation.Join> joins = new ArrayDeque<>();
        Relation first = last;
        while (first instanceof Relation.Join join) {
            joins.push(join);
            first = join.left();
        }
        BoundRelation all = below(first);
        for (Relation.Join join : joins) {
            all = join(all, join);
        }
        return all;
    }

    /** Joins the right side of the join to rows that are already bound. */
    public BoundRelation join(BoundRelation left, Relation.Join join) {
        Relation bare = join.right() instanceof Relation.Aliased aliased ? aliased.input() : join.right();
        if (join.kind() == Relation.JoinKind.INNER
                && bare instanceof Relation.Invocation invocation
                && TableFunctionBinder.expands(invocation.call())) {
            BoundRelation expanded = aliased(
                    BindErrors.at(
                            bare.position(),
                            () -> new TableFunctionBinder(environment).expand(invocation.call(), left)),
                    join.right());
            Match match = match(left.scope(), expanded.scope(), join);
            return new BoundRelation(
                    environment.limits().check(Plans.filter(expanded.plan(), match.condition)), match.scope);
        }
        boolean lateral =
                bare instanceof Relation.Invocation || (bare instanceof Relation.Derived derived && derived.lateral());
        boolean keepsRight = join.kind() == Relation.JoinKind.RIGHT || join.kind() == Relation.JoinKind.FULL;
        Environment inner = lateral && !keepsRight && join.nearest() == null
                ? environment.within(new Namespace(left.scope(), Map.of(), environment.outer()))
                : environment;
        BoundRelation right = new RelationBinder(inner).below(join.right());
        Match match = match(left.scope(), right.scope(), join);
        if (join.nearest() != null) {
            Expr nearest = ExpressionBinder.over(match.scope, environment).condition(join.nearest());
            Plan rows = BindErrors.at(
                    join.position(),
                    () -> new AsOfJoin(environment, left.plan(), right.plan()).plan(nearest, match.condition));
            return new BoundRelation(environment.limits().check(rows), match.scope);
        }
        Plan plan = switch (join.kind()) {
            case INNER -> new Plan.Join(Plan.Join.Kind.INNER, left.plan(), right.plan(), match.condition);
            case LEFT -> new Plan.Join(Plan.Join.Kind.LEFT, left.plan(), right.plan(), match.condition);
            case RIGHT -> new Plan.Join(Plan.Join.Kind.LEFT, right.plan(), left.plan(), match.condition);
            case FULL -> new Plan.Join(Plan.Join.Kind.FULL, left.plan(), right.plan(), match.condition);
        };
        return new BoundRelation(environment.limits().check(plan), match.scope);
    }

    private record Match(Expr condition, Scope scope) {}

    private Match match(Scope left, Scope right, Relation.Join join) {
        checkAliases(left, right, join.right().position());
        if (join.on() != null || (!join.natural() && join.using().isEmpty())) {
            Scope both = left.plus(right);
            return new Match(join.on() == null ? Expr.TRUE : withAliases(both).condition(join.on()), both);
        }
        List<Expr> equalities = new ArrayList<>();
        List<Scope.Entry> merged = new ArrayList<>();
        Set<Scope.Entry> sides = new HashSet<>();
        for (Name name : join.natural() ? commonNames(left, right, join.position()) : join.using()) {
            Scope.Entry first = side(left, name, "left");
            Scope.Entry second = side(right, name, "right");
            if (!sides.add(first) || !sides.add(second)) {
                throw BindErrors.invalid("USING names " + name + " twice.", name.position());
            }
            equalities.add(BindErrors.at(
                    name.position(),
                    () -> Operators.compare(environment.settings(), Logic.EQUAL, first.value(), second.value())));
            Expr value = switch (join.kind()) {
                case INNER, LEFT -> first.value();
                case RIGHT -> second.value();
                case FULL -> environment.call("COALESCE", first.value(), second.value());
            };
            merged.add(new Scope.Entry(List.of(), name.last(), value, Scope.Reach.ANY));
        }
        left.plus(right)
                .entries()
                .forEach(entry -> merged.add(sides.contains(entry) ? entry.reached(Scope.Reach.QUALIFIED) : entry));
        return new Match(Logic.all(equalities), new Scope(List.copyOf(merged)));
    }

    /** An alias is bound only if a condition names it, since its item may read tables that are not joined yet. */
    private ExpressionBinder withAliases(Scope scope) {
        ExpressionBinder plain = ExpressionBinder.over(scope, environment);
        Map<String, Query.Item> aliased = new HashMap<>();
        for (Query.Item item : items) {
            if (item.alias() != null) {
                aliased.putIfAbsent(item.alias().last(), item);
            }
        }
        Map<String, Expr> aliases = Maps.transformValues(aliased, item -> plain.bind(item.value()));
        return new ExpressionBinder(environment, new Namespace(scope, aliases, environment.outer()), null, Map.of());
    }

    private static void checkAliases(Scope left, Scope right, Position position) {
        Set<List<String>> taken =
                left.entries().stream().map(Scope.Entry::table).collect(Collectors.toSet());
        for (Scope.Entry entry : right.entries()) {
            if (!entry.table().isEmpty() && taken.contains(entry.table())) {
                throw new SqlException(
                        ErrorCode.DUPLICATE_NAME,
                        "Duplicate alias '" + Name.spell(entry.table()) + "'. Give each table its own.",
                        position);
            }
        }
    }

    private static List<Name> commonNames(Scope left, Scope right, Position position) {
        List<String> theirs = Lists.map(right.columns(List.of()), Scope.Entry::name);
        return left.columns(List.of()).stream()
                .map(Scope.Entry::name)
                .filter(theirs::contains)
                .map(name -> Name.of(name, position))
                .toList();
    }

    private static Scope.Entry side(Scope scope, Name name, String side) {
        return scope.find(name)
                .orElseThrow(() -> new SqlException(
                        ErrorCode.INVALID_IDENTIFIER,
                        "Invalid identifier '" + name + "': the " + side + " side of the join has no such column."
                                + Names.suggestion(name.last(), Lists.map(scope.entries(), Scope.Entry::name)),
                        name.position()));
    }
}
