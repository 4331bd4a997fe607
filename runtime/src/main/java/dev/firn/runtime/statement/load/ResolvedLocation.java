package dev.firn.runtime.statement.load;

import dev.firn.persistence.load.copy.UnloadOutbox;
import dev.firn.persistence.load.format.CopyOptions;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.FormatOptions;
import dev.firn.persistence.load.stage.StageLocation;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Option;
import dev.firn.runtime.session.OperationContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A location in a statement, with the defaults of its stage. The folder is an internal stage's, within the store. */
record ResolvedLocation(StageLocation location, @Nullable Path folder, Definition.Stage stage, Position position) {
    /** A path within this location, in a form that can be stored and survives a rename. */
    UnloadOutbox.Destination destination(StageLocation part) {
        return new UnloadOutbox.Destination(
                folder != null, folder == null ? part.label() : folder.toString(), part.prefix());
    }

    /** The statement's FILE_FORMAT, which replaces the stage's whole. */
    FileFormat format(OperationContext context, List<Option> options) {
        Map<String, List<String>> format = Option.find(options, FileOptions.FILE_FORMAT)
                .map(option -> FileOptions.format(context, option))
                .orElse(stage.format());
        return FileOptions.resolve(context, format, position);
    }

    /** The files that FILES names, or else those that match PATTERN. */
    List<StagedFile> files(FormatOptions options) {
        if (!options.given(CopyOptions.FILES)) {
            return FileOptions.at(
                    position,
                    () -> location.list(options.given(CopyOptions.PATTERN) ? options.text(CopyOptions.PATTERN) : null));
        }
        return options.list(CopyOptions.FILES).stream()
                .map(name -> location.under(name)
                        .exact()
                        .orElseThrow(() -> new SqlException(
                                ErrorCode.NOT_FOUND,
                                "Remote file '" + location.under(name)
                                        + "' was not found. LIST shows the files of a stage.",
                                position)))
                .distinct()
                .toList();
    }

    /** About how many rows files hold, to choose where work on them runs. */
    static long estimatedRows(List<StagedFile> files) {
        return files.stream().mapToLong(StagedFile::size).sum() / 10;
    }
}
