package dev.firn.runtime.statement.load;

import dev.firn.persistence.load.copy.FileReport;
import dev.firn.persistence.load.copy.LoadRequest;
import dev.firn.persistence.load.copy.Loader;
import dev.firn.persistence.load.format.CopyOptions;
import dev.firn.persistence.load.format.FormatOptions;
import dev.firn.persistence.load.memory.LoadMemory;
import dev.firn.persistence.load.read.RecordError;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.persistence.version.Edit;
import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.syntax.Transfer;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.query.QueryRun;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.write.LoadedFiles;
import dev.firn.runtime.write.TableWriter;
import dev.firn.runtime.write.WriteSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/** COPY INTO a table. It holds the table's write lease, so that two loads of one file cannot both find it new. */
final class CopyIntoTable {
    private final Engine engine;
    private final QueryExecutor queries;
    private final TableWriter writer;
    private final OperationContext context;
    private final CatalogObject table;
    private final ResolvedLocation place;
    private final FormatOptions options;
    private final LoadRequest load;

    private CopyIntoTable(
            Engine engine,
            QueryExecutor queries,
            TableWriter writer,
            OperationContext context,
            Transfer.CopyIntoTable copy,
            CatalogObject table) {
        this.engine = engine;
        this.queries = queries;
        this.writer = writer;
        this.context = context;
        this.table = table;
        this.place = new StageFolders(engine, context).resolve(copy.from());
        this.options = CopyOptions.forLoading(place.stage().copyOptions(), FileOptions.besidesFormat(copy.options()));
        Query select = copy.transform();
        this.load = new LoadRequest(
                place.format(context, copy.options()),
                options,
                context.settings(),
                columns(copy),
                select == null
                        ? null
                        : new LoadRequest.Select(
                                copy.width(), rows -> queries.binder(context).transform(select, rows)),
                Micros.toInstant(context.startedAt()));
        load.checkSelect();
    }

    static Rows run(
            Engine engine,
            QueryExecutor queries,
            TableWriter writer,
            OperationContext context,
            Transfer.CopyIntoTable copy) {
        List<StagedFile> toPurge = new ArrayList<>();
        Rows rows = writer.write(
                context,
                writes -> new CopyIntoTable(engine, queries, writer, context, copy, writes.lock(copy.table()))
                        .run(writes, toPurge));
        Purge.run(context, toPurge);
        return rows;
    }

    private List<Field> columns(Transfer.CopyIntoTable copy) {
        List<Field> fields = ShowValues.fields(table);
        List<Field> named = Lists.map(
                copy.columns(),
                name -> Names.field(fields, name, context.names().qualified(table)));
        if (Set.copyOf(named).size() < named.size()) {
            throw new SqlException(
                    ErrorCode.DUPLICATE_NAME,
                    "A column is named twice.",
                    copy.table().position());
        }
        return named.isEmpty() ? fields : named;
    }

    /** Adds to the list the files to delete, once their rows are committed. */
    private Rows run(WriteSet writes, List<StagedFile> toPurge) {
        LoadMemory memory = writer.loadedFiles().of(writes, table);
        Map<StagedFile, Long> checksums = new LinkedHashMap<>();
        for (StagedFile file : chosen(memory)) {
            context.progress().cancellation().check();
            checksums.put(file, file.checksum());
        }
        List<StagedFile> files = List.copyOf(checksums.keySet());
        String validation = options.text(CopyOptions.VALIDATION_MODE).toUpperCase(Locale.ROOT);
        if (!validation.isEmpty()) {
            return validate(validation, files);
        }
        if (files.isEmpty()) {
            return Rows.status("Copy executed with 0 files processed.");
        }
        Loader.Loaded loaded = with(files, (loader, run) -> loader.into(new Writer(run)));
        loaded.reports().stream()
                .filter(report -> report.status() == FileReport.Status.LOAD_FAILED)
                .forEach(report -> checksums.remove(report.file()));
        writes.transaction()
                .afterCommit(() -> CopyHistory.record(engine.node(), context, table, place, loaded.reports()));
        if (!checksums.isEmpty()) {
            writes.add(table, loaded.written().stream().toList(), LoadedFiles.move(memory, memory.plus(checksums)));
        }
        if (options.flag(CopyOptions.PURGE) && !checksums.isEmpty()) {
            if (context.session().transaction().isPresent()) {
                context.notice(
                        "PURGE keeps the files inside a transaction, which may yet roll back. Use REMOVE after COMMIT.");
            } else {
                writes.transaction().afterCommit(() -> toPurge.addAll(checksums.keySet()));
            }
        }
        return CopyResults.loaded(table, loaded.reports(), options.flag(CopyOptions.RETURN_FAILED_ONLY));
    }

    /** The files to load: those not loaded before, up to the first that takes the total past SIZE_LIMIT. */
    private List<StagedFile> chosen(LoadMemory memory) {
        List<StagedFile> listed = place.files(options);
        if (listed.isEmpty()) {
            context.notice("No file matches '" + place.location() + "'. LIST shows the files of a stage.");
        }
        long room = options.given(CopyOptions.SIZE_LIMIT) ? options.count(CopyOptions.SIZE_LIMIT) : Long.MAX_VALUE;
        Function<StagedFile, LoadMemory.Standing> standings =
                options.flag(CopyOptions.FORCE) ? file -> LoadMemory.Standing.NEW : memory.standings(listed);
        List<StagedFile> chosen = new ArrayList<>();
        for (StagedFile file : listed) {
            context.progress().cancellation().check();
            if (room >= 0 && isWanted(standings.apply(file))) {
                chosen.add(file);
                room -= file.size();
            }
        }
        return chosen;
    }

    private boolean isWanted(LoadMemory.Standing standing) {
        if (standing == LoadMemory.Standing.UNCERTAIN && !options.flag(CopyOptions.LOAD_UNCERTAIN_FILES)) {
            context.notice("Files older than 64 days were passed over, since they may have been loaded before."
                    + " LOAD_UNCERTAIN_FILES = TRUE loads them.");
            return false;
        }
        return standing != LoadMemory.Standing.LOADED;
    }

    private Rows validate(String mode, List<StagedFile> files) {
        if (mode.endsWith("_ROWS")) {
            long count = Long.parseLong(mode.replaceAll("\\D", ""));
            return new Rows(load.columns(), with(files, (loader, run) -> loader.firstRows(count)));
        }
        List<RecordError> faults = with(files, (loader, run) -> loader.faults());
        if (faults.size() == Loader.MAX_LISTED_FAULTS) {
            context.notice("Only the first 10,000 errors are listed.");
        }
        return CopyResults.faults(table, faults, files);
    }

    private <T> T with(List<StagedFile> files, BiFunction<Loader, QueryRun, T> work) {
        return queries.run(
                context,
                List.of(),
                ResolvedLocation.estimatedRows(files),
                run -> work.apply(new Loader(run.workspace(), load, files, context.progress()::activity), run));
    }

    /** Fills in the other columns and writes, as INSERT does. */
    private final class Writer implements Loader.Table {
        private final QueryRun run;

        Writer(QueryRun run) {
            this.run = run;
        }

        @Override
        public Optional<Edit> write(Plan rows) {
            return writer.edit(
                    run, writer.prepare(context, table, queries.binder(context).fit(table, load.columns(), rows)));
        }

        @Override
        public void discard(Edit written) {
            engine.store().discard(table.id(), written);
        }
    }
}
