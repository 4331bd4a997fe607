package dev.firn.persistence.executor;

import com.google.common.base.Suppliers;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.Store;
import dev.firn.planner.function.emit.KernelCall;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.EmptyInputs;
import dev.firn.planner.plan.ErrorDetail;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.plan.TemporaryTable;
import dev.firn.planner.print.Printer;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One piece of work's connection, with its temporary tables and files. For one thread, at one width. */
public final class Workspace implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Workspace.class);

    /** More than one full file, because a scan for nearby keys selects a whole file but reads little of it. */
    private static final long LARGE_SCAN_ROWS = 1_500_000;

    /** Reads a result before its statement closes. */
    @FunctionalInterface
    public interface Reader<T> {
        T read(ResultSet result) throws SQLException, IOException;
    }

    private interface Action<T> {
        T run(Statement statement) throws SQLException, IOException;
    }

    private final DuckDBConnection connection;
    private final Executor.Size size;
    private final Width width;
    private final boolean careful;
    private final Cancellation cancellation;
    private final Path scratch;
    private final Store store;
    private final List<Runnable> borrowed = new ArrayList<>();
    private final AttachedSources attached = new AttachedSources();
    private final Map<Source, Long> filled = new HashMap<>();
    private final Map<String, Source> filledBy = new HashMap<>();
    private final Map<Object, String> made = new HashMap<>();
    private final EmptyInputs emptyInputs = new EmptyInputs(this::findsNothing);
    private @Nullable Path folder;
    private @Nullable String kernelScope;
    private Plan lastPrepared = Plan.Values.ONE_ROW;
    private int names;
    private boolean metLargeTable;
    private boolean metDeletes;

    Workspace(
            DuckDBConnection connection,
            Executor.Size size,
            Width width,
            boolean careful,
            Cancellation cancellation,
            Path scratchRoot,
            Store store) {
        this.store = store;
        this.connection = connection;
        this.size = size;
        this.width = width;
        this.careful = careful;
        this.cancellation = cancellation;
        this.scratch = scratchRoot;
    }

    public Width width() {
        return width;
    }

    public Cancellation cancellation() {
        return cancellation;
    }

    /** For what a plan cannot express, such as appending or registering a stream. */
    public DuckDBConnection connection() {
        return connection;
    }

    /** A folder that DuckDB can reach, deleted when the work ends. */
    public Path scratchFolder() {
        try {
            if (folder == null) {
                folder = Files.createTempDirectory(scratch, "work-");
            }
            return folder;
        } catch (IOException e) {
            throw Io.failure(e, "No scratch folder could be made: " + e.getMessage());
        }
    }

    /** Fetches files of the store, and keeps them at their paths until the work ends. SQL can read no others. */
    public void borrow(List<Path> files) {
        Io.run(
                () -> borrowed.add(store.borrow(files)),
                e -> Io.failure(e, "Cannot fetch a table's files: " + e.getMessage()));
    }

    /** As {@link #borrow}, for files whose rows are to be copied: they are checked even if they have been before. */
    public void borrowToCopy(List<Path> files) {
        store.distrust(files);
        borrow(files);
    }

    /** Whether it runs on the instance for large work. */
    public boolean isLarge() {
        return size == Executor.Size.LARGE;
    }

    /** The name of a temporary table, which is made the first time that its key is given. */
    public String once(Object key, Supplier<String> table) {
        return made.computeIfAbsent(key, absent -> table.get());
    }

    /** Whether it has scanned so many rows at once that the work counts as large. */
    public boolean metLargeTable() {
        return metLargeTable;
    }

    /**
     * Whether scans must hide deleted rows before any condition sees them. Otherwise DuckDB may evaluate a condition first,
     * which skips row groups but lets a deleted row raise an error. Work that fails on a value runs again with this set.
     */
    public boolean isCareful() {
        return careful;
    }

    boolean mayHaveReadDeletes() {
        return metDeletes;
    }

    /** The node's scratch folder, for a file that outlasts the work. */
    public Path scratchRoot() {
        return scratch;
    }

    /** A name that no temporary table of this workspace has. */
    public String newName() {
        return "s" + ++names;
    }

    /** Says what scans of a source read from now on. */
    public void attach(Source source, ScanSource rows) {
        attached.attach(source, rows);
    }

    /** A new source that reads the rows. */
    public Source attach(ScanSource rows) {
        Source source = new Source.Scratch(newName());
        attach(source, rows);
        return source;
    }

    /** Makes a source read the rows of a plan, which is not made until a plan that scans the source is prepared. */
    public void attachLazily(Source source, Supplier<Plan> plan) {
        Supplier<String> sql = Suppliers.memoize(() -> "(" + prepare(plan.get()) + ")");
        attach(source, (scan, condition) -> new ScanSource.Selection(sql.get(), List.of(), 0, false));
    }

    /** Readies a plan to run here, and returns its query, whose columns are named {@code f1}, {@code f2} and so on. */
    public String prepare(Plan plan) {
        return prepare(plan, Printer.names(plan.columns().size()));
    }

    public String prepare(Plan plan, List<String> columnNames) {
        return prepareReduced(emptyInputs.reduced(plan), columnNames);
    }

    /** Nothing, if the plan is known to have no rows without running it. */
    public Optional<String> prepareUnlessEmpty(Plan plan, List<String> columnNames) {
        return Optional.of(emptyInputs.reduced(plan))
                .filter(rest -> !EmptyInputs.isEmpty(rest))
                .map(rest -> prepareReduced(rest, columnNames));
    }

    private Optional<String> prepareUnlessEmpty(Plan plan) {
        return prepareUnlessEmpty(plan, Printer.names(plan.columns().size()));
    }

    /** Chooses the files, sizes the work and prints the SQL. Fetching comes last, since small work may yet start again as large. */
    private String prepareReduced(Plan plan, List<String> columnNames) {
        AttachedSources.Chosen chosen = attached.choose(plan);
        metLargeTable |= chosen.mostRowsInAScan() > LARGE_SCAN_ROWS;
        if (metLargeTable && !isLarge()) {
            throw new ExecutorErrors.TooSmall();
        }
        // In narrow work an overflow only asks for wide numbers, so it must stay DuckDB's own error.
        ErrorDetail detail = careful && width.hasWideNumbers() ? ErrorDetail.ALL : ErrorDetail.RAISED;
        String sql = Printer.print(chosen.plan(), columnNames, width, chosen, detail);
        borrow(chosen.files());
        metDeletes |= chosen.hasDeletes();
        lastPrepared = plan;
        return sql;
    }

    private boolean findsNothing(Plan.Scan scan, Expr condition) {
        return filled.getOrDefault(scan.source(), -1L) == 0 || attached.findsNothing(scan, condition);
    }

    /** The plan's rows, as the Java values that {@link SqlType.Kind} names. */
    public List<List<@Nullable Object>> rows(Plan plan) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        forEachRow(plan, rows::add);
        return rows;
    }

    /** Hands over the plan's rows one by one, once the whole query has succeeded. */
    public void forEachRow(Plan plan, Consumer<List<@Nullable Object>> consumer) {
        List<SqlType> types = Lists.map(plan.columns(), Column::type);
        prepareUnlessEmpty(ResultValues.transported(plan, width))
                .ifPresent(sql -> query(sql, result -> {
                    while (result.next()) {
                        cancellation.check();
                        consumer.accept(ResultValues.read(result, types, width));
                    }
                    return true;
                }));
    }

    /** Hands over a query's rows once it has succeeded. Each batch is valid only during its call. */
    public void forEachBatch(String sql, BufferAllocator memory, int batchRows, Consumer<VectorSchemaRoot> consumer) {
        query(sql, result -> {
            try (ArrowReader reader = (ArrowReader) ((DuckDBResultSet) result).arrowExportStream(memory, batchRows)) {
                while (reader.loadNextBatch()) {
                    cancellation.check();
                    consumer.accept(reader.getVectorSchemaRoot());
                }
                // An interrupted stream may just end.
                cancellation.check();
                return true;
            } catch (IOException e) {
                String wrapped = String.valueOf(e.getMessage());
                throw new SQLException(wrapped.replaceFirst("(?s)^.*?CDataJniException.*?message=(.*)}$", "$1"), e);
            }
        });
    }

    /** Like {@link #forEachBatch}, but hands over rows as they are made, so it can fail after some. It costs 1 ms more. */
    public void stream(String sql, BufferAllocator memory, int batchRows, Consumer<VectorSchemaRoot> consumer) {
        execute("SET SESSION jdbc_stream_results = true");
        try {
            forEachBatch(sql, memory, batchRows, consumer);
            execute("SET SESSION jdbc_stream_results = false");
        } catch (ExecutorErrors.ReasonLost beforeAnyBatch) {
            execute("SET SESSION jdbc_stream_results = false");
            String name = newName();
            execute("CREATE TEMP TABLE " + name + " AS " + sql);
            forEachBatch("SELECT * FROM " + name, memory, batchRows, consumer);
        }
    }

    /** Runs the plan into a temporary table. A plan that only picks columns of such a table reuses it. */
    public TemporaryTable materialize(Plan plan) {
        return materialize(plan, this::create);
    }

    /** The same for a deterministic plan. If the same SQL has run here before, its table is reused. */
    public TemporaryTable materializeShared(Plan plan) {
        return materialize(plan, sql -> filledBy.computeIfAbsent(sql, this::create));
    }

    private TemporaryTable materialize(Plan plan, Function<String, Source> tables) {
        Plan.Scan scan = asScan(plan);
        if (scan == null || !filled.containsKey(scan.source())) {
            List<Integer> fields = Lists.oneTo(plan.columns().size());
            Source table = prepareUnlessEmpty(plan).map(tables).orElseGet(() -> noRows(plan));
            scan = new Plan.Scan(table, plan.columns(), fields);
        }
        return new TemporaryTable(scan, Objects.requireNonNull(filled.get(scan.source())));
    }

    private static Plan.@Nullable Scan asScan(Plan plan) {
        if (!(plan instanceof Plan.Project project)) {
            return plan instanceof Plan.Scan scan ? scan : null;
        }
        Plan.Scan input = asScan(project.input());
        List<Expr> values = Lists.map(project.assignments(), Assignment::value);
        return input == null || !input.columns().containsAll(values)
                ? null
                : new Plan.Scan(
                        input.source(),
                        project.columns(),
                        Lists.map(
                                values,
                                value -> input.fields().get(input.columns().indexOf(value))));
    }

    private Source create(String query) {
        String name = newName();
        Source table = new Source.Scratch(name);
        // Depending on how it is prepared, CREATE TABLE AS reports its row count as a result or as an update count.
        filled.put(table, count("CREATE TEMP TABLE " + name + " AS " + query, name));
        return table;
    }

    private Source noRows(Plan plan) {
        Source none = new Source.Scratch("(" + prepare(plan) + ")");
        filled.put(none, 0L);
        return none;
    }

    private long count(String sql, String name) {
        long reported = run(
                sql,
                statement ->
                        statement.execute(sql) ? first(statement.getResultSet()) : statement.getLargeUpdateCount());
        return reported >= 0 ? reported : query("SELECT count(*) FROM " + name, Workspace::first);
    }

    private static long first(ResultSet result) throws SQLException {
        result.next();
        return result.getLong(1);
    }

    public void execute(String sql) {
        run(sql, statement -> statement.execute(sql));
    }

    public <T> T query(String sql, Reader<T> reader) {
        return run(sql, statement -> {
            statement.execute(sql);
            try (ResultSet result = statement.getResultSet()) {
                return reader.read(result);
            }
        });
    }

    private <T> T run(String sql, Action<T> action) {
        long start = System.nanoTime();
        try (Statement statement = connection.createStatement()) {
            try {
                cancellation.enter(statement);
                if (kernelScope == null && sql.contains(KernelCall.FUNCTION)) {
                    kernelScope = JavaFunctions.enter(cancellation.scope());
                    statement.execute("SET VARIABLE " + KernelCall.SCOPE_VARIABLE + " = " + Sql.text(kernelScope));
                }
                T result = action.run(statement);
                // TRY hides a kernel's cancellation as if it were an error on a value.
                cancellation.check();
                return result;
            } finally {
                cancellation.leave(statement);
                LOG.trace("{} us: {}", (System.nanoTime() - start) / 1000, sql);
            }
        } catch (SQLException e) {
            cancellation.check();
            throw ExecutorErrors.translate(e, sql, width, lastPrepared);
        } catch (IOException e) {
            throw Io.failure(e, "A result could not be passed on: " + e.getMessage());
        }
    }

    @Override
    public void close() {
        borrowed.forEach(Runnable::run);
        Optional.ofNullable(kernelScope).ifPresent(JavaFunctions::leave);
        try {
            connection.close();
            if (folder != null) {
                MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (SQLException | IOException e) {
            LOG.warn("A workspace was not cleaned up", e);
        }
    }
}
