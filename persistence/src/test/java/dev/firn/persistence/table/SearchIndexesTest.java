package dev.firn.persistence.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.work.Storage;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.InternalOperation;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has the executor count the row groups that point lookups read, of 200 whose keys lie in no order. */
class SearchIndexesTest {
    private static final int GROUP = 2048;
    private static final int ROWS = 200 * GROUP;
    private static final List<Field> FIELDS =
            List.of(Field.of(1, "ID", SqlType.INTEGER), Field.of(2, "CODE", SqlType.TEXT));
    private static final InternalOperation SCATTER = new InternalOperation("SCATTER", "(%1$s * 7919) %% " + ROWS);
    private static final AtomicLong CLOCK = new AtomicLong(1);

    private static Executor executor;
    private static TableStore store;
    private static SearchIndexes indexes;

    private final String table = CatalogObject.newId();
    private final Source.Table source = new Source.Table(table, "T", null);
    private final Plan.Scan scan = Plan.Scan.of(source, FIELDS);
    private Version version = Version.empty(table);

    private record Read(List<List<Object>> rows, long groups) {}

    @BeforeAll
    static void start(@TempDir Path folder) {
        Path root = folder.resolve("tables");
        executor = new Executor(ExecutorSettings.defaults(root, folder.resolve("scratch")));
        store = new TableStore(
                new FolderStore(),
                root,
                new TestCommitLog(),
                CLOCK::incrementAndGet,
                new Tuning(GROUP, 50, 0, Width.NARROW, 0, 1024));
        indexes = new SearchIndexes(store, new FolderStore(), executor);
    }

    @AfterAll
    static void stop() {
        indexes.close();
        executor.close();
    }

    @Test
    void aLookupReadsAFewRowGroupsOnceItsIndexesAreBuilt() {
        insert(0, ROWS);
        assertThat(read(idIn(123_456), List.of()).groups()).isGreaterThan(190);
        assertThat(read(idIn(123_456), FIELDS).rows()).hasSize(1);
        await().atMost(Duration.ofSeconds(60))
                .until(() -> read(idIn(123_456), FIELDS).groups() <= 3);

        run(workspace -> {
            indexes.complete(workspace, version, FIELDS);
            return table;
        });
        Expr byCode = Logic.EQUAL.of(scan.column(2), Expr.Literal.text("77"));
        for (Expr lookup : List.of(idIn(0), idIn(5, ROWS - 1), idIn(-1), byCode)) {
            Read searched = read(lookup, FIELDS);
            assertThat(searched.rows())
                    .containsExactlyInAnyOrderElementsOf(read(lookup, List.of()).rows());
            assertThat(searched.groups()).isBetween((long) searched.rows().size(), 4L);
        }
    }

    @Test
    void indexesFollowCompactionAndAreSweptAfterTheirFiles() throws IOException {
        IntStream.range(0, 8).forEach(i -> insert(i * 4L * GROUP, 4L * GROUP));
        run(workspace -> {
            indexes.complete(workspace, version, FIELDS);
            return table;
        });
        TableMaintenance maintenance = new TableMaintenance(store, executor);
        Storage.Expiry none = new Storage.Expiry(1, 0);
        version = version.install(maintenance.checkpoint(version, null, none));
        version = version.install(
                maintenance.checkpoint(version, maintenance.compact(version).orElseThrow(), none));
        await().atMost(Duration.ofSeconds(60))
                .until(() -> read(idIn(7919 * 20), FIELDS).groups() <= 2);
        assertThat(read(idIn(7919 * 20), FIELDS).rows()).hasSize(1);

        maintenance.sweep(version, Long.MAX_VALUE, 2);
        try (Stream<Path> files = Files.list(store.folder(table))) {
            List<Path> left =
                    files.filter(file -> file.toString().endsWith(".search")).toList();
            assertThat(left).hasSize(1);
            byte[] bytes = Files.readAllBytes(left.get(0));
            assertThat(SearchIndex.decode(bytes)).isPresent();
            bytes[bytes.length / 2] ^= 1;
            assertThat(SearchIndex.decode(bytes)).isEmpty();
        }
    }

    private Expr idIn(long... ids) {
        return Logic.IN.of(Lists.concat(
                List.of(scan.column(1)),
                LongStream.of(ids).mapToObj(Expr.Literal::count).toList()));
    }

    private void insert(long first, long rows) {
        Column ordinal = Column.fresh("n", SqlType.COUNT);
        Expr id = SCATTER.of(
                SqlType.INTEGER, new InternalOperation("SHIFT", "%1$s + " + first).of(SqlType.COUNT, ordinal));
        Plan plan = new Plan.Project(
                new Plan.Series(ordinal, rows),
                List.of(
                        Assignment.fresh("id", id),
                        Assignment.fresh("code", new InternalOperation("TEXT", "%1$s").of(SqlType.TEXT, id))));
        Edit written =
                run(workspace -> store.insert(workspace, table, FIELDS, plan)).orElseThrow();
        version = version.with(version.next(List.of(written), CLOCK.incrementAndGet()));
    }

    private Read read(Expr condition, List<Field> searched) {
        return run(workspace -> {
            indexes.attach(workspace, source, version, searched, new ReadCounter());
            Plan lookup = new Plan.Filter(scan, condition);
            String profile = workspace
                    .duckDb()
                    .query(
                            "EXPLAIN ANALYZE " + workspace.prepare(lookup),
                            result -> result.next() ? result.getString(2) : "");
            long groups = Pattern.compile("Row Groups Scanned: (\\d+)")
                    .matcher(profile)
                    .results()
                    .mapToLong(found -> Long.parseLong(found.group(1)))
                    .sum();
            return new Read(workspace.rows(lookup), groups);
        });
    }

    private static <T> T run(Function<Workspace, T> work) {
        return executor.run(Executor.Size.SMALL, new Cancellation(), work);
    }
}
