package dev.firn.planner.bind.query;

import dev.firn.planner.bind.name.Scope;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.library.Functions;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.syntax.Relation;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Binds UNPIVOT and SAMPLE. */
record Reshaping(Environment environment) {
    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    /** Pairs each row with each listed column's name, and picks that column's value. */
    BoundRelation unpivot(Relation.Unpivot unpivot, BoundRelation input) {
        ExpressionBinder expressions = ExpressionBinder.over(input.scope(), environment);
        Column place = Column.fresh("place", SqlType.COUNT);
        Column label = Column.fresh(unpivot.label().last(), SqlType.TEXT);
        List<List<Expr>> labels = new ArrayList<>();
        List<Expr> values = new ArrayList<>();
        for (Query.Item item : unpivot.columns()) {
            if (!(item.value() instanceof Expression.Reference column)) {
                throw BindErrors.invalid(
                        "UNPIVOT takes the names of columns.", item.value().position());
            }
            String name =
                    Objects.requireNonNullElse(item.alias(), column.name()).last();
            labels.add(List.of(Expr.Literal.count(labels.size()), Expr.Literal.text(name)));
            values.add(expressions.bind(column));
        }
        Assignment value = Assignment.fresh(
                unpivot.value().last(),
                Operators.caseOf(environment.settings(), place, Lists.map(labels, row -> row.get(0)), values, null));
        List<Assignment> outputs = new ArrayList<>();
        input.scope().columns(List.of()).stream()
                .filter(entry -> !values.contains(entry.value()))
                .forEach(entry -> outputs.add(Assignment.fresh(entry.name(), entry.value())));
        outputs.addAll(List.of(Assignment.keep(label), value));
        Plan pairs = new Plan.Join(
                Plan.Join.Kind.INNER, input.plan(), new Plan.Values(List.of(place, label), labels), Expr.TRUE);
        Expr kept = unpivot.includeNulls() ? Expr.TRUE : Logic.notNull(value.column());
        return BoundRelation.of(List.of(), Plans.filter(new Plan.Project(pairs, outputs), kept));
    }

    BoundRelation sample(Relation.Sample sample, BoundRelation input) {
        Expr random = draw(sample, input);
        if (sample.rows()) {
            long rows =
                    sample.amount().min(BigDecimal.valueOf(Integer.MAX_VALUE)).longValue();
            Assignment draw = Assignment.fresh("draw", random);
            Plan drawn = Plans.extend(input.plan(), List.of(draw));
            return new BoundRelation(
                    new Plan.Sort(drawn, List.of(SortKey.ascending(draw.column())), 0, rows), input.scope());
        }
        if (sample.amount().compareTo(HUNDRED) > 0) {
            throw BindErrors.invalid(
                    "SAMPLE takes a percentage from 0 to 100, or a number with ROWS.", sample.position());
        }
        // RANDOM is uniform over the 64-bit integers.
        BigDecimal cut = sample.amount()
                .divide(HUNDRED)
                .subtract(new BigDecimal("0.5"))
                .multiply(new BigDecimal(BigInteger.ONE.shiftLeft(Long.SIZE)))
                .setScale(0, RoundingMode.FLOOR);
        Expr kept = Operators.compare(environment.settings(), Logic.LESS, random, Literals.number(cut.toPlainString()));
        return new BoundRelation(new Plan.Filter(input.plan(), kept), input.scope());
    }

    /** A 64-bit number for each row. With a seed it depends on the row's values alone, so the sample repeats. */
    private Expr draw(Relation.Sample sample, BoundRelation input) {
        if (sample.seed() == null) {
            environment.calls().putIfAbsent("RANDOM", sample.position());
            return environment.call("RANDOM");
        }
        Expr ordinal = input.scope().rowOrdinal();
        List<Expr> values =
                ordinal != null ? List.of(ordinal) : Lists.map(input.scope().columns(List.of()), Scope.Entry::value);
        return Functions.call(environment.callContext(), "HASH", Lists.plus(values, Literals.number(sample.seed())));
    }
}
