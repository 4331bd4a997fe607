package dev.firn.persistence.table;

import dev.firn.persistence.executor.ScanSource;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Deletes;
import dev.firn.persistence.manifest.LiveFile;
import dev.firn.planner.plan.ErrorDetail;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.print.Printer;
import dev.firn.planner.print.Relations;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the files of a table that a scan needs, and writes the SQL that reads them. {@code read_parquet} forces the
 * first file's types on the rest, silently rounding, so files are grouped by their types and each group is cast.
 */
final class FileRelation implements ScanSource {
    private static final String POSITION = Sql.field(Plan.Scan.POSITION);

    /** Searching a list this short for each row costs less than planning a join. */
    private static final int MOST_SEARCHED = 24;

    private record Shape(
            List<Optional<String>> types,
            List<Integer> withNanos,
            boolean inStore,
            boolean storesPosition,
            boolean hasDeletes) {}

    /**
     * Files of one shape that are read together.
     *
     * @param range a condition that picks some row groups of a single file; null to read all
     */
    private record Part(List<LiveFile> files, @Nullable String range) {}

    /** Gives the row groups of a file that can meet a condition, if it knows. */
    interface Finder {
        Optional<List<SearchIndex.Group>> groups(DataFile file, Plan.Scan scan, Expr condition);
    }

    private final Path folder;
    private final Finder finder;
    private final List<LiveFile> files;
    private final Width width;
    private final boolean careful;
    private final ReadCounter counter;

    FileRelation(Path folder, List<LiveFile> files, Workspace workspace, ReadCounter counter) {
        this(folder, files, workspace, counter, (file, scan, condition) -> Optional.empty());
    }

    FileRelation(Path folder, List<LiveFile> files, Workspace workspace, ReadCounter counter, Finder finder) {
        this.finder = finder;
        this.folder = folder;
        this.files = files;
        this.careful = workspace.isCareful();
        this.width = workspace.width();
        this.counter = counter;
    }

    @Override
    public boolean findsNothing(Plan.Scan scan, Expr condition) {
        return files.stream().noneMatch(live -> new Pruning(scan, live.file()).mayHold(condition));
    }

    @Override
    public Selection select(Plan.Scan scan, Expr condition) {
        List<Part> parts = new ArrayList<>();
        Map<Shape, List<LiveFile>> whole = new LinkedHashMap<>();
        long before = counter.rows();
        for (LiveFile live : files) {
            DataFile file = live.file();
            if (!new Pruning(scan, file).mayHold(condition)) {
                continue;
            }
            Optional<List<SearchIndex.Group>> few =
                    finder.groups(file, scan, condition).filter(found -> rows(found) * 2 <= file.rows());
            if (few.isEmpty()) {
                counter.count(file);
                KeyRanges.of(file, scan, condition)
                        .ifPresentOrElse(
                                ranges -> ranges.forEach(range -> parts.add(new Part(List.of(live), range))),
                                () -> whole.computeIfAbsent(shape(scan, live), shape -> new ArrayList<>())
                                        .add(live));
            } else if (!few.get().isEmpty()) {
                counter.count(file, rows(few.get()));
                few.get().forEach(group -> parts.add(new Part(List.of(live), range(file, group))));
            }
        }
        whole.values().forEach(alike -> parts.add(new Part(alike, null)));
        List<LiveFile> chosen = Lists.flatMap(parts, Part::files);
        String sql = parts.isEmpty()
                ? Printer.print(
                        new Plan.Values(scan.columns(), List.of()),
                        Lists.map(scan.fields(), Sql::field),
                        width,
                        Relations.SCRATCH,
                        ErrorDetail.RAISED)
                : Lists.join(" UNION ALL ", parts, part -> sql(scan, condition, part));
        return new Selection(
                "(" + sql + ")",
                chosen.stream()
                        .flatMap(FileRelation::namesInStore)
                        .map(folder::resolve)
                        .toList(),
                counter.rows() - before,
                chosen.stream().anyMatch(live -> live.deletes().rows() > 0));
    }

    private static Stream<String> namesInStore(LiveFile live) {
        return Stream.concat(
                live.file().inStore() ? Stream.of(live.file().name()) : Stream.empty(),
                live.deletes().files().stream());
    }

    private String rows(Plan.Scan scan, Part part) {
        List<DataFile> alike = Lists.map(part.files(), LiveFile::file);
        if (!alike.get(0).inStore()) {
            return CarriedCells.relation(alike, scan.fields());
        }
        String all = parquet(folder, Lists.map(alike, DataFile::name));
        return part.range() == null ? all : "(SELECT *, file_row_number FROM " + all + " WHERE " + part.range() + ")";
    }

    private static long rows(List<SearchIndex.Group> groups) {
        return Lists.sum(groups, SearchIndex.Group::rows);
    }

