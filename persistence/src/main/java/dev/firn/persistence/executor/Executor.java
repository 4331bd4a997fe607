package dev.firn.persistence.executor;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.store.Store;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.Width;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs work on DuckDB. Threads and memory belong to an instance, so large work has its own and cannot starve the rest. */
public final class Executor implements AutoCloseable {
    /** Which instance runs a piece of work. */
    public enum Size {
        /** On the caller's thread alone: handing its tasks to others costs more than they are worth. */
        SMALL,
        LARGE;

        private static final long MOST_SMALL_ROWS = 250_000;

        /** For work that reads about so many rows. */
        public static Size of(long rows) {
            return rows <= MOST_SMALL_ROWS ? SMALL : LARGE;
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(Executor.class);

    private final Store store;
    private final Path scratch;
    private final Instance small;
    private final Instance large;

    public Executor(ExecutorSettings settings) {
        this(settings, new FolderStore());
    }

    public Executor(ExecutorSettings settings, Store store) {
        this.store = store;
        scratch = settings.scratch().toAbsolutePath().normalize();
        try {
            if (Files.exists(scratch)) {
                MoreFiles.deleteDirectoryContents(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
            }
            Files.createDirectories(scratch);
        } catch (IOException e) {
            throw SqlException.causedBy(
                    e, ErrorCode.STORAGE, "The scratch folder " + scratch + " cannot be used: " + e.getMessage());
        }
        small = new Instance(settings, Size.SMALL, settings.memoryBytes() / 4);
        large = new Instance(settings, Size.LARGE, settings.memoryBytes() * 3 / 4);
    }

    /**
     * Runs the work narrow and, if a number may have overflowed, once more wide. Small work that meets a large table or runs
     * out of memory runs again as large. So it must be safe to repeat.
     */
    public <T> T run(Size size, Cancellation cancellation, Function<Workspace, T> work) {
        return run(size, cancellation, Width.NARROW, work);
    }

    public <T> T run(Size size, Cancellation cancellation, Width width, Function<Workspace, T> work) {
        Instance instance = size == Size.SMALL ? small : large;
        try (Workspace workspace = new Workspace(instance.connect(), size, width, cancellation, scratch, store)) {
            return work.apply(workspace);
        } catch (Failures.TooNarrow overflow) {
            return run(size, cancellation, Width.WIDE, work);
        } catch (Failures.TooSmall largeTable) {
            return run(Size.LARGE, cancellation, width, work);
        } catch (SQLException e) {
            instance.reset();
            throw Failures.translate(e, "connecting", Width.WIDE);
        } catch (SqlException e) {
            if (e.code() == ErrorCode.OUT_OF_RESOURCES) {
                if (size == Size.SMALL) {
                    return run(Size.LARGE, cancellation, width, work);
                }
                LOG.warn("The executor ran out of memory or of room to spill", e.getCause());
            }
            if (Failures.isFatal(e.getCause())) {
                instance.reset();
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
