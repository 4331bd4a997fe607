package dev.firn.planner.inline;

import com.google.common.primitives.Ints;
import dev.firn.planner.change.Equality;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.KeyTable;
import dev.firn.planner.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;

/** A join of two relations, by a hash table of the right one's keys. Without an equality, every pair is tested. */
final class HashJoin {
    private final Plan.Join.Kind kind;
    private final List<Equality> equalities = new ArrayList<>();
    private final List<Expr> others = new ArrayList<>();

    HashJoin(Plan.Join join) {
        kind = join.kind();
        List<Column> left = join.left().columns();
        List<Column> right = join.right().columns();
        for (Expr term : Logic.conjuncts(join.condition())) {
            List<Equality> found = Equality.between(List.of(term), left, right);
            if (found.isEmpty()) {
                others.add(term);
            } else {
                equalities.add(found.get(0));
            }
        }
    }

    /** Each from the left side to the right. */
    List<Equality> equalities() {
        return equalities;
    }

    LazyRows of(LazyRows left, LazyRows right, int mostRows) {
        List<ColumnVector> sought = new ArrayList<>();
        List<ColumnVector> keys = new ArrayList<>();
        for (Equality equality : equalities) {
            List<ColumnVector> both = Vectors.aligned(List.of(
                    Evaluation.evaluate(equality.known(), left), Evaluation.evaluate(equality.target(), right)));
            sought.add(both.get(0));
            keys.add(both.get(1));
        }
        KeyTable table = new KeyTable(keys, right.size());
        int[] groups = table.find(sought, left.size());
        for (int i = 0; i < sought.size(); i++) {
            for (int row = 0; row < groups.length && !equalities.get(i).nullsMatch(); row++) {
                groups[row] = sought.get(i).isNull(row) ? -1 : groups[row];
            }
        }
        boolean tests = kind == Plan.Join.Kind.SEMI || kind == Plan.Join.Kind.ANTI;
        if (tests && others.isEmpty()) {
            return tested(left, row -> groups[row] >= 0);
        }
        Pairs pairs = Pairs.of(groups, Grouping.members(table, right.size()), mostRows);
        if (!others.isEmpty()) {
            pairs = pairs.only(Evaluation.select(others, pairs.rows(left, right)));
        }
        if (kind == Plan.Join.Kind.INNER) {
            return pairs.rows(left, right);
        }
        BitSet matched = marked(pairs.left);
        if (tests) {
            return tested(left, matched::get);
        }
        BitSet used = marked(pairs.right);
        return pairs.padded(
                        Vectors.where(left.size(), row -> !matched.get(row)),
                        Vectors.where(kind == Plan.Join.Kind.FULL ? right.size() : 0, row -> !used.get(row)))
                .rows(left, right);
    }

    private LazyRows tested(LazyRows left, IntPredicate matched) {
        return left.only(Vectors.where(left.size(), kind == Plan.Join.Kind.SEMI ? matched : matched.negate()));
    }

    private static BitSet marked(int[] rows) {
        BitSet marked = new BitSet();
        for (int row : rows) {
            marked.set(row);
        }
        return marked;
    }

    /** A row of each side for each row of the join, where -1 is padding. */
    private static final class Pairs {
        final int[] left;
        final int[] right;

        Pairs(int[] left, int[] right) {
            this.left = left;
            this.right = right;
        }

        static Pairs of(int[] groups, int[][] members, int most) {
            long count = 0;
            for (int group : groups) {
                count += group < 0 ? 0 : members[group].length;
            }
            if (count > most) {
                throw BeyondInline.size();
            }
            Pairs pairs = new Pairs(new int[(int) count], new int[(int) count]);
            for (int row = 0, at = 0; row < groups.length; row++) {
                for (int i = 0; groups[row] >= 0 && i < members[groups[row]].length; i++) {
                    pairs.left[at] = row;
                    pairs.right[at++] = members[groups[row]][i];
                }
            }
            return pairs;
        }

        Pairs only(int[] places) {
            return new Pairs(LazyRows.composed(left, places), LazyRows.composed(right, places));
        }

        Pairs padded(int[] leftAlone, int[] rightAlone) {
            return new Pairs(
                    Ints.concat(left, leftAlone, padding(rightAlone)),
                    Ints.concat(right, padding(leftAlone), rightAlone));
        }

        private static int[] padding(int[] opposite) {
            int[] none = new int[opposite.length];
            Arrays.fill(none, -1);
            return none;
        }

        /** A side whose rows each have one partner stays as it is. */
        private static LazyRows taken(LazyRows side, int[] rows) {
            return rows.length == side.size() && Arrays.equals(rows, Vectors.all(rows.length)) ? side : side.take(rows);
        }

        LazyRows rows(LazyRows leftRows, LazyRows rightRows) {
            return taken(leftRows, left).beside(taken(rightRows, right));
        }
    }
}
