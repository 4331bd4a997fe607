package dev.firn.persistence.migration;

import dev.firn.persistence.manifest.Extent;
import dev.firn.persistence.manifest.Layout;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The live files of each part of a table in format 1, by their first positions. Their ranges may nest: a transaction
 * could commit a file inside the range of a merged one.
 */
record OldLayout(Map<Integer, List<OldFile>> parts) {
    static final OldLayout EMPTY = new OldLayout(Map.of());

    /** A {@code .manifest} file, with the commits since the one before it. */
    record OldManifest(
            OldLayout layout, OldVersion.@Nullable Link previous, List<OldVersion.OldCommit> commits, long createdAt) {}

    /**
     * An {@code .edit} file. What it adds or deletes and does not list as a change, it has only moved.
     *
     * @param inserted the added files that readers of changes see
     * @param deleted the rows that they see go: live files that were cleared, or a file written for the purpose
     */
    record OldRecord(Map<Integer, Part> parts, List<OldFile.Rows> inserted, List<OldFile> deleted) {
        Part visible() {
            return parts.getOrDefault(Layout.VISIBLE, new Part(List.of(), Map.of()));
        }
    }

    /** The deletes go by the first position of the file that the writer saw, which may since have been merged. */
    record Part(List<OldFile.Rows> added, Map<Long, OldFile.Deletes> deletes) {}

    List<OldFile> files(int part) {
        return parts.getOrDefault(part, List.of());
    }

    OldLayout apply(OldRecord edit, long firstPosition) {
        Map<Integer, List<OldFile>> after = new TreeMap<>(parts);
        edit.parts().forEach((part, change) -> {
            List<OldFile> files = new ArrayList<>(files(part));
            change.deletes().forEach((position, deletes) -> {
                int index = holder(files, position);
                OldFile live = files.get(index);
                files.set(index, new OldFile(live.file(), live.deletes().plus(deletes)));
            });
            change.added().forEach(file -> files.add(new OldFile(file.movedBy(firstPosition), OldFile.Deletes.NONE)));
            files.removeIf(live -> live.rows() == 0);
            files.sort(Comparator.comparingLong(live -> live.file().first()));
            after.put(part, files);
        });
        return new OldLayout(after);
    }

    /** The innermost file whose range has the position. */
    private static int holder(List<OldFile> files, long position) {
        for (int i = files.size() - 1; i >= 0; i--) {
            if (files.get(i).file().positions().encloses(new Extent(position, position))) {
                return i;
            }
        }
        throw new SqlException(ErrorCode.ROW_ID_CHECK, "A commit deletes rows of a file that its table does not have.");
    }
}
