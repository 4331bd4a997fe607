package dev.firn.persistence.load.read;

import dev.firn.persistence.load.text.CsvWriter;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Records written again in the scratch folder, numbered and in a spelling that leaves nothing to interpret. */
final class PlainCopy implements AutoCloseable {
    private final Path path;
    private final CsvWriter out;
    private boolean used;

    PlainCopy(ReadPass reading) throws IOException {
        this.path = reading.newScratchFile();
        this.out = new CsvWriter(Files.newOutputStream(path));
    }

    /** The caller writes the fields and ends the record. */
    CsvWriter begin(int file, long row, long line) {
        used = true;
        out.number(file);
        out.number(row);
        out.number(line);
        return out;
    }

    /** Once closed: its records, with so many fields of text, if it has any. */
    Optional<Records> records(int width) {
        String columns = IntStream.rangeClosed(1, Records.LOCATORS + width)
                .mapToObj(i -> Sql.field(i) + (i <= Records.LOCATORS ? ": 'BIGINT'" : ": 'VARCHAR'"))
                .collect(Collectors.joining(", "));
        String relation = "read_csv(" + Sql.path(path.toString()) + ", columns = {" + columns
                + "}, delim = ',', quote = '\"', escape = '\"', new_line = '\\n', compression = 'none', "
                + commonOptions(out.longestRecord()) + ")";
        return used ? Optional.of(Records.scan(relation, Collections.nCopies(width, SqlType.TEXT))) : Optional.empty();
    }

    /** Leaves DuckDB's reader nothing to guess. */
    static String commonOptions(int longestRecord) {
        int line = Math.max(256 * 1024, longestRecord + 1024);
        return "auto_detect = false, header = false, hive_partitioning = false, strict_mode = true,"
                + " allow_quoted_nulls = false, max_line_size = " + line + ", buffer_size = "
                + Math.max(8 << 20, 2L * line);
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