    /** A condition for one row group, which DuckDB finds by the range of its row numbers or positions. */
    private static String range(DataFile file, SearchIndex.Group group) {
        return file.stores(Plan.Scan.POSITION)
                ? POSITION + " BETWEEN " + group.first() + " AND " + group.last()
                : "file_row_number BETWEEN " + (group.first() - file.first()) + " AND " + (group.last() - file.first());
    }

    private static Shape shape(Plan.Scan scan, LiveFile live) {
        return new Shape(
                Lists.map(
                        scan.fields(),
                        field -> Optional.ofNullable(live.file().columns().get(field))
                                .map(DataFile.Range::physical)),
                Lists.filter(scan.fields(), field -> StoredTimes.hasNanos(live.file(), field)),
                live.file().inStore(),
                live.file().stores(Plan.Scan.POSITION),
                live.deletes().rows() > 0);
    }

    private String sql(Plan.Scan scan, Expr condition, Part part) {
        List<LiveFile> group = part.files();
        DataFile sample = group.get(0).file();
        String first = first(group);
        String position = sample.stores(Plan.Scan.POSITION) || !sample.inStore()
                ? "d." + POSITION
                : "(" + first + " + d.file_row_number)";
        List<String> items = Lists.zip(scan.fields(), scan.columns(), (field, column) -> {
            String value = switch (field) {
                case Plan.Scan.FILE -> first;
                case Plan.Scan.POSITION -> position;
                case Plan.Scan.ROW_ID ->
                    sample.stores(field) ? "COALESCE(d." + Sql.field(field) + ", " + position + ")" : position;
                default -> stored(sample, field, column.type());
            };
            return value + " AS " + Sql.field(field);
        });
        Deletes deletes = group.stream().map(LiveFile::deletes).reduce(Deletes.NONE, Deletes::plus);
        List<String> where =
                new ArrayList<>(width.hasNanos() ? StoredTimes.hints("d", sample, scan, condition) : List.of());
        String from = rows(scan, part) + " AS d";
        if (isShortList(deletes)) {
            where.add("NOT list_contains(CAST('" + deletes.positions() + "' AS BIGINT[]), " + position + ")");
        } else if (deletes.rows() > 0) {
            from += " ANTI JOIN (" + positions(folder, deletes) + ") AS x ON x." + POSITION + " = " + position;
        }
        String select = "SELECT " + (items.isEmpty() ? "1 AS f0" : String.join(", ", items)) + " FROM " + from
                + (where.isEmpty() ? "" : " WHERE " + String.join(" AND ", where));
        return deletes.rows() > 0 && careful ? "SELECT * FROM (" + select + " OFFSET 0)" : select;
    }

    /** The first position of each row's file. */
    private static String first(List<LiveFile> group) {
        if (!group.get(0).file().inStore()) {
            return "d." + Sql.field(Plan.Scan.FILE);
        }
        return group.size() == 1
                ? "CAST(" + group.get(0).file().first() + " AS BIGINT)"
                : "CAST(" + Lists.map(group, live -> live.file().first())
                        + " AS BIGINT[])[CAST(d.file_index AS BIGINT) + 1]";
    }

    private static boolean isShortList(Deletes deletes) {
        return deletes.rows() > 0
                && deletes.rows() <= MOST_SEARCHED
                && deletes.files().isEmpty()
                && deletes.spans().isEmpty();
    }

    private String stored(DataFile file, int field, SqlType type) {
        DataFile.Range range = file.columns().get(field);
        boolean hasNanos = StoredTimes.hasNanos(file, field);
        if (range != null && type.holdsTimeOfDay() && (hasNanos || width.hasNanos())) {
            return StoredTimes.joined("d", field, type, width, hasNanos);
        }
        String wanted = width.physical(type);
        String value = range == null ? "NULL" : "d." + Sql.field(field);
        return range != null && range.physical().equals(wanted) ? value : "CAST(" + value + " AS " + wanted + ")";
    }

    /** A query for the deleted positions. The caller must borrow the files that list them. */
    static String positions(Path folder, Deletes deletes) {
        List<String> sources = new ArrayList<>();
        if (!deletes.positions().isEmpty()) {
            // One string parses far faster than a literal for each position.
            String listed = Lists.join(",", deletes.positions(), String::valueOf);
            sources.add("SELECT CAST(unnest(string_split('" + listed + "', ',')) AS BIGINT) AS " + POSITION);
        }
        deletes.files().forEach(name -> sources.add("SELECT " + POSITION + " FROM " + parquet(folder, List.of(name))));
        deletes.spans()
                .forEach(span -> sources.add("SELECT range AS " + POSITION + " FROM range(" + span.first() + ", "
                        + (span.last() + 1) + ")"));
        return String.join(" UNION ALL ", sources);
    }

    private static String parquet(Path folder, List<String> names) {

        return "read_parquet(" + Lists.map(names, name -> Sql.path(folder + "/" + name))
                + ", hive_partitioning = false)";
    }
}
