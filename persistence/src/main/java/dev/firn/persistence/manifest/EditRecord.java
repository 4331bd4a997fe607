package dev.firn.persistence.manifest;

import dev.firn.persistence.version.CarriedRows;
import dev.firn.persistence.version.Edit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The contents of an edit's file.
 *
 * @param parts what it does to each part of the table
 * @param inserted the added files whose rows consumers have not seen
 * @param deleted files that hold the rows which consumers must take back
 */
public record EditRecord(Map<Integer, PartEdit> parts, List<DataFile> inserted, List<LiveFile> deleted) {
    /**
     * The edit of one part.
     *
     * @param deletes by the first position of the file as the writer saw it, which compaction may since have merged
     */
    public record PartEdit(List<DataFile> added, Map<Long, Deletes> deletes) {}

    /** What an edit with carried rows would have written. */
    static EditRecord carrying(Edit edit, CarriedRows rows) {
        List<DataFile> added = List.of(DataFile.carrying(edit, rows));
        return new EditRecord(Map.of(Layout.VISIBLE, new PartEdit(added, Map.of())), added, List.of());
    }

    /** Every file that the edit refers to. */
    public Set<String> names() {
        Set<String> names = new HashSet<>();
        for (PartEdit part : parts.values()) {
            part.added().forEach(file -> names.add(file.name()));
            part.deletes().values().forEach(deletes -> names.addAll(deletes.files()));
        }
        deleted.forEach(file -> names.addAll(file.names()));
        return names;
    }

    public static DataFile placed(DataFile file, long firstPosition) {
        return file.spanning(firstPosition + file.first(), firstPosition + file.last());
    }
}
