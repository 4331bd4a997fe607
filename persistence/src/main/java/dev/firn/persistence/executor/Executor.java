package dev.firn.persistence.executor;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.Store;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.Width;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs work: its small steps inline, and the others on DuckDB. Threads and memory belong to an instance of that, so large
 * work has its own and cannot starve the rest.
 */
public final class Executor implements AutoCloseable {
    /** Which instance runs a piece of work. */
    public enum Size {
        /** On the caller's thread alone: handing its tasks to others costs more than they are worth. */
        SMALL,
        LARGE;

        private static final long MOST_SMALL_ROWS = 250_000;

        /** The size for work that reads about this many rows. */
        public static Size of(long rows) {
            return rows <= MOST_SMALL_ROWS ? SMALL : LARGE;
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(Executor.class);

    /** Beyond this, DuckDB makes up for the milliseconds that each of its statements costs. */
    public static final int INLINE_ROWS = 32_768;

    private final int inlineRows;
    private final Store store;
    private final Path scratch;
    private final DuckDbInstance small;
    private final DuckDbInstance large;

    public Executor(ExecutorSettings settings) {
        this(settings, new FolderStore());
    }

    public Executor(ExecutorSettings settings, Store store) {
        this.store = store;
        inlineRows = Math.min(INLINE_ROWS, Integer.getInteger("firn.executor.inline-rows", INLINE_ROWS));

        scratch = settings.scratch().toAbsolutePath().normalize();
        try {
            if (Files.exists(scratch)) {
                MoreFiles.deleteDirectoryContents(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
            }
            Files.createDirectories(scratch);
        } catch (IOException e) {
            throw Io.failure(e, "The scratch folder " + scratch + " cannot be used: " + e.getMessage());
        }
        small = new DuckDbInstance(settings, Size.SMALL, settings.memoryBytes() / 4);
        large = new DuckDbInstance(settings, Size.LARGE, settings.memoryBytes() * 3 / 4);
    }

    private Executor(Executor shared, int inlineRows) {
        this.inlineRows = inlineRows;
        store = shared.store;
        scratch = shared.scratch;
        small = shared.small;
        large = shared.large;
    }

    /** The same executor with another bound on the rows of an inline step. With 0, DuckDB runs all. */
    public Executor withInlineRows(int rows) {
        return new Executor(this, rows);
    }

    /** How many statements DuckDB has run. */
    public long statements() {
        return small.statements().sum() + large.statements().sum();
    }

    /**
     * Runs the work in the quickest way first, and again for each reason that it meets, so it must be safe to repeat.
     *
     * <ul>
     *   <li>With wide numbers, if one may have overflowed.
     *   <li>With nanoseconds, if a time has them.
     *   <li>As large, if small work meets a large table or runs out of memory.
     *   <li>Carefully, if a value failed that may be a {@link Workspace#isCareful deleted row's}, or if DuckDB's own error does
     *       not say in which function.
     * </ul>
     */
    public <T> T run(Size size, Cancellation cancellation, Function<Workspace, T> work) {
        return run(size, cancellation, Width.NARROW, work);
    }

    public <T> T run(Size size, Cancellation cancellation, Width width, Function<Workspace, T> work) {
        return run(size, cancellation, width, false, work);
    }

    /** For work that expects errors on values and catches them. Deleted rows raise none, and each names its function. */
    public <T> T runCarefully(Size size, Cancellation cancellation, Function<Workspace, T> work) {
        return run(size, cancellation, Width.NARROW.withWideNumbers(), true, work);
    }

    <T> T run(Size size, Cancellation cancellation, Width width, boolean careful, Function<Workspace, T> work) {
        DuckDbInstance instance = size == Size.SMALL ? small : large;
        Workspace workspace = new Workspace(instance, inlineRows, size, width, careful, cancellation, scratch, store);
        try (workspace) {
            return cancellation.scope().run(() -> work.apply(workspace));
        } catch (ExecutorErrors.TooNarrow overflow) {
            return run(size, cancellation, width.withWideNumbers(), careful, work);
        } catch (Nanos.Needed finer) {
            if (width.hasNanos()) {
                throw new IllegalStateException("work with nanoseconds asked for them", finer);
            }
            return run(size, cancellation, width.withNanos(), careful, work);
        } catch (ExecutorErrors.TooSmall largeTable) {
            return run(Size.LARGE, cancellation, width, careful, work);
        } catch (SqlException e) {
            if (e.code() == ErrorCode.OUT_OF_RESOURCES) {
                if (size == Size.SMALL) {
                    return run(Size.LARGE, cancellation, width, careful, work);
                }
                LOG.warn("The executor ran out of memory or of room to spill", e.getCause());
            }
            if (ExecutorErrors.isFatal(e.getCause())) {
                instance.reset();
            }
            if (!careful
                    && ExecutorErrors.isOfValue(e)
                    && (workspace.mayHaveReadDeletes() || !ExecutorErrors.wasRaised(e))) {
                return run(size, cancellation, width, true, work);
            }
            throw e;
        }
    }

    @Override
    public void close() {
        small.close();
        large.close();
    }
}
