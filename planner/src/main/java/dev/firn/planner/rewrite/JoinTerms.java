package dev.firn.planner.rewrite;

import com.google.common.collect.ImmutableList;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Where the terms in and above a join belong, and whether they make an outer join an inner one. Calcite decides. It
 * sees each term as an opaque call on its columns, so none of its own folding or typing can touch a value.
 */
record JoinTerms(Plan.Join.Kind kind, List<Expr> left, List<Expr> right, List<Expr> on, List<Expr> above) {
    static JoinTerms place(Plan.Join join, List<Expr> filters) {
        List<Expr> on = Logic.conjuncts(join.condition());
        boolean settled = on.stream().allMatch(term -> reads(term, join.left()) && reads(term, join.right()));
        return filters.isEmpty() && settled
                ? new JoinTerms(join.kind(), List.of(), List.of(), on, List.of())
                : Calcite.place(join, on, filters);
    }

    private static boolean reads(Expr term, Plan side) {
        return !Collections.disjoint(Exprs.columns(term), side.columns());
    }

    /** A class of its own, so that plans with nothing to move never load Calcite. */
    private static final class Calcite {
        private static final RelDataTypeFactory TYPES = new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT);
        private static final RelDataType ANY =
                TYPES.createTypeWithNullability(TYPES.createSqlType(SqlTypeName.ANY), true);
        private static final RelDataType BOOLEAN =
                TYPES.createTypeWithNullability(TYPES.createSqlType(SqlTypeName.BOOLEAN), true);
        private static final RexBuilder REX = new RexBuilder(TYPES);

        static JoinTerms place(Plan.Join join, List<Expr> conditions, List<Expr> filters) {
            // A side without columns gets one, so that a term can be tied to it.
            int leftWidth = join.left().columns().size() + 1;
            int rightWidth = join.right().columns().size() + 1;
            List<RexNode> on = new ArrayList<>();
            List<RexNode> above = new ArrayList<>();
            conditions.forEach(
                    term -> on.add(call(term, on.size(), join, Terms.canFail(term) && !Terms.isJoinKey(term))));
            filters.forEach(term -> above.add(call(term, on.size() + above.size(), join, false)));
            JoinRelType type = JoinRelType.valueOf(join.kind().name());
            RelOptCluster cluster =
                    RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), REX);
            RelNode rel = LogicalJoin.create(
                    side(cluster, leftWidth),
                    side(cluster, rightWidth),
                    List.of(),
                    REX.makeLiteral(true),
                    Set.of(),
                    type);
            type = type.isOuterJoin() ? RelOptUtil.simplifyJoin(rel, ImmutableList.copyOf(above), type) : type;

            List<RexNode> left = new ArrayList<>();
            List<RexNode> right = new ArrayList<>();
            RelOptUtil.classifyFilters(
                    rel,
                    above,
                    type == JoinRelType.INNER,
                    type.canPushLeftFromAbove(),
                    type.canPushRightFromAbove(),
                    on,
                    left,
                    right);
            RelOptUtil.classifyFilters(
                    rel,
                    on,
                    false,
                    type.canPushLeftFromWithin(),
                    type.canPushRightFromWithin(),
                    new ArrayList<>(),
                    left,
                    right);
            if (type == JoinRelType.RIGHT) {
                // Firn has no right join. The filter that keeps only those rows is still above, or is put back there.
                return place(join, conditions, Lists.filter(filters, term -> !reads(term, join.right())))
                        .withAbove(Lists.filter(filters, term -> reads(term, join.right())));
            }
            return new JoinTerms(
                    Plan.Join.Kind.valueOf(type.name()), terms(left), terms(right), terms(on), terms(above));
        }

        private static RexNode call(Expr term, int number, Plan.Join join, boolean pinned) {
            List<Column> left = join.left().columns();
            List<Column> right = join.right().columns();
            List<Integer> fields =
                    new ArrayList<>(pinned ? List.of(left.size(), left.size() + 1 + right.size()) : List.of());
            Exprs.columns(term)
                    .forEach(column -> fields.add(
                            left.contains(column) ? left.indexOf(column) : left.size() + 1 + right.indexOf(column)));
            return REX.makeCall(
                    BOOLEAN, new Opaque(term, number), Lists.map(fields, field -> REX.makeInputRef(ANY, field)));
        }

        private static RelNode side(RelOptCluster cluster, int width) {
            List<String> names =
                    IntStream.range(0, width).mapToObj(i -> "c" + i).toList();
            return LogicalValues.createEmpty(cluster, TYPES.createStructType(Collections.nCopies(width, ANY), names));
        }

        private static List<Expr> terms(List<RexNode> calls) {
            return Lists.map(calls, call -> ((Opaque) ((RexCall) call).getOperator()).term);
        }
    }

    private JoinTerms withAbove(List<Expr> more) {
        return new JoinTerms(kind, left, right, on, Lists.concat(above, more));
    }

    private static final class Opaque extends SqlSpecialOperator {
        private final Expr term;

        Opaque(Expr term, int number) {
            super("term" + number, SqlKind.OTHER_FUNCTION);
            this.term = term;
        }

        @Override
        public Supplier<Strong.Policy> getStrongPolicyInference() {
            return () -> Terms.rejectsNulls(term) ? Strong.Policy.ANY : Strong.Policy.AS_IS;
        }
    }
}
