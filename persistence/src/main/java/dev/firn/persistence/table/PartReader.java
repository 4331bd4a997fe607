package dev.firn.persistence.table;

import com.google.common.base.Suppliers;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.index.IndexReader;
import dev.firn.persistence.index.Standpoint;
import dev.firn.persistence.manifest.Positions;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.manifest.TableImage;
import dev.firn.persistence.version.Version;
import dev.firn.planner.plan.Lists;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells an index which of its entries are rows of one version.  */
final class PartReader implements IndexReader {
    private final Workspace workspace;
    private final TableStore store;
    private final Version version;
    private final int part;
    private final RowSet rows;
    private final List<Slice> live;
    private final @Nullable LongPredicate[] tests;
    private final Supplier<Standpoint> standpoint;

    PartReader(Workspace workspace, TableStore store, Version version, int part, RowSet rows) {
        this.workspace = workspace;
        this.store = store;
        this.version = version;
        this.part = part;
        this.rows = rows;
        live = Lists.filter(rows.slices(), slice -> slice.retired() == 0);
        tests = new LongPredicate[live.size()];
        standpoint = Suppliers.memoize(() -> Standpoint.of(version, part, store.image(version)));
    }

    @Override
    public String table() {
        return version.table();
    }

    @Override
    public int part() {
        return part;
    }

    @Override
    public Standpoint standpoint() {
        return standpoint.get();
    }

    @Override
    public boolean hasHad(Standpoint.Witness earlier) {
        TableImage image = store.image(version);
        return image.manifest().horizon() <= earlier.version()
                && earlier.version() <= version.latest()
                && image.entry(earlier.version()).stamp() == earlier.stamp();
    }

    @Override
    public Presence presence(long position) {
        if (!rows.has(position)) {
            return Presence.LATER;
        }
        int place = Slice.holder(live, position);
        if (place < 0) {
            return Presence.REMOVED;
        }
        return test(place).test(position) ? Presence.LIVE : Presence.REMOVED;
    }

    @Override
    public void prepare() {
        for (int place = 0; place < live.size(); place++) {
            test(place);
        }
    }

    private LongPredicate test(int place) {
        LongPredicate test = tests[place];
        if (test == null) {
            test = test(live.get(place));
            tests[place] = test;
        }
        return test;
    }

    /** The two sets of removed positions are not joined, which would take time in proportion to the file. */
    private LongPredicate test(Slice slice) {
        String file = slice.removedFile();
        Positions earlier = file == null ? Positions.NONE : store.folders().read(table(), file, Positions.class);
        Positions merged = store.gaps().of(workspace, table(), slice);
        return position ->
                !slice.removed().contains(position) && !earlier.contains(position) && !merged.contains(position);
    }

    /** How many live rows there are from a position on. Any in a file count as too many, since they may not be cached. */
    long rowsFrom(long position) {
        long count = 0;
        for (int i = live.size() - 1; i >= 0 && live.get(i).last() >= position; i--) {
            // Each slice costs a scan as much as a few dozen rows.
            count += live.get(i).isInline() ? Math.max(live.get(i).rows(), 32) : Integer.MAX_VALUE;
        }
        return count;
    }
}
