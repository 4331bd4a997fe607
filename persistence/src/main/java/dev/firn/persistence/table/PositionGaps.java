package dev.firn.persistence.table;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import dev.firn.persistence.executor.BatchTransfer;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.index.IndexedField;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Fragment;
import dev.firn.persistence.manifest.Positions;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.manifest.Slice;
import dev.firn.planner.plan.Source;
import java.util.List;

/**
 * The positions within a merged file's range that it has no row for. A merge drops removed rows and forgets them, while an
 * index may still have their entries. Files never change, so each is read once.
 */
final class PositionGaps {
    private record Place(String table, String file, long first) {}

    private final TableStore store;
    private final Cache<Place, Positions> cache = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(Runtime.getRuntime().maxMemory() / 64)
            .<Place, Positions>weigher((place, gaps) -> Ints.saturatedCast(256 + gaps.bytes()))
            .build();

    PositionGaps(TableStore store) {
        this.store = store;
    }

    Positions of(Workspace workspace, String table, Slice slice) {
        if (slice.fragment().rows() == slice.positions().length()) {
            return Positions.NONE;
        }
        if (!(slice.fragment() instanceof DataFile file)) {
            return read(workspace, table, slice);
        }
        Place place = new Place(table, file.name(), slice.first());
        Positions gaps = cache.getIfPresent(place);
        if (gaps == null) {
            gaps = read(workspace, table, slice);
            cache.put(place, gaps);
        }
        return gaps;
    }

    private Positions read(Workspace workspace, String table, Slice slice) {
        Fragment fragment = slice.fragment();
        Slice whole = new Slice(fragment, slice.positions(), slice.shift(), Positions.NONE, null, fragment.rows(), 0);
        Source source = workspace.attach(store.source(workspace, RowSet.of(table, List.of(whole)), new ReadCounter()));
        Positions.Builder present = new Positions.Builder();
        String query = workspace.prepare(IndexedField.scan(source, List.of(IndexedField.POSITION)));
        BatchTransfer.forEachLong(workspace.duckDb(), query, present::add);
        return Positions.of(List.of(slice.positions())).minus(present.build());
    }
}
