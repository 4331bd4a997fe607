package dev.firn.persistence.load.read;

import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.stage.FileErrors;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.persistence.thread.CancellableInput;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/**
 * One pass over some files.
 *
 * @param numbered whether records must carry their row and line, which rules out the fastest reader
 */
public record ReadPass(
        Workspace workspace,
        FileFormat format,
        Settings settings,
        FieldSelection selection,
        List<StagedFile> files,
        boolean numbered,
        Listener listener) {

    /** Hears about each file, by its place in the list. It may throw to stop the pass. */
    public interface Listener {
        default void starting(int file) {}

        /** The record is left out. */
        void fault(RecordError fault);

        /** Bad records count too. */
        default void counted(int file, long records) {}
    }

    /** A pass that fails at the first bad record. */
    static ReadPass strict(
            Workspace workspace,
            FileFormat format,
            Settings settings,
            FieldSelection selection,
            List<StagedFile> files,
            boolean numbered) {
        return new ReadPass(workspace, format, settings, selection, files, numbered, fault -> {
            throw fault.failure(files.get(fault.file()), "");
        });
    }

    /** The records, in groups of files that are read alike. There may be no group. */
    public List<Records> records() {
        return switch (format.type()) {
            case CSV -> new CsvFiles(this).read();
            case JSON -> new JsonFiles(this).read();
            case PARQUET -> new ParquetFiles(this).read();
        };
    }

    /** The same faults, in order of file and line, each with its place in its record where that can be found. */
    public List<RecordError> pinpoint(List<RecordError> faults) {
        return format.type() == FileFormat.Type.CSV ? new CsvFiles(this).pinpoint(faults) : faults;
    }

    /** A path to the file that DuckDB may open: a hard link in the scratch folder or, across file systems, a copy. */
    String reachable(int file) {
        StagedFile source = files.get(file);
        Path link = newScratchFile();
        try {
            try {
                Files.createLink(link, source.path().toRealPath());
            } catch (IOException | UnsupportedOperationException noLink) {
                try (OutputStream out = Files.newOutputStream(link)) {
                    CancellableInput.copy(source.path(), out);
                }
            }
        } catch (IOException e) {
            throw FileErrors.cannot("read", source.shown(), e);
        }
        return Sql.path(link.toString());
    }

    Path newScratchFile() {
        return workspace.scratchFile();
    }

    /** SQL for the place of a row's file in the list, inside a reader of these files. */
    static String fileNumber(Collection<Integer> group) {
        return "CAST(" + group + "[CAST(file_index AS BIGINT) + 1] AS BIGINT)";
    }

    /** SQL for a text that is NULL if it is one of NULL_IF. */
    String withNulls(String text) {
        return format.nullIf().isEmpty()
                ? text
                : "CASE WHEN " + text + " IN (" + Lists.join(", ", format.nullIf(), Sql::text) + ") THEN NULL ELSE "
                        + text + " END";
    }
}
