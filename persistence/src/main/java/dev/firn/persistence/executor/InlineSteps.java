package dev.firn.persistence.executor;

import static java.util.Objects.requireNonNull;

import dev.firn.persistence.version.ExecutorUse;
import dev.firn.persistence.version.IndexUse;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.inline.InlineExecutor;
import dev.firn.planner.inline.InlineHost;
import dev.firn.planner.inline.JavaForms;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.ObjectVector;
import dev.firn.planner.vector.Units;
import dev.firn.planner.vector.VectorTable;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tries a workspace's steps on the inline executor, and notes why some needed DuckDB. */
final class InlineSteps implements InlineHost {
    private static final Logger LOG = LoggerFactory.getLogger(InlineSteps.class);
    private static final int MOST_REASONS = 8;

    /** These do not come from a value, so DuckDB would only meet them again. */
    private static final Set<ErrorCode> FINAL =
            Set.of(ErrorCode.CANCELLED, ErrorCode.STORAGE, ErrorCode.DAMAGED, ErrorCode.UNAVAILABLE);

    private final Workspace workspace;
    private final AttachedSources attached;
    private final Set<String> reasons = new LinkedHashSet<>();
    private final List<Runnable> ifDone = new ArrayList<>();
    private final InlineExecutor executor;
    private Width width;

    private int steps;

    InlineSteps(Workspace workspace, AttachedSources attached, int mostRows, Width width) {
        executor = new InlineExecutor(this, mostRows);

        this.width = width;
        this.workspace = workspace;
        this.attached = attached;
    }

    /** Nothing if DuckDB must run the step. That is so after any error on a value, which DuckDB then words. */
    Optional<VectorTable> run(Plan plan, int mostRows) {
        if (workspace.inlineRows() == 0) {
            return Optional.empty();
        }
        try {
            if (workspace.knownRows(plan).orElse(0) > mostRows) {
                throw BeyondInline.size();
            }
            VectorTable rows = executor.run(plan, mostRows);
            // A TRY_ function hides a cancellation as if it were an error on a value.
            workspace.cancellation().check();
            steps++;
            ifDone.forEach(Runnable::run);

            rows.columns().forEach(this::noteWidth);
            return Optional.of(rows);
        } catch (BeyondInline e) {
            note(requireNonNull(e.getMessage()));
        } catch (SqlException e) {
            if (FINAL.contains(e.code())) {
                throw e;
            }
            note(BeyondInline.VALUE);
        } catch (ArithmeticException | DateTimeException | StackOverflowError | OutOfMemoryError e) {
            note(BeyondInline.VALUE);
        } catch (ExecutorErrors.TooNarrow | Nanos.Needed again) {
            throw again;
        } catch (RuntimeException e) {
            LOG.error("The inline executor failed, so DuckDB runs the step", e);
            note(ExecutorUse.FAULT);
        } finally {
            ifDone.clear();
        }
        return Optional.empty();
    }

    void ifDone(Runnable action) {
        ifDone.add(action);
    }

    private void noteWidth(ColumnVector column) {
        if (column instanceof ObjectVector && Units.exist(column.type())) {
            width = column.type().is(SqlType.Kind.NUMBER) ? width.withWideNumbers() : width.withNanos();
        }
    }

    /** The workspace's, or a greater one if DuckDB would have needed it for these steps. */
    Width width() {
        return width;
    }

    private void note(String reason) {
        if (reasons.size() < MOST_REASONS) {
            reasons.add(reason);
        }
    }

    ExecutorUse use(List<IndexUse> indexes) {
        int statements = workspace.duckDb().statements();
        return new ExecutorUse(steps, statements, statements == 0 ? List.of() : List.copyOf(reasons), indexes);
    }

    @Override
    public long rows(Plan.Scan scan) {
        return attached.of(scan).rows();
    }

    @Override
    public List<Piece> read(Plan.Scan scan, Expr condition) {
        return attached.of(scan).pieces(scan, condition);
    }

    /** DuckDB keeps the order of a table's rows through a projection. */
    @Override
    public List<ColumnVector> compute(List<Expr> values, List<Column> columns, VectorTable rows) {
        values.forEach(value -> JavaForms.missing(value).forEach(this::note));
        Plan computed = Plans.compute(workspace.hold(columns, rows).scan(), "value", values);
        return StepResult.imported(workspace, computed, rows.rows())
                .orElseThrow(BeyondInline::size)
                .columns();
    }
}
