package dev.firn.persistence.executor;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.firn.persistence.store.Store;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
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
import dev.firn.planner.print.Relations;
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
import java.util.stream.IntStream;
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

    /** More than a whole file, of which a scan for local keys reads little. */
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
    private final Map<Source, Relations> attached = new HashMap<>();
    private final Map<Source, Long> filled = new HashMap<>();
    private final Map<String, Source> filledBy = new HashMap<>();
    private final EmptyInputs emptyInputs = new EmptyInputs(this::findsNothing);
    private @Nullable Path folder;
    private @Nullable String kernelScope;
    private Plan lastPrinted = Plan.Values.ONE_ROW;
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

    /** For what plans cannot say, such as appending or registering a stream. */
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
            throw SqlException.causedBy(e, ErrorCode.STORAGE, "No scratch folder could be made: " + e.getMessage());
        }
    }

    /** Has files of the store at their paths until the work ends. SQL may name no file of the store before this. */
    public void borrow(List<Path> files) {
        try {
            borrowed.add(store.borrow(files));
        } catch (IOException e) {
            throw SqlException.causedBy(e, ErrorCode.STORAGE, "Cannot fetch a table's files: " + e.getMessage());
        }
    }

    /** Says that a scan of so many rows is being printed. If they are many, small work starts again as large. */
    public void expectScan(long rows) {
        metLargeTable |= rows > LARGE_SCAN_ROWS;
        if (metLargeTable && size == Executor.Size.SMALL) {
            throw new ExecutorErrors.TooSmall();
        }
    }

    public boolean metLargeTable() {
        return metLargeTable;
    }

    /**
     * Says that a scan of files with deleted rows is being printed, and tells whether to fence it. DuckDB moves conditions
     * beneath the step that hides those rows. That skips row groups, but lets a deleted row raise an error, so work that
     * fails on a value runs again with scans that nothing is moved into.
     */
    public boolean fencesDeletes() {
        metDeletes = true;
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
    public void attach(Source source, Relations relation) {
        attached.put(source, relation);
    }

    /** A new source that reads the relation. */
    public Source attach(Relations relation) {
        Source source = new Source.Scratch(newName());
        attach(source, relation);
        return source;
    }

    /** The plan as a query whose columns are named {@code f1}, {@code f2} and so on. */
    public String print(Plan plan) {
        return print(plan, Printer.names(plan.columns().size()));
    }

    public String print(Plan plan, List<String> columnNames) {
        return printReduced(emptyInputs.reduced(plan), columnNames);
    }

    /** Nothing, if the plan is known to have no rows without running it. */
    public Optional<String> printUnlessEmpty(Plan plan, List<String> columnNames) {
        return unlessEmpty(plan).map(rest -> printReduced(rest, columnNames));
    }

    private Optional<String> printUnlessEmpty(Plan plan) {
        return printUnlessEmpty(plan, Printer.names(plan.columns().size()));
    }

    /** In narrow work an overflow is no error, and must stay one of DuckDB's own. */
    private String printReduced(Plan plan, List<String> columnNames) {
        lastPrinted = plan;
        ErrorDetail detail = careful && width.hasWideNumbers() ? ErrorDetail.ALL : ErrorDetail.RAISED;
        return Printer.print(plan, columnNames, width, this::relation, detail);
    }

    private Optional<Plan> unlessEmpty(Plan plan) {
        return Optional.of(emptyInputs.reduced(plan)).filter(rest -> !EmptyInputs.isEmpty(rest));
    }

    private boolean findsNothing(Plan.Scan scan, Expr condition) {
        return filled.getOrDefault(scan.source(), -1L) == 0
                || attached.getOrDefault(scan.source(), Relations.SCRATCH).findsNothing(scan, condition);
    }

    private String relation(Plan.Scan scan, Expr condition) {
        return attached.getOrDefault(scan.source(), Relations.SCRATCH).sql(scan, condition);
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
        printUnlessEmpty(ResultValues.transported(plan, width))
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

    /** As {@link #forEachBatch}, but as the rows are made, which costs a millisecond more. It can fail after some. */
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

    /** Runs the plan once, into a temporary table, unless it only names columns of one. */
    public TemporaryTable materialize(Plan plan) {
        return materialize(plan, this::create);
    }

    /** The same for a plan that gives the same rows each time, so that a repeat takes the first one's table. */
    public TemporaryTable materializeShared(Plan plan) {
        return materialize(plan, sql -> filledBy.computeIfAbsent(sql, this::create));
    }

    private TemporaryTable materialize(Plan plan, Function<String, Source> tables) {
        Plan.Scan scan = asScan(plan);
        if (scan == null || !filled.containsKey(scan.source())) {
            List<Integer> fields =
                    IntStream.rangeClosed(1, plan.columns().size()).boxed().toList();
            Source table = printUnlessEmpty(plan).map(tables).orElseGet(() -> noRows(plan));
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
        // Prepared apart, CREATE TABLE AS reports its row count as a result.
        filled.put(table, count("CREATE TEMP TABLE " + name + " AS " + query, name));
        return table;
    }

    private Source noRows(Plan plan) {
        Source none = new Source.Scratch("(" + print(plan) + ")");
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
                // TRY takes a kernel that was cancelled for one that failed on its value.
                cancellation.check();
                return result;
            } finally {
                cancellation.leave(statement);
                LOG.trace("{} us: {}", (System.nanoTime() - start) / 1000, sql);
            }
        } catch (SQLException e) {
            cancellation.check();
            throw ExecutorErrors.translate(e, sql, width, lastPrinted);
        } catch (IOException e) {
            throw SqlException.causedBy(e, ErrorCode.STORAGE, "A result could not be passed on: " + e.getMessage());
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
