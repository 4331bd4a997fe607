package dev.firn.persistence.executor;

import com.google.common.base.Suppliers;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.Store;
import dev.firn.persistence.version.ExecutorUse;
import dev.firn.persistence.version.IndexUse;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.EmptyInputs;
import dev.firn.planner.plan.ErrorDetail;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.plan.TemporaryTable;
import dev.firn.planner.print.Printer;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.VectorTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One piece of work, with its temporary tables and files. Each step runs inline if it can, and otherwise on DuckDB. For one
 * thread, at one width.
 */
public final class Workspace implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Workspace.class);

    /** More than one full file, because a scan for nearby keys selects a whole file but reads little of it. */
    private static final long LARGE_SCAN_ROWS = 1_500_000;

    /** They are stored with every refresh. */
    private static final int MOST_INDEXES_NOTED = 16;

    private final DuckDbSession duckDb;
    private final int inlineRows;
    private final Executor.Size size;
    private final Width width;
    private final boolean careful;
    private final Cancellation cancellation;
    private final Path scratch;
    private final Store store;
    private final List<Runnable> borrowed = new ArrayList<>();
    private final AttachedSources attached = new AttachedSources();
    private final InlineSteps inline;
    private final Map<String, Source> filledBy = new HashMap<>();
    private final Map<Object, String> made = new HashMap<>();
    private final Map<List<Object>, IndexUse> indexes = new LinkedHashMap<>();
    private final EmptyInputs emptyInputs = new EmptyInputs(attached::findsNothing);
    private @Nullable Path folder;

    private boolean metLargeTable;
    private boolean metDeletes;

    Workspace(
            DuckDbInstance instance,
            int inlineRows,
            Executor.Size size,
            Width width,
            boolean careful,
            Cancellation cancellation,
            Path scratchRoot,
            Store store) {
        this.store = store;
        this.inlineRows = careful ? 0 : inlineRows;
        duckDb = new DuckDbSession(instance, width, cancellation);
        inline = new InlineSteps(this, attached, inlineRows, width);
        this.size = size;
        this.width = width;
        this.careful = careful;
        this.cancellation = cancellation;
        this.scratch = scratchRoot;
    }

    public Width width() {
        return width;
    }

    /** The width that its values have needed, on either executor. */
    public Width neededWidth() {
        return inline.width();
    }

    public Cancellation cancellation() {
        return cancellation;
    }

    /** For what a plan cannot express. */
    public DuckDbSession duckDb() {
        return duckDb;
    }

    /** The most rows that an operator of the inline executor may give. */
    public int inlineRows() {
        return inlineRows;
    }

    /** Which executors have run its steps so far. */
    public ExecutorUse executorUse() {
        return inline.use(indexes.values().stream().limit(MOST_INDEXES_NOTED).toList());
    }

    /** Notes that an index has answered a lookup. */
    public void used(IndexUse use) {
        indexes.merge(List.of(use.table(), use.part(), use.key()), use, IndexUse::plus);
    }

    /** What scans of a source read, if that has been said. */
    public Optional<ScanSource> sourceOf(Plan.Scan scan) {
        return Optional.ofNullable(attached.find(scan));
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

    /** A new path in the {@link #scratchFolder}. */
    public Path scratchFile() {
        return scratchFolder().resolve(duckDb.newName());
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

    /** Says what scans of a source read from now on. */
    public void attach(Source source, ScanSource rows) {
        attached.attach(source, rows);
    }

    /** A new source that reads the rows. */
    public Source attach(ScanSource rows) {
        Source source = new Source.Scratch(duckDb.newName());
        attach(source, rows);
        return source;
    }

    /** The rows of a plan, for DuckDB alone. It is not made until a plan that scans them is prepared. */
    public ScanSource lazySource(Supplier<Plan> plan) {
        Supplier<String> sql = Suppliers.memoize(() -> "(" + prepare(plan.get()) + ")");
        return (scan, condition) -> new ScanSource.Selection(sql.get(), List.of(), 0, false);
    }

    /** How many rows a plan gives, if it only projects or sorts a source that knows. */
    public OptionalLong knownRows(Plan plan) {
        if (plan instanceof Plan.Project || (plan instanceof Plan.Sort sort && sort.limit() == null)) {
            return knownRows(plan.inputs().get(0));
        }
        ScanSource source = plan instanceof Plan.Scan scan ? attached.find(scan) : null;
        return source == null || source.rows() == ScanSource.UNKNOWN
                ? OptionalLong.empty()
                : OptionalLong.of(source.rows());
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
        if (!isLarge() && (metLargeTable || recursesOverFiles(chosen))) {
            throw new ExecutorErrors.TooSmall();
        }
        // In narrow work an overflow only asks for wide numbers, so it must stay DuckDB's own error.
        ErrorDetail detail = careful && width.hasWideNumbers() ? ErrorDetail.ALL : ErrorDetail.RAISED;
        String sql = Printer.print(chosen.plan(), columnNames, width, chosen, detail);
        borrow(chosen.files());
        metDeletes |= chosen.hasDeletes();
        duckDb.prepared(plan);
        return sql;
    }

    /** The small instance has no threads for reading, and without them DuckDB's recursion waits for a file forever. */
    private static boolean recursesOverFiles(AttachedSources.Chosen chosen) {
        return !chosen.files().isEmpty()
                && Plans.operators(chosen.plan()).stream().anyMatch(Plan.Recursive.class::isInstance);
    }

    /** Runs a plan on the inline executor. Nothing if it needs DuckDB, or gives more rows than wanted. */
    public Optional<VectorTable> inline(Plan plan, int mostRows) {
        return inline.run(plan, mostRows).or(() -> {
            // The part that needs DuckDB may be one that cannot give a row.
            Plan rest = inlineRows == 0 ? plan : emptyInputs.reduced(plan);
            return rest.equals(plan) ? Optional.empty() : inline.run(rest, mostRows);
        });
    }

    /** Takes an action once the step that is running has succeeded inline. If it does not, DuckDB reads its inputs again. */
    public void ifInline(Runnable action) {
        inline.ifDone(action);
    }

    /** The plan's rows, as the Java values that {@link SqlType.Kind} names. */
    public List<List<@Nullable Object>> rows(Plan plan) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        forEachRow(plan, rows::add);
        return rows;
    }

    /** Hands over the plan's rows one by one, once the whole query has succeeded. */
    public void forEachRow(Plan plan, Consumer<List<@Nullable Object>> consumer) {
        VectorTable few = inline(plan, inlineRows).orElse(null);
        if (few != null) {
            IntStream.range(0, few.rows()).mapToObj(few::row).forEach(consumer);
            return;
        }
        List<SqlType> types = Lists.map(plan.columns(), Column::type);
        prepareUnlessEmpty(ResultValues.transported(plan, width))
                .ifPresent(sql -> duckDb.query(sql, result -> {
                    while (result.next()) {
                        cancellation.check();
                        consumer.accept(ResultValues.read(result, types, width));
                    }
                    return true;
                }));
    }

    /** The plan's rows on the heap, from either executor. Nothing if they are more than wanted, or too long. */
    public Optional<VectorTable> vectors(Plan plan, int mostRows) {
        return nested(plan, mostRows).or(() -> StepResult.imported(this, plan, mostRows));
    }

    /** A lookup runs steps of its own in the middle of the step that scans. */
    private Optional<VectorTable> nested(Plan plan, int mostRows) {
        return new InlineSteps(this, attached, inlineRows, width).run(plan, Math.min(inlineRows, mostRows));
    }

    /** Hands over the plan's rows a batch at a time, however many they are. It can fail after some. */
    public void forEachBatch(Plan plan, Consumer<VectorTable> consumer) {
        inline(plan, inlineRows)
                .ifPresentOrElse(
                        consumer,
                        () -> BatchQuery.of(
                                        this, plan, Lists.oneTo(plan.columns().size()))
                                .ifPresent(query ->
                                        query.stream(this, batch -> consumer.accept(StepResult.decoded(batch, plan)))));
    }

    /** Runs the plan into a temporary table. A plan that only picks columns of such a table reuses it. */
    public TemporaryTable materialize(Plan plan) {
        return materialize(plan, sql -> create(plan, sql));
    }

    /** The same for a deterministic plan. If DuckDB has run the same SQL here before, its table is reused. */
    public TemporaryTable materializeShared(Plan plan) {
        return materialize(plan, sql -> filledBy.computeIfAbsent(sql, absent -> create(plan, sql)));
    }

    private TemporaryTable materialize(Plan plan, Function<String, Source> tables) {
        Plan.Scan scan = asScan(plan);
        if (scan == null || !(attached.find(scan) instanceof StepResult)) {
            List<Column> columns = plan.columns();
            VectorTable few = inline(plan, inlineRows).orElse(null);
            if (few != null) {
                return hold(columns, few);
            }
            Source table = prepareUnlessEmpty(plan)
                    .map(tables)
                    .orElseGet(() -> attach(StepResult.inDuckDb(this, "(" + prepare(plan) + ")", columns, 0)));
            scan = new Plan.Scan(table, columns, Lists.oneTo(columns.size()));
        }
        return new TemporaryTable(scan, attached.of(scan).rows());
    }

    /** Makes a temporary table of rows that are on the heap. */
    public TemporaryTable hold(List<Column> columns, VectorTable rows) {
        Source source = attach(StepResult.onHeap(this, rows));
        return new TemporaryTable(new Plan.Scan(source, columns, Lists.oneTo(columns.size())), rows.rows());
    }

    /** Runs the plan into a table that only DuckDB reads. Its source is its name, for SQL of the caller's own. */
    public TemporaryTable createTable(Plan plan) {
        String name = duckDb.newName();
        long rows = duckDb.create(name, prepare(plan));
        List<Column> columns = plan.columns();
        return new TemporaryTable(new Plan.Scan(new Source.Scratch(name), columns, Lists.oneTo(columns.size())), rows);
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

    private Source create(Plan plan, String query) {
        String name = duckDb.newName();
        return attach(StepResult.inDuckDb(this, name, plan.columns(), duckDb.create(name, query)));
    }

    @Override
    public void close() {
        borrowed.forEach(Runnable::run);

        try {
            duckDb.close();
            if (folder != null) {
                MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (SQLException | IOException e) {
            LOG.warn("A workspace was not cleaned up", e);
        }
    }
}
