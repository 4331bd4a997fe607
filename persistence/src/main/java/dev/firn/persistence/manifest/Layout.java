package dev.firn.persistence.manifest;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The files of a table at one commit, for each part in order of position. Part 0 is what readers see; the rest is hidden state. */
public record Layout(Map<Integer, List<LiveFile>> parts) {
    public static final int VISIBLE = 0;
    public static final Layout EMPTY = new Layout(Map.of());

    public List<LiveFile> files(int part) {
        return parts.getOrDefault(part, List.of());
    }

    public long rows(int part) {
        return files(part).stream().mapToLong(LiveFile::rows).sum();
    }

    public long bytes(int part) {
        return files(part).stream().mapToLong(live -> live.file().bytes()).sum();
    }

    public Stream<String> names() {
        return parts.values().stream().flatMap(List::stream).flatMap(file -> file.names().stream());
    }

    public Layout with(int part, List<LiveFile> files) {
        Map<Integer, List<LiveFile>> changed = new TreeMap<>(parts);
        changed.put(
                part,
                files.stream()
                        .filter(file -> file.rows() > 0)
                        .sorted(Comparator.comparingLong(live -> live.file().first()))
                        .toList());
        changed.values().removeIf(List::isEmpty);
        return new Layout(changed);
    }

    Layout apply(EditRecord edit, long firstPosition) {
        Layout layout = this;
        for (var part : edit.parts().entrySet()) {
            List<LiveFile> files = new ArrayList<>(files(part.getKey()));
            part.getValue().deletes().forEach((position, deletes) -> {
                int index = holder(files, position);
                LiveFile live = files.get(index);
                files.set(index, new LiveFile(live.file(), live.deletes().plus(deletes)));
            });
            part.getValue().added().forEach(file -> files.add(LiveFile.whole(EditRecord.placed(file, firstPosition))));
            layout = layout.with(part.getKey(), files);
        }
        return layout;
    }

    /** The last file whose range covers the position. A transaction's file can commit inside a merged file's range. */
    private static int holder(List<LiveFile> files, long position) {
        for (int i = files.size() - 1; i >= 0; i--) {
            DataFile file = files.get(i).file();
            if (file.first() <= position && position <= file.last()) {
                return i;
            }
        }
        throw new SqlException(ErrorCode.ROW_ID_CHECK, "A commit deletes rows of a file that its table does not have.");
    }
}
