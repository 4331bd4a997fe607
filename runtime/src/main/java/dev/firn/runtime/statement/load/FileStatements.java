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
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** LIST, REMOVE, PUT, and SELECT from a stage. */
record FileStatements(Engine engine) {

    Rows list(OperationContext context, Transfer.ListFiles list) {

        FormatOptions options = CopyOptions.forListing(FileOptions.texts(list.options()));
        return new Columns<StagedFile>()
                .text("name", StagedFile::shown)
                .integer("size", StagedFile::size)
                .text("md5", file -> {
                    context.progress().cancellation().check();
                    return file.md5();
                })
                .text(
                        "last_modified",
                        file -> DateTimeFormatter.RFC_1123_DATE_TIME.format(
                                file.modified().atOffset(ZoneOffset.UTC)))
                .rows(new StageFolders(engine, context).resolve(list.location()).files(options));
    }

    Rows remove(OperationContext context, Transfer.Remove remove) {

        FormatOptions options = CopyOptions.forListing(FileOptions.texts(remove.options()));
        List<StagedFile> files =
                new StageFolders(engine, context).resolve(remove.location()).files(options);
        for (StagedFile file : files) {
            context.progress().cancellation().check();
            file.delete();
        }
        return new Columns<StagedFile>()
                .text("name", StagedFile::shown)
                .text("result", file -> "removed")
                .rows(files);
    }

    Rows put(OperationContext context, Transfer.Put put) {
        FormatOptions options = CopyOptions.forPut(FileOptions.texts(put.options()));
        StageLocation folder =
                new StageFolders(engine, context).resolve(put.into()).location();
        if (!folder.internal()) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "PUT needs an internal stage. Copy the file into '" + folder + "' yourself.",
                    put.into().position());
        }
        record Sent(StagedFile source, Uploads.Upload upload) {}
        List<Sent> sent = new ArrayList<>();
        for (StagedFile source : sources(context, put)) {
            context.progress().cancellation().check();
            context.progress().activity("Putting " + source.name());
            Uploads.Upload upload = Uploads.put(
                    source, folder, options.flag(CopyOptions.AUTO_COMPRESS), options.flag(CopyOptions.OVERWRITE));
            sent.add(new Sent(source, upload));
        }
        return new Columns<Sent>()
                .text("source", row -> row.source.name())
                .text("target", row -> row.upload.target().name().replaceFirst("(?s).*/", ""))
                .integer("source_size", row -> row.source.size())
                .integer("target_size", row -> row.upload.target().size())
                .text("source_compression", row -> row.upload.sourceCompression())
                .text("target_compression", row -> row.upload.targetCompression())
                .text("status", row -> row.upload.skipped() ? "SKIPPED" : "UPLOADED")
                .text(
                        "message",
                        row -> row.upload.skipped()
                                ? "The stage has a file of this name. Set OVERWRITE = TRUE to replace it."
                                : "")
                .rows(sent);
    }

    /** On a server, the path in the statement is the client's, and the files have come ahead of it. */
    private List<StagedFile> sources(OperationContext context, Transfer.Put put) {
        if (!engine.localFiles().confined()) {
            return Uploads.sources(put.source());
        }
        return Uploads.allIn(Optional.ofNullable(context.submission().uploads())
                .orElseThrow(() -> new SqlException(
                        ErrorCode.UNSUPPORTED,
                        "PUT to a server is not supported from this client. Run it through 'firn sql --url', or use"
                                + " 'firn load --url'.")));
    }

    Plan rows(OperationContext context, Relation.Staged staged) {
        ResolvedLocation place = new StageFolders(engine, context).resolve(staged.location());
        FileFormat format = place.format(context, staged.options());
        List<StagedFile> files = place.files(CopyOptions.forListing(FileOptions.besidesFormat(staged.options())));
        List<Column> columns = StagedRows.columns(format, StagedRows.selection(format, staged.width()));
        Instant now = Micros.toInstant(context.startedAt());
        Source source = context.resources()
                .externalRows()
                .add(
                        ResolvedLocation.estimatedRows(files),
                        workspace -> StagedRows.query(workspace, format, context.settings(), files, columns, now));
        return new Plan.Scan(
                source,
                columns,
                IntStream.rangeClosed(1, columns.size()).boxed().toList());
    }
}
