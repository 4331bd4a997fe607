package dev.firn.persistence.manifest;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Applies edits to a layout. It copies the layout once, however many they are. */
public final class LayoutEditor {
    private final Map<Integer, List<Slice>> parts = new TreeMap<>();
    private final List<Slice> history;
    private final List<Slice> restated;

    public LayoutEditor(Layout layout) {
        layout.parts().forEach((part, slices) -> parts.put(part, new ArrayList<>(slices)));
        history = new ArrayList<>(layout.history());
        restated = new ArrayList<>(layout.restated());
    }

    /**
     * Applies an edit that has been placed.
     *
     * @param version the first that lacks the rows which it removes
     */
    public void apply(EditRecord edit, long version) {
        edit.retired().forEach(slice -> history.add(slice.retiredIn(version)));
        edit.parts().forEach((part, change) -> {
            List<Slice> live = parts.computeIfAbsent(part, absent -> new ArrayList<>());
            remove(live, change.removed());
            for (EditRecord.Cleared cleared : change.cleared()) {
                List<Slice> gone = clear(live, cleared);
                if (part == Layout.VISIBLE) {
                    gone.forEach(slice -> (cleared.restated() ? restated : history).add(slice.retiredIn(version)));
                }
            }
            live.addAll(change.added());
        });
    }

    private static void remove(List<Slice> live, Positions removed) {
        long next = removed.ceiling(0);
        while (next >= 0) {
            int index = Slice.holder(live, next);
            if (index < 0) {
                throw mismatch();
            }
            Slice slice = live.get(index);
            Positions own = removed.within(slice.positions());
            if (own.count() > slice.rows()) {
                throw mismatch();
            }
            live.set(index, slice.without(own, slice.rows() - own.count()));
            next = removed.ceiling(slice.last() + 1);
        }
    }

    /** A merge may have joined the last of the rows with later ones. That file then stays, and is also history. */
    private static List<Slice> clear(List<Slice> live, EditRecord.Cleared cleared) {
        List<Slice> gone = new ArrayList<>();
        long left = cleared.rows();
        for (int i = 0; i < live.size() && left > 0; i++) {
            Slice slice = live.get(i);
            if (slice.rows() > 0 && slice.positions().overlaps(cleared.positions())) {
                long taken = Math.min(left, slice.rows());
                long end = Math.min(cleared.positions().last(), slice.last());
                if (taken < slice.rows() && end == slice.last()) {
                    throw mismatch();
                }
                boolean all = taken == slice.rows();
                gone.add(all ? slice : slice.without(between(end + 1, slice.last()), taken));
                live.set(i, slice.without(all ? Positions.NONE : between(slice.first(), end), slice.rows() - taken));
                left -= taken;
            }
        }
        if (left > 0) {
            throw mismatch();
        }
        return gone;
    }

    private static Positions between(long first, long last) {
        return Positions.of(List.of(new Extent(first, last)));
    }

    private static SqlException mismatch() {
        return new SqlException(ErrorCode.ROW_ID_CHECK, "A commit removes rows that its table does not have.");
    }

    public Layout layout() {
        return new Layout(parts, history, restated)
                .map(live -> Lists.filter(live, slice -> slice.rows() > 0), List::copyOf);
    }
}
