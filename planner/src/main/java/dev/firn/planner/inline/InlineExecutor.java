package dev.firn.planner.inline;

import com.google.common.base.Suppliers;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.RangeHint;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.VectorTable;
import dev.firn.planner.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/**
 * Runs a plan in the JVM. It throws {@link BeyondInline} where the plan needs DuckDB: an operator checks its own
 * expressions before it runs its inputs, and the number of its rows before it makes them.
 */
public final class InlineExecutor {
    static final String RECURSION = "a recursive CTE";

    /** Up to here a source is read whole, which costs less than sorting the keys that are wanted of it. */
    private static final int FEW_ROWS = 2048;

    /** For all the steps of one piece of work. */
    private static final long MOST_BYTES =
            Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 16);

    private final InlineHost host;
    private final int mostRows;
    private long resultBytes;
    private long computedBytes;

    /** No operator may give more rows than {@code mostRows}. */
    public InlineExecutor(InlineHost host, int mostRows) {
        this.host = host;
        this.mostRows = mostRows;
    }

    /** The plan's rows, of which at most so many are wanted. They count against the memory of later steps. */
    public VectorTable run(Plan plan, int mostWanted) {
        computedBytes = 0;
        LazyRows rows = rows(plan, List.of());
        if (rows.size() > mostWanted) {
            throw BeyondInline.size();
        }
        VectorTable result = table(plan.columns(), rows);
        computedBytes = 0;
        charge(result.bytes());
        resultBytes += computedBytes;
        return result;
    }

    private void charge(long more) {
        computedBytes += more;
        if (resultBytes + computedBytes > MOST_BYTES) {
            throw BeyondInline.size();
        }
    }

    private ColumnVector charged(ColumnVector computed) {
        charge(computed.isConstant() ? 0 : computed.bytes());
        return computed;
    }

    private static VectorTable table(List<Column> columns, LazyRows rows) {
        return new VectorTable(
                Lists.map(columns, column -> Vectors.as(rows.vector(column), column.type())), rows.size());
    }

    private LazyRows rows(Plan plan, List<KeyHint> hints) {
        if (plan instanceof Plan.Scan scan) {
            return scan(scan, List.of(), hints);
        } else if (plan instanceof Plan.Project project) {
            return project(project, hints);
        } else if (plan instanceof Plan.Filter filter) {
            return filter(filter, hints);
        } else if (plan instanceof Plan.Join join) {
            return join(join, hints);
        } else if (plan instanceof Plan.UnionAll union) {
            return union(union);
        } else if (plan instanceof Plan.Values values) {
            return values(values);
        } else if (plan instanceof Plan.Series series) {
            int size = bounded(series.rows());
            return LazyRows.of(series.columns(), List.of(LongVector.counting(0, size)), size);
        } else if (plan instanceof Plan.Aggregate aggregate) {
            aggregate.calls().forEach(call -> JavaForms.require(call.value()));
            return Grouping.of(aggregate, rows(aggregate.input(), List.of()));
        } else if (plan instanceof Plan.Window window) {
            return window(window);
        } else if (plan instanceof Plan.Sort sort) {
            return sort(sort);
        } else if (plan instanceof Plan.Unnest unnest) {
            JavaForms.require(unnest.elements());
            return Unnesting.of(unnest, rows(unnest.input(), List.of()), mostRows);
        }
        throw new BeyondInline(RECURSION);
    }

    private int bounded(long rows) {
        if (rows > mostRows) {
            throw BeyondInline.size();
        }
        return (int) rows;
    }

    /** The terms that cannot fail go first, since they alone may see a row that has been removed. */
    private LazyRows scan(Plan.Scan scan, List<Expr> terms, List<KeyHint> hints) {
        List<Expr> all = terms;
        if (!hints.isEmpty()
                && host.rows(scan) > Math.min(FEW_ROWS, mostRows)
                && terms.stream().noneMatch(InlineExecutor::isHint)) {
            all = Lists.concat(Lists.map(hints, KeyHint::condition), terms);
        }
        List<Expr> safe = Lists.filter(all, InlineExecutor::cannotFail);
        List<LazyRows> parts = new ArrayList<>();
        List<LazyRows> untested = new ArrayList<>();
        for (InlineHost.Piece piece : host.read(scan, Logic.all(all))) {
            // Small neighbours are tested together, since a tail can have a thousand.
            if (piece.rows().size() <= FEW_ROWS) {
                untested.add(kept(piece, List.of()));
            } else {
                parts.add(Evaluation.filter(LazyRows.concat(scan.columns(), untested), safe));
                parts.add(kept(piece, safe));
                untested = new ArrayList<>();
            }
        }
        parts.add(Evaluation.filter(LazyRows.concat(scan.columns(), untested), safe));
        bounded(Lists.sum(parts, LazyRows::size));
        return filtered(LazyRows.concat(scan.columns(), parts), Lists.filter(all, term -> !cannotFail(term)));
    }

    private static LazyRows kept(InlineHost.Piece piece, List<Expr> terms) {
        IntPredicate counts = piece.counts();
        if (counts == null) {
            return Evaluation.filter(piece.rows(), terms);
        }
        int[] found = Evaluation.select(terms, piece.rows());
        return piece.rows().only(LazyRows.composed(found, Vectors.where(found.length, i -> counts.test(found[i]))));
    }

    private static boolean isHint(Expr term) {
        return term instanceof Expr.Call call && call.operation() instanceof RangeHint;
    }

    private static boolean cannotFail(Expr expr) {
        return expr instanceof Expr.Call call
                ? (call.operation() instanceof Logic || call.operation() instanceof RangeHint)
                        && call.args().stream().allMatch(InlineExecutor::cannotFail)
                : expr instanceof Column || expr instanceof Expr.Literal;
    }

    private LazyRows filter(Plan.Filter filter, List<KeyHint> hints) {
        Plan joined = FilterJoins.of(filter);
        if (joined != null) {
            return rows(joined, hints);
        }
        requireNoSubquery(filter.condition());
        List<Expr> terms = Logic.conjuncts(filter.condition());
        return filter.input() instanceof Plan.Scan scan
                ? scan(scan, terms, hints)
                : filtered(rows(filter.input(), Lists.concat(hints, KeyHint.of(terms))), terms);
    }

    private LazyRows filtered(LazyRows input, List<Expr> terms) {
        List<Expr> covered = Lists.filter(terms, JavaForms::cover);
        LazyRows rows = Evaluation.filter(input, covered);
        if (covered.size() == terms.size()) {
            return rows;
        }
        Expr rest = Logic.all(Lists.minus(terms, covered));
        LongVector truths =
                (LongVector) Vectors.as(delegated(List.of(rest), rows).get(0), SqlType.BOOLEAN);
        return rows.only(Vectors.where(rows.size(), truths::isTrue));
    }

    private static void requireNoSubquery(Expr expr) {
        if (!JavaForms.cover(expr) && Exprs.hasSubquery(expr)) {
            throw new BeyondInline("a subquery");
        }
    }

    private List<ColumnVector> delegated(List<Expr> values, LazyRows rows) {
        List<Column> read = Exprs.columns(values);
        return rows.size() == 0
                ? Lists.map(values, value -> Vectors.constant(null, value.type(), 0))
                : host.compute(values, read, table(read, rows));
    }

    /** The expressions without a Java form go to DuckDB together, once any of them is read. */
    private LazyRows project(Plan.Project project, List<KeyHint> hints) {
        Map<Column, Expr> definitions = new HashMap<>();
        List<Assignment> foreign = new ArrayList<>();
        for (Assignment assignment : project.assignments()) {
            if (JavaForms.cover(assignment.value())) {
                definitions.put(assignment.column(), assignment.value());
            } else {
                requireNoSubquery(assignment.value());
                foreign.add(assignment);
            }
        }
        LazyRows input = rows(project.input(), Lists.mapNonNull(hints, hint -> hint.below(definitions)));
        Supplier<List<ColumnVector>> computed =
                Suppliers.memoize(() -> delegated(Lists.map(foreign, Assignment::value), input));
        List<Column> foreignColumns = Lists.map(foreign, Assignment::column);
        return LazyRows.of(input.size(), column -> {
            Expr value = definitions.get(column);
            int place = value == null ? foreignColumns.indexOf(column) : -1;
            if (value == null && place < 0) {
                return null;
            }
            ColumnVector vector = value == null ? computed.get().get(place) : Evaluation.evaluate(value, input);
            return Vectors.as(value instanceof Column ? vector : charged(vector), column.type());
        });
    }

    /** The side that is likely to be small runs first, and the other is read only for its keys. */
    private LazyRows join(Plan.Join join, List<KeyHint> hints) {
        JavaForms.require(join.condition());
        HashJoin hashJoin = new HashJoin(join);
        Plan.Join.Kind kind = join.kind();
        boolean bothMatch = kind == Plan.Join.Kind.INNER || kind == Plan.Join.Kind.SEMI;
        List<KeyHint> onLeft = within(kind == Plan.Join.Kind.FULL ? List.of() : hints, join.left());
        List<KeyHint> onRight = within(kind == Plan.Join.Kind.INNER ? hints : List.of(), join.right());
        boolean rightFirst =
                bothMatch && onLeft.isEmpty() && (!onRight.isEmpty() || weight(join.right()) < weight(join.left()));
        LazyRows first = rightFirst ? rows(join.right(), onRight) : rows(join.left(), onLeft);
        if (first.size() == 0 && kind != Plan.Join.Kind.FULL) {
            return LazyRows.concat(join.columns(), List.of());
        }
        List<KeyHint> keys = Lists.mapNonNull(
                kind == Plan.Join.Kind.FULL ? List.of() : hashJoin.equalities(),
                equality -> rightFirst
                        ? KeyHint.of(equality.target(), first, equality.known(), equality.nullsMatch())
                        : KeyHint.of(equality.known(), first, equality.target(), equality.nullsMatch()));
        LazyRows joined = rightFirst
                ? hashJoin.of(rows(join.left(), keys), first, mostRows)
                : hashJoin.of(first, rows(join.right(), Lists.concat(onRight, keys)), mostRows);
        bounded(joined.size());
        return joined;
    }

    private static List<KeyHint> within(List<KeyHint> hints, Plan side) {
        return Lists.filter(hints, hint -> side.columns().contains(hint.column()));
    }

    /** How many stored rows lie beneath a plan. */
    private long weight(Plan plan) {
        return plan instanceof Plan.Scan scan ? host.rows(scan) : Lists.sum(plan.inputs(), this::weight);
    }

    private LazyRows union(Plan.UnionAll union) {
        List<LazyRows> parts = new ArrayList<>();
        for (Plan input : union.inputs()) {
            List<Column> own = input.columns();
            LazyRows rows = rows(input, List.of());
            parts.add(LazyRows.of(rows.size(), column -> {
                int place = union.columns().indexOf(column);
                return place < 0 ? null : Vectors.as(rows.vector(own.get(place)), column.type());
            }));
            bounded(Lists.sum(parts, LazyRows::size));
        }
        return LazyRows.concat(union.columns(), parts);
    }

    private LazyRows values(Plan.Values values) {
        int size = bounded(values.rows().size());
        values.rows().forEach(row -> row.forEach(JavaForms::require));
        return LazyRows.of(size, column -> {
            int place = values.columns().indexOf(column);
            LazyRows one = LazyRows.of(1, outer -> null);
            return place < 0
                    ? null
                    : Vectors.concat(column.type(), Lists.map(values.rows(), row -> {
                        ColumnVector cell = Evaluation.evaluate(row.get(place), one);
                        charge(cell.bytes());
                        return cell;
                    }));
        });
    }

    private LazyRows window(Plan.Window window) {
        window.calls().forEach(call -> JavaForms.require(call.value()));
        LazyRows input = rows(window.input(), List.of());
        return LazyRows.of(
                        input.size(),
                        column -> Lists.find(
                                        window.calls(), call -> call.column().equals(column))
                                .map(call -> charged(Windowing.compute((Expr.Windowed) call.value(), input)))
                                .orElse(null))
                .beside(input);
    }

    private LazyRows sort(Plan.Sort sort) {
        sort.order().forEach(key -> JavaForms.require(key.value()));
        LazyRows input = rows(sort.input(), List.of());
        int[] sorted = RowOrder.of(sort.order(), input).sorted(Vectors.all(input.size()));
        int from = (int) Math.min(sort.offset(), sorted.length);
        long count = Math.min(sorted.length - from, Objects.requireNonNullElse(sort.limit(), Long.MAX_VALUE));
        return input.take(Arrays.copyOfRange(sorted, from, from + (int) count));
    }
}
