package dev.firn.persistence.load.read;

import dev.firn.persistence.load.stage.FileErrors;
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

/** A scratch copy of records, numbered, as unambiguous CSV. */
final class PlainCopy implements AutoCloseable {
    /** Reads one file of a pass, and may write its records to the copy. */
    interface FileReader {
        void read(int file, PlainCopy copy) throws IOException;
    }

    private final Path path;
    private final CsvWriter out;
    private boolean used;

    private PlainCopy(ReadPass pass) throws IOException {
        this.path = pass.newScratchFile();
        this.out = new CsvWriter(Files.newOutputStream(path));
    }

    /** Hands each file to the reader in turn, and returns the records that it copied, as text fields, if there are any. */
    static Optional<Records> of(ReadPass pass, FileReader reader) {
        try (PlainCopy copy = new PlainCopy(pass)) {
            for (int file = 0; file < pass.files().size(); file++) {
                pass.listener().starting(file);
                reader.read(file, copy);
            }
            return copy.records(pass.selection().width());
        } catch (IOException e) {
            throw FileErrors.cannot("write to", pass.workspace().scratchFolder(), e);
        }
    }

    /** The caller writes the fields and ends the record. */
    CsvWriter begin(int file, long row, long line) {
        used = true;
        out.number(file);
        out.number(row);
        out.number(line);
        return out;
    }

    private Optional<Records> records(int width) {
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
