package dev.firn.persistence.manifest;

import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import java.util.List;

/** A data file less its deleted rows. */
public record LiveFile(DataFile file, Deletes deletes) {
    public static LiveFile whole(DataFile file) {
        return new LiveFile(file, Deletes.NONE);
    }

    public long rows() {
        return file.rows() - deletes.rows();
    }

    /** Deletes every remaining row, and none that compaction may put beside them. */
    public Deletes allRows() {
        return file.stores(Plan.Scan.POSITION)
                ? Deletes.inFiles(rows(), List.of(file.name()))
                : new Deletes(rows(), List.of(), List.of(), List.of(new Deletes.Span(file.first(), file.last())));
    }

    /** The files that reading it needs. */
    public List<String> names() {
        return file.inStore() ? Lists.plus(deletes.files(), file.name()) : deletes.files();
    }
}
