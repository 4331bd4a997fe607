package dev.firn.persistence.table;

import dev.firn.persistence.arrow.KnownSchemaReader;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.EditRecord;
import dev.firn.persistence.manifest.LiveFile;
import dev.firn.persistence.store.Io;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Written;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.compression.CompressionUtil;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.types.pojo.Schema;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/**
 * A small change as Arrow IPC: the table's fields, the row id and a weight. It is encoded before its commit, so that
 * the table can push it at once; a new row's id is then not known, and stands as its offset from {@link #UNPLACED}.
 */
final class ArrowChanges {
    private static final long UNPLACED = Long.MIN_VALUE / 2;
    private static final int MOST_ROWS = 4096;
    /** Parquet is about as compact, so a change in larger files than this will not fit. */
    private static final long MOST_FILE_BYTES = Written.MAX_ROW_BYTES;

    private static final int UNCOMPRESSED_CELLS = 512;
    private static final String ROW_ID = Sql.field(Plan.Scan.ROW_ID);
    private static final String WEIGHT = "weight";
    private static final BufferAllocator MEMORY = new RootAllocator();

    private ArrowChanges() {}

    static Optional<byte[]> encode(Workspace workspace, Path folder, List<Field> fields, Edit edit, EditRecord record) {
        long rows = edit.inserted() + edit.deleted();
        List<DataFile> read = Lists.concat(record.inserted(), Lists.map(record.deleted(), LiveFile::file));
        long bytes = Lists.sum(read, DataFile::bytes);
        if (rows == 0 || rows > MOST_ROWS || bytes > MOST_FILE_BYTES) {
            return Optional.empty();
        }
        Plan.Scan scan = Plan.Scan.of(new Source.Scratch(""), fields).with(Plan.Scan.ROW_ID, "row id");
        Column weight = Column.fresh(WEIGHT, SqlType.COUNT);
        WeightedFiles files = new WeightedFiles();
        files.include(record, UNPLACED);
        Plan change = new Plan.UnionAll(
                files.plans(workspace, folder, scan, weight, new ReadCounter()), Lists.plus(scan.columns(), weight));
        List<String> items = Lists.zip(
                scan.fields(),
                scan.columns(),
                (field, column) -> StoredTimes.split(
                        field,
                        column.type(),
                        workspace.width(),
                        read.stream().anyMatch(file -> StoredTimes.hasNanos(file, field))));
        String query = StoredTimes.select(
                Lists.plus(items, WEIGHT),
                workspace.prepare(change, Lists.plus(Lists.map(scan.fields(), Sql::field), WEIGHT)),
                workspace.width());
        byte[] encoded = workspace.query(query, result -> {
            try (ArrowReader reader = (ArrowReader) ((DuckDBResultSet) result).arrowExportStream(MEMORY, MOST_ROWS)) {
                return write(reader, rows * fields.size() > UNCOMPRESSED_CELLS);
            }
        });
        return encoded.length <= Written.MAX_ROW_BYTES ? Optional.of(encoded) : Optional.empty();
    }

