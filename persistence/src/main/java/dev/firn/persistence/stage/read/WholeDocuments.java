package dev.firn.persistence.stage.read;

import dev.firn.persistence.stage.format.FileFormat;
import dev.firn.persistence.stage.format.Options;
import dev.firn.persistence.stage.text.CanonicalLines;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** JSON files whose documents are made canonical in one pass over their bytes, so that the executor only stores them. */
final class WholeDocuments {
    private final Reading reading;
    private final Map<Integer, Path> copies = new LinkedHashMap<>();
    private int longestLine;

    WholeDocuments(Reading reading) {
        this.reading = reading;
    }

    /** Says whether it took the file, and then tells the listener its count. */
    boolean add(int file) throws IOException {
        Options options = reading.format().options();
        if (reading.numbered() || !options.flag(FileFormat.MULTI_LINE)) {
            return false;
        }
        Path path = reading.newScratchFile();
        try (CanonicalLines lines = new CanonicalLines(TextFile.open(reading, file));
                OutputStream out = Files.newOutputStream(path)) {
            if (lines.copyTo(out, options.flag(FileFormat.STRIP_OUTER_ARRAY))) {
                copies.put(file, path);
                longestLine = Math.max(longestLine, lines.longestLine());
                reading.listener().counted(file, lines.documents());
                return true;
            }
        }
        Files.delete(path);
        return false;
    }

    /** Canonical JSON holds no control character, so one can pass for the delimiter. */
    Optional<Records> records() {
        String from = "read_csv(" + Lists.map(copies.values(), path -> Sql.path(path.toString()))
                + ", columns = {c: 'VARCHAR'}, delim = '\u0001', quote = '', escape = '', new_line = '\\n', compression = 'none', "
                + PlainCopy.commonOptions(longestLine) + ")";
        List<String> values = List.of(Reading.fileNumber(copies.keySet()), "NULL::BIGINT", "NULL::BIGINT", "c");
        return copies.isEmpty()
                ? Optional.empty()
                : Optional.of(Records.select(values, from, List.of(SqlType.VARIANT)));
    }
}
