package dev.firn.persistence.table;

import dev.firn.persistence.manifest.Deletes;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.LiveFile;
import dev.firn.planner.plan.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The contents of a compaction's file: files as they were, and what can stand in for them. */
record CompactionRecord(List<Swap> swaps) {
    record Swap(int part, List<LiveFile> sources, LiveFile result) {}

    /** The layout with the swaps made, carrying over what was deleted from the sources meanwhile. */
    Layout applyTo(Layout layout) {
        Layout swapped = layout;
        for (Swap swap : swaps) {
            Map<String, LiveFile> files = new HashMap<>();
            swapped.files(swap.part()).forEach(live -> files.put(live.file().name(), live));
            Deletes deletes = swap.result().deletes();
            for (LiveFile source : swap.sources()) {
                LiveFile now = files.remove(source.file().name());
                deletes = deletes.plus(
                        now == null ? source.allRows() : now.deletes().since(source.deletes()));
            }
            swapped = swapped.with(
                    swap.part(),
                    Lists.plus(files.values(), new LiveFile(swap.result().file(), deletes)));
        }
        return swapped;
    }
}
