package dev.firn.persistence.table;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.store.Store;
import dev.firn.persistence.thread.Threads;
import dev.firn.persistence.version.Version;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Lookup;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Field;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the row groups that can hold the values of a point lookup. An index is a file beside its data file, derived from
 * it and swept away after it. No commit waits for one: a lookup that misses an index reads the data file, and has the index
 * built in the background.
 */
public final class SearchIndexes implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SearchIndexes.class);
    private static final Pattern ENDING = Pattern.compile("\\.\\d+\\.search$");

    /** Among more values, nearly every row group holds one, or seems to. */
    private static final int MOST_VALUES = 256;

    private record Cached(SearchIndex index, int bytes) {}

    private final TableStore tables;
    private final Store store;
    private final Executor executor;
    private final Cache<Path, Cached> cache = CacheBuilder.newBuilder()
            .maximumWeight(Runtime.getRuntime().maxMemory() / 16)
            .<Path, Cached>weigher((path, cached) -> cached.bytes())
            .build();
    private final Map<Path, Cancellation> building = new ConcurrentHashMap<>();
    private final ExecutorService builder = Executors.newSingleThreadExecutor(Threads.named("firn-search"));

    public SearchIndexes(TableStore tables, Store store, Executor executor) {
        this.tables = tables;
        this.store = store;
        this.executor = executor;
    }

    public static boolean isIndex(Path file) {
        String name = String.valueOf(file.getFileName());
        return WriteAttempt.startOf(name).isPresent() && ENDING.matcher(name).find();
    }

    /** The data file that an index belongs to, or else the name itself. */
    static String dataFileOf(String name) {
        return ENDING.matcher(name).replaceFirst("");
    }

    /** As {@link TableStore#attach}, for a table with these searched fields. */
    public void attach(Workspace workspace, Source source, Version version, List<Field> searched, ReadCounter counter) {
        workspace.attach(
                source,
                new RowSetSource(
                        workspace,
                        tables,
                        tables.rows(version),
                        counter,
                        (file, scan, condition) -> narrow(version.table(), file, searched, scan, condition)));
    }

    /** Builds every index that a version lacks. */
    public void complete(Workspace workspace, Version version, List<Field> searched) {
        for (Slice live : tables.rows(version).slices()) {
            for (Field field : searched) {
                if (deservesIndex(live, field)
                        && find(path(version.table(), live, field)).isEmpty()) {
                    build(workspace, version.table(), live, field);
                }
            }
        }
    }

    private boolean deservesIndex(Slice slice, Field field) {
        return slice.fragment() instanceof DataFile file
                && slice.retired() == 0
                && file.stores(field.id())
                && file.rows() * 8 >= tables.tuning().rowGroupRows();
    }

    private Path path(String table, Slice file, Field field) {
        return tables.folder(table).resolve(((DataFile) file.fragment()).name() + "." + field.id() + ".search");
    }

    private Optional<List<SearchIndex.Group>> narrow(
            String table, Slice file, List<Field> searched, Plan.Scan scan, Expr condition) {
        List<SearchIndex.Group> candidates = null;
        for (Expr term : Logic.conjuncts(condition)) {
            Lookup lookup = Lookup.of(term)
                    .filter(found -> found.values().size() <= MOST_VALUES)
                    .orElse(null);
            for (Field field : searched) {
                if (lookup == null
                        || !scan.fields().contains(field.id())
                        || !scan.column(field.id()).equals(lookup.column())
                        || !deservesIndex(file, field)) {
                    continue;
                }
                Optional<SearchIndex> index = find(path(table, file, field));
                if (index.isEmpty()) {
                    buildLater(table, file, field);
                    continue;
                }
                List<SearchIndex.Group> known = candidates;
                candidates = Lists.filter(
                        index.get().groups(),
                        group -> (known == null || known.stream().anyMatch(other -> other.first() == group.first()))
                                && lookup.values().stream().anyMatch(group::mayHold));
            }
        }
        return Optional.ofNullable(candidates);
    }

    private Optional<SearchIndex> find(Path path) {
        Cached cached = cache.getIfPresent(path);
        if (cached != null || building.containsKey(path)) {
            return Optional.ofNullable(cached).map(Cached::index);
        }
        try {
            byte[] bytes = store.read(path).orElse(new byte[0]);
            Optional<SearchIndex> index = SearchIndex.decode(bytes);
            index.ifPresent(found -> cache.put(path, new Cached(found, bytes.length)));
            return index;
        } catch (IOException e) {
            LOG.warn("Cannot read the search index {}", path, e);
            return Optional.empty();
        }
    }

    private void build(Workspace workspace, String table, Slice file, Field field) {
        Path path = path(table, file, field);
        try {
            SearchIndex index = SearchIndex.build(workspace, tables, table, file, field);
            byte[] bytes = index.encode();
            store.write(path, bytes);
            cache.put(path, new Cached(index, bytes.length));
        } catch (IOException e) {
            throw Io.failure(e, "Cannot write " + path + ": " + e.getMessage());
        }
    }

    private synchronized void buildLater(String table, Slice file, Field field) {
        Path path = path(table, file, field);
        Cancellation cancellation = new Cancellation();
        if (builder.isShutdown() || building.putIfAbsent(path, cancellation) != null) {
            return;
        }
        builder.execute(() -> {
            try {
                executor.run(Executor.Size.LARGE, cancellation, workspace -> {
                    build(workspace, table, file, field);
                    return path;
                });
            } catch (SqlException e) {
                // The file may have been compacted or dropped. If not, the next lookup asks again.
                LOG.debug("The search index {} was not built", path, e);
            } finally {
                building.remove(path);
            }
        });
    }

    @Override
    public void close() {
        synchronized (this) {
            builder.shutdown();
        }
        building.values().forEach(Cancellation::cancel);
        Threads.awaitEnd(builder);
    }
}
