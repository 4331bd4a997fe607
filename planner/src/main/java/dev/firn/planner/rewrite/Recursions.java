package dev.firn.planner.rewrite;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lineage;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** What the step of a recursion reads of the round before it. */
public final class Recursions {
    private Recursions() {}

    /** Whether the plan, or a subquery of it, reads the previous round of a recursion. */
    public static boolean readsRound(Plan plan, long recursion) {
        return !readings(plan, recursion).isEmpty();
    }

    /** The columns whose values decide how many rows a row leads to, in the next round or any later one. */
    public static List<Column> steering(Plan.Recursive loop) {
        return at(loop.columns(), needed(loop, List.of()));
    }

    /** The columns that the step equates with those of its other inputs. */
    public static List<Column> joinKeys(Plan.Recursive loop) {
        List<Column> equated = Exprs.columns(Lists.flatMap(
                Lists.ofType(Plans.operators(loop.step()), Plan.Join.class),
                join -> Lists.filter(
                        Logic.conjuncts(join.condition()),
                        term -> Predicates.isJoinKey(term)
                                || Logic.SAME.match(term).isPresent())));
        List<Integer> fields = Lists.flatMap(
                readings(loop.step(), loop.id()),
                scan -> Lists.filter(
                        scan.fields(),
                        field -> !Collections.disjoint(
                                Lineage.derivedFrom(loop.step(), List.of(scan.column(field))), equated)));
        return at(loop.columns(), Lists.distinct(fields));
    }

    /**
     * The step with more columns, which each of its rows takes from the row that led to it. They are the previous round's
     * fields after the recursion's own. The step must be normalized, and treat each row of that round by itself.
     */
    public static Plan carrying(Plan.Recursive loop, List<Column> carried) {
        return carry(loop.step(), loop, carried);
    }

    private static Plan carry(Plan plan, Plan.Recursive loop, List<Column> carried) {
        UnaryOperator<Plan> below = input -> carry(input, loop, carried);
        if (plan instanceof Plan.Scan scan) {
            List<Integer> fields =
                    Lists.generate(carried.size(), i -> loop.columns().size() + 1 + i);
            return new Plan.Scan(
                    scan.source(), Lists.concat(scan.columns(), carried), Lists.concat(scan.fields(), fields));
        }
        if (plan instanceof Plan.Project project) {
            return new Plan.Project(
                    below.apply(project.input()),
                    Lists.concat(project.assignments(), Lists.map(carried, Assignment::keep)));
        }
        if (plan instanceof Plan.UnionAll union) {
            return new Plan.UnionAll(
                    Lists.map(
                            union.inputs(),
                            input -> Plans.select(below.apply(input), Lists.concat(input.columns(), carried))),
                    Lists.concat(union.columns(), carried));
        }
        if (plan instanceof Plan.Join join) {
            // Where both sides read the round, the right one is a subquery that has taken its outer values from it.
            return readsRound(join.left(), loop.id())
                    ? new Plan.Join(join.kind(), below.apply(join.left()), join.right(), join.condition())
                    : new Plan.Join(join.kind(), join.left(), below.apply(join.right()), join.condition());
        }
        return Plans.mapInputs(plan, below);
    }

    /** The recursion with only the wanted columns, and those that the step needs. */
    static Plan prune(Plan.Recursive loop, Set<Column> wanted) {
        List<Column> columns = loop.columns();
        List<Integer> kept =
                needed(loop, Lists.filter(Lists.oneTo(columns.size()), i -> wanted.contains(columns.get(i - 1))));
        Plan step = Plans.rewrite(
                only(loop.step(), kept),
                operator -> operator instanceof Plan.Scan scan && isRound(scan, loop.id())
                        ? new Plan.Scan(
                                scan.source(), scan.columns(), Lists.map(scan.fields(), i -> kept.indexOf(i) + 1))
                        : operator);
        return new Plan.Recursive(loop.id(), only(loop.anchor(), kept), step, at(columns, kept));
    }

    /** The fields, and all that the step reads in order to give them. */
    private static List<Integer> needed(Plan.Recursive loop, List<Integer> fields) {
        Set<Integer> all = new TreeSet<>(fields);
        readings(only(loop.step(), fields), loop.id()).forEach(scan -> all.addAll(scan.fields()));
        return all.size() == fields.size() ? fields : needed(loop, List.copyOf(all));
    }

    private static Plan only(Plan plan, List<Integer> fields) {
        return ColumnPruning.keep(plan, at(plan.columns(), fields));
    }

    private static List<Column> at(List<Column> columns, List<Integer> fields) {
        return Lists.map(fields, field -> columns.get(field - 1));
    }

    private static List<Plan.Scan> readings(Plan plan, long recursion) {
        return Lists.filter(Plans.scans(plan), scan -> isRound(scan, recursion));
    }

    private static boolean isRound(Plan.Scan scan, long recursion) {
        return scan.source().equals(new Source.PreviousRound(recursion));
    }
}
