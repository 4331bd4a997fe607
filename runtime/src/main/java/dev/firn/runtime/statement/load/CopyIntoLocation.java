package dev.firn.runtime.statement.load;

import static java.util.Objects.requireNonNull;

import dev.firn.persistence.load.copy.UnloadOutbox;
import dev.firn.persistence.load.copy.UnloadOutbox.Unload;
import dev.firn.persistence.load.copy.Unloader;
import dev.firn.persistence.load.copy.Unloader.Unloaded;
import dev.firn.persistence.load.format.CopyOptions;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.FormatOptions;
import dev.firn.persistence.load.stage.StageLocation;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.persistence.thread.CancellableInput;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Transfer;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.transaction.StreamConsumption;
import dev.firn.runtime.write.TableWriter;
import dev.firn.runtime.write.WriteSet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** COPY INTO a location. What it takes from a stream goes through the {@link UnloadOutbox}, and so arrives once. */
final class CopyIntoLocation {
    private final Engine engine;
    private final QueryExecutor queries;
    private final OperationContext context;
    private final Transfer.CopyIntoLocation copy;
    private final ResolvedLocation place;
    private final FileFormat format;
    private final FormatOptions options;
    private @Nullable SqlException undelivered;

    private CopyIntoLocation(
            Engine engine, QueryExecutor queries, OperationContext context, Transfer.CopyIntoLocation copy) {
        this.engine = engine;
        this.queries = queries;
        this.context = context;
        this.copy = copy;
        place = new StageFolders(engine, context).resolve(copy.into());
        format = place.format(context, copy.options());
        options = CopyOptions.forUnloading(place.stage().copyOptions(), FileOptions.besidesFormat(copy.options()));
    }

    static Rows run(
            Engine engine,
            QueryExecutor queries,
            TableWriter writer,
            OperationContext context,
            Transfer.CopyIntoLocation copy) {
        CopyIntoLocation statement = new CopyIntoLocation(engine, queries, context, copy);
        Rows result = writer.write(context, statement::unload);
        if (statement.undelivered != null) {
            throw statement.undelivered;
        }
        return result;
    }

    private Rows unload(WriteSet writes) {
        Plan plan = queries.binder(context).query(copy.query()).plan();
        // It outlasts a repetition of the work, which finds nothing left to finish.
        List<Unloaded> finished = new ArrayList<>();
        return queries.run(context, List.of(plan), run -> {
            Unloader unloader = new Unloader(run.workspace(), format, options, context.settings());
            StageLocation base = unloader.base(place.location(), context.queryId());
            finished.addAll(finishEarlier(writes.consumption(), base));
            if (!finished.isEmpty() && context.session().transaction().isEmpty()) {
                // Newer changes would take the names of those that have just arrived.
                writes.consumption().consumeNothing();
                return result(base, finished);
            }
            // In a transaction they cannot wait, since another statement may move the offset past them.
            String apart = finished.isEmpty() ? "" : "_" + context.queryId();
            StageLocation target = base.plus(apart);
            Map<Unloaded, Path> files = unloader.make(run.ready(plan), target);
            writes.consumption()
                    .moving()
                    .filter(stream -> !files.isEmpty())
                    .ifPresentOrElse(
                            stream -> deliverAfterCommit(writes, stream, target, files),
                            () -> files.forEach((file, path) -> write(target.plus(file.suffix()), path)));
            return result(base, Lists.concat(finished, Lists.map(files.keySet(), file -> file.after(apart))));
        });
    }

    private void deliverAfterCommit(WriteSet writes, String stream, StageLocation base, Map<Unloaded, Path> files) {
        UnloadOutbox outbox = engine.unloadOutbox(stream);
        List<Unload> earlier = outbox.committed(
                requireNonNull(writes.consumption().locked().get(stream)).unload());
        Unload unload = outbox.add(
                writes.transaction().lastUnload(stream),
                context.queryId(),
                place.destination(base),
                options.flag(CopyOptions.OVERWRITE),
                files);
        writes.transaction().unloads(stream, unload.name(), () -> outbox.remove(List.of(unload)));

        writes.transaction().afterCommit(() -> {
            outbox.remove(earlier);
            try {
                deliver(outbox, unload, base);
            } catch (SqlException e) {
                undelivered = SqlException.causedBy(
                        e,
                        e.code() == ErrorCode.DAMAGED ? e.code() : ErrorCode.STORAGE,
                        e.getMessage()
                                + " The stream keeps the files that are not written yet, and its next unload writes them.");
                writes.transaction()
                        .notice("The unload " + context.queryId() + " has committed. " + undelivered.getMessage());
            }
        });
    }

    /** Finishes the streams' earlier unloads, and returns the files of those that had this destination. */
    private List<Unloaded> finishEarlier(StreamConsumption consumption, StageLocation base) {
        List<Unloaded> here = new ArrayList<>();
        consumption.locked().forEach((stream, offset) -> {
            UnloadOutbox outbox = engine.unloadOutbox(stream);
            List<Unload> committed = outbox.committed(offset.unload());
            for (Unload unload : Lists.filter(committed, each -> !outbox.isFinished(each))) {
                StageLocation reached = base;
                if (unload.destination().equals(place.destination(base))) {
                    deliver(outbox, unload, base);
                    here.addAll(Lists.map(unload.parcels(), UnloadOutbox.Parcel::file));
                } else {
                    reached = finishElsewhere(outbox, unload, base);
                }
                context.notice(
                        "The unfinished unload " + unload.queryId() + " has been completed, at '" + reached + "'.");
            }
            outbox.sweep(committed);
        });
        return here;
    }

    /** An unwritable destination would block the stream forever, so the files go to this statement's destination. */
    private StageLocation finishElsewhere(UnloadOutbox outbox, Unload unload, StageLocation base) {
        StageLocation target;
        try {
            target = new StageFolders(engine, context).locate(unload.destination());
            deliver(outbox, unload, target);
        } catch (SqlException e) {
            context.progress().cancellation().check();
            context.notice(e.problem().message());
            target = base.plus("_" + unload.queryId());
            deliver(outbox, unload, target);
        }
        return target;
    }

    /** Another file may have taken a name since the statement looked. */
    private static void deliver(UnloadOutbox outbox, Unload unload, StageLocation base) {
        outbox.deliver(unload, (file, path) -> {
            boolean taken = !unload.overwrite()
                    && base.plus(file.suffix())
                            .exact()
                            .filter(there ->
                                    !there.hasChecksum(StagedFile.local(path).checksum()))
                            .isPresent();
            write((taken ? base.plus("_" + unload.queryId()) : base).plus(file.suffix()), path);
        });
    }

    private static void write(StageLocation target, Path file) {
        target.write(out -> CancellableInput.copy(file, out));
    }

    private Rows result(StageLocation base, List<Unloaded> files) {
        if (options.flag(CopyOptions.DETAILED_OUTPUT)) {
            return new Columns<Unloaded>()
                    .text("FILE_NAME", file -> base.prefix() + file.suffix())
                    .integer("FILE_SIZE", Unloaded::size)
                    .integer("ROW_COUNT", Unloaded::rows)
                    .rows(files);
        }
        return new Columns<List<Unloaded>>()
                .integer(
                        "rows_unloaded",
                        all -> all.stream().mapToLong(Unloaded::rows).sum())
                .integer(
                        "input_bytes",
                        all -> all.stream().mapToLong(Unloaded::plainBytes).sum())
                .integer(
                        "output_bytes",
                        all -> all.stream().mapToLong(Unloaded::size).sum())
                .row(files);
    }
}
