package dev.firn.runtime.statement.load;

import dev.firn.persistence.load.format.CopyOptions;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.FormatOptions;
import dev.firn.persistence.load.read.StagedRows;
import dev.firn.persistence.load.stage.StageLocation;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.persistence.load.stage.Uploads;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Relation;
import dev.firn.planner.syntax.Transfer;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.Submission;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.IntStream;

/** LIST, REMOVE, PUT, and SELECT from a stage. */
final class FileStatements {
    private FileStatements() {}

    static Rows list(Context context, Transfer.ListFiles list) {
        Rows.Builder rows = Rows.builder("name size:number md5 last_modified");
        FormatOptions options = CopyOptions.forListing(FileOptions.texts(list.options()));
        for (StagedFile file : ResolvedLocation.of(context, list.location()).files(options)) {
            context.cancellation().check();
            rows.add(
                    file.shown(),
                    file.size(),
                    file.md5(),
                    DateTimeFormatter.RFC_1123_DATE_TIME.format(file.modified().atOffset(ZoneOffset.UTC)));
        }
        return rows.build();
    }

    static Rows remove(Context context, Transfer.Remove remove) {
        Rows.Builder rows = Rows.builder("name result");
        FormatOptions options = CopyOptions.forListing(FileOptions.texts(remove.options()));
        for (StagedFile file : ResolvedLocation.of(context, remove.location()).files(options)) {
            context.cancellation().check();
            file.delete();
            rows.add(file.shown(), "removed");
        }
        return rows.build();
    }

    static Rows put(Context context, Transfer.Put put) {
        FormatOptions options = CopyOptions.forPut(FileOptions.texts(put.options()));
        StageLocation folder = ResolvedLocation.of(context, put.into()).location();
        if (!folder.internal()) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "PUT needs an internal stage. Copy the file into '" + folder + "' yourself.",
                    put.into().position());
        }
        Rows.Builder rows = Rows.builder(
                "source target source_size:number target_size:number source_compression target_compression status message");
        for (StagedFile source : sources(context, put)) {
            context.cancellation().check();
            context.activity("Putting " + source.name());
            Uploads.Upload upload = Uploads.put(
                    source, folder, options.flag(CopyOptions.AUTO_COMPRESS), options.flag(CopyOptions.OVERWRITE));
            rows.add(
                    source.name(),
                    upload.target().name().replaceFirst("(?s).*/", ""),
                    source.size(),
                    upload.target().size(),
                    upload.sourceCompression(),
                    upload.targetCompression(),
                    upload.skipped() ? "SKIPPED" : "UPLOADED",
                    upload.skipped() ? "The stage has a file of this name. Set OVERWRITE = TRUE to replace it." : "");
        }
        return rows.build();
    }

    /** On a server, the path in the statement is the client's, and the files have come ahead of it. */
    private static List<StagedFile> sources(Context context, Transfer.Put put) {
        if (!context.engine().localFiles().confined()) {
            return Uploads.sources(put.source());
        }
        return Uploads.allIn(context.submission()
                .map(Submission::uploads)
                .orElseThrow(() -> new SqlException(
                        ErrorCode.UNSUPPORTED,
                        "PUT to a server is not supported from this client. Run it through 'firn sql --url', or use"
                                + " 'firn load --url'.")));
    }

    static Plan rows(Context context, Relation.Staged staged) {
        ResolvedLocation place = ResolvedLocation.of(context, staged.location());
        FileFormat format = place.format(context, staged.options());
        List<StagedFile> files = place.files(CopyOptions.forListing(FileOptions.besidesFormat(staged.options())));
        List<Column> columns = StagedRows.columns(format, StagedRows.selection(format, staged.width()));
        Instant now = Micros.toInstant(context.startedAt());
        Source source = context.supplied()
                .add(
                        ResolvedLocation.estimatedRows(files),
                        workspace -> StagedRows.query(workspace, format, context.settings(), files, columns, now));
        return new Plan.Scan(
                source,
                columns,
                IntStream.rangeClosed(1, columns.size()).boxed().toList());
    }
}