    private static byte[] write(ArrowReader reader, boolean compress) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        VectorSchemaRoot root = reader.getVectorSchemaRoot();
        // Arrow's LZ4 codec takes seconds on sequential numbers; ZSTD takes milliseconds.
        try (ArrowStreamWriter writer = compress
                ? new ArrowStreamWriter(
                        root,
                        null,
                        Channels.newChannel(bytes),
                        IpcOption.DEFAULT,
                        CommonsCompressionFactory.INSTANCE,
                        CompressionUtil.CodecType.ZSTD,
                        Optional.of(1))
                : new ArrowStreamWriter(root, null, bytes)) {
            while (reader.loadNextBatch()) {
                writer.writeBatch();
            }
        }
        return bytes.toByteArray();
    }

    /**
     * Runs work on plans of the batches' rows: the scan's columns and the weight. Each plan reads a stream, so it can
     * run only once, and only inside the work.
     */
    static <T> T decode(
            Workspace workspace, List<Written> batches, Plan.Scan scan, Column weight, Function<List<Plan>, T> work) {
        List<ArrowArrayStream> streams = new ArrayList<>();
        try {
            List<Plan> plans = new ArrayList<>();
            bySchema(batches).forEach((schema, alike) -> {
                ArrowArrayStream stream = ArrowArrayStream.allocateNew(MEMORY);
                streams.add(stream);
                Data.exportArrayStream(MEMORY, new Concatenation(schema, alike), stream);
                String name = workspace.newName();
                workspace.connection().registerArrowStream(name, stream);
                plans.add(read(name, schema, scan, weight, workspace.width()));
            });
            return work.apply(plans);
        } finally {
            for (ArrowArrayStream stream : streams) {
                if (stream.snapshot().release != 0) {
                    stream.release();
                }
                stream.close();
            }
        }
    }

    /** A table's columns or their width can differ from one commit to the next. */
    private static Map<Schema, List<Written>> bySchema(List<Written> batches) {
        Map<Schema, List<Written>> alike = new LinkedHashMap<>();
        for (Written batch : batches) {
            try (ArrowReader reader = open(batch)) {
                alike.computeIfAbsent(reader.getVectorSchemaRoot().getSchema(), schema -> new ArrayList<>())
                        .add(batch);
            } catch (IOException e) {
                throw Io.failure(e, "A change batch could not be read.");
            }
        }
        return alike;
    }

    private static Plan read(String stream, Schema schema, Plan.Scan scan, Column weight, Width width) {
        Set<String> present =
                schema.getFields().stream().map(field -> field.getName()).collect(Collectors.toSet());
        List<Column> columns = Lists.plus(scan.columns(), weight);
        List<String> names = Lists.plus(Lists.map(scan.fields(), Sql::field), WEIGHT);
        List<Integer> fields = Lists.oneTo(columns.size());
        List<String> items = Lists.map(fields, place -> {
            String name = names.get(place - 1);
            SqlType type = columns.get(place - 1).type();
            String value =
                    "CAST(" + (present.contains(name) ? "a." + name : "NULL") + " AS " + width.physical(type) + ")";
            if (present.contains(name) && type.holdsTimeOfDay()) {
                int field = scan.fields().get(place - 1);
                value = StoredTimes.joined(
                        "a", field, type, width, present.contains(Sql.field(StoredTimes.nanosField(field))));
            }
            return value + " AS " + Sql.field(place);
        });
        return new Plan.Scan(
                new Source.Scratch("(SELECT " + String.join(", ", items) + " FROM " + stream + " AS a)"),
                columns,
                fields);
    }

    private static ArrowReader open(Written batch) {
        return new ArrowStreamReader(
                new ByteArrayInputStream(Objects.requireNonNull(batch.rows())),
                MEMORY,
                CommonsCompressionFactory.INSTANCE);
    }

    /** Batches of one schema as one stream, with their new rows' ids filled in. */
    private static final class Concatenation extends KnownSchemaReader {
        private final Iterator<Written> batches;
        private @Nullable ArrowReader current;
        private long firstPosition;

        Concatenation(Schema schema, List<Written> batches) {
            super(schema, MEMORY);
            this.batches = batches.iterator();
        }

        @Override
        public boolean loadNextBatch() throws IOException {
            prepareLoadNextBatch();
            while (current == null || !current.loadNextBatch()) {
                closeReadSource();
                if (!batches.hasNext()) {
                    return false;
                }
                Written batch = batches.next();
                firstPosition = batch.edit().firstPosition();
                current = open(batch);
            }
            BigIntVector ids = (BigIntVector) current.getVectorSchemaRoot().getVector(ROW_ID);
            for (int i = 0; i < ids.getValueCount(); i++) {
                if (ids.get(i) < 0) {
                    ids.set(i, ids.get(i) - UNPLACED + firstPosition);
                }
            }
            loadRecordBatch(new VectorUnloader(current.getVectorSchemaRoot()).getRecordBatch());
            return true;
        }

        @Override
        protected void closeReadSource() throws IOException {
            if (current != null) {
                current.close();
                current = null;
            }
        }
    }
}
