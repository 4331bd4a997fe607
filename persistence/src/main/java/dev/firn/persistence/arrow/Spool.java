package dev.firn.persistence.arrow;

import static java.util.Objects.requireNonNull;

import dev.firn.persistence.batch.KnownSchemaReader;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.store.Io;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.VectorTable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Record batches, written once and then read in any order by any thread. The first megabyte is on the heap. The rest is
 * in an unlinked file, which is freed when the last holder closes the spool or the process ends.
 */
public final class Spool implements AutoCloseable {
    static final BufferAllocator MEMORY = new RootAllocator();
    static final int BATCH_ROWS = 8192;

    /** Up to this many rows may be held in the executor's memory at once. */
    public static final long FEW_ROWS = 100_000;

    private static final int HEAP_BYTES = 1 << 20;

    /** DuckDB turns a longer result into Arrow more quickly. */
    private static final int INLINE_ROWS = 2048;

    /** While the disk is full, batches stay on the heap up to this. */
    private static final long HEAP_BYTES_WITHOUT_DISK = Runtime.getRuntime().maxMemory() / 8;

    private static final String LIMIT = "firn.result.max-mb";

    /** A batch, which is either in the array or at the offset in the file. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Page(int firstRow, int rows, byte @Nullable [] held, long offset, int length) {}

    private final Schema schema;
    private final List<Field> columns;
    private final boolean foreign;
    private final @Nullable Path folder;
    private final List<Page> pages = new ArrayList<>();
    private @Nullable RandomAccessFile file;
    private int rows;
    private long bytes;
    private long diskBytes;
    private int holders = 1;

    private Spool(Schema schema, List<Field> columns, boolean foreign, @Nullable Path folder) {
        this.schema = schema;
        this.foreign = foreign;
        this.columns = columns;
        this.folder = folder;
    }

    /** Runs the plan. Unless its rows are known to be few, they leave the executor as they are made. */
    public static Spool of(Workspace workspace, Plan plan, List<Field> columns, boolean few) {
        VectorTable small = workspace.inline(plan, INLINE_ROWS).orElse(null);
        if (small != null && small.bytes() <= HEAP_BYTES) {
            return of(columns, Lists.generate(small.rows(), small::row));
        }
        Width width = workspace.width();
        Spool spool = new Spool(
                ArrowTypes.schema(columns, ArrowTypes.unitOf(width)), columns, false, workspace.scratchRoot());
        String casts = IntStream.range(0, columns.size())
                .mapToObj(i -> ArrowTypes.exported(
                                "q." + Sql.field(i + 1), columns.get(i).type(), width) + " AS " + Sql.field(i + 1))
                .collect(Collectors.joining(", "));
        try {
            String sql = "SELECT " + casts + " FROM (" + workspace.prepare(plan) + ") AS q";
            if (few) {
                workspace.duckDb().forEachBatch(sql, MEMORY, BATCH_ROWS, spool::add);
            } else {
                workspace.duckDb().stream(sql, MEMORY, BATCH_ROWS, spool::add);
            }
            return spool;
        } catch (RuntimeException | Error e) {
            spool.close();
            throw e;
        }
    }

    /** Java values, of the classes that {@link SqlType.Kind} names. They stay on the heap. */
    public static Spool of(List<Field> columns, List<? extends List<? extends @Nullable Object>> values) {
        boolean nanos = columns.stream().anyMatch(column -> column.type().holdsTimeOfDay())
                && values.stream().flatMap(List::stream).anyMatch(value -> Nanos.of(value) != 0);
        Spool spool = new Spool(
                ArrowTypes.schema(columns, nanos ? TimeUnit.NANOSECOND : TimeUnit.MICROSECOND), columns, false, null);
        for (var batch : com.google.common.collect.Lists.partition(values, BATCH_ROWS)) {
            try (VectorSchemaRoot root = VectorSchemaRoot.create(spool.schema, MEMORY)) {
                for (int column = 0; column < columns.size(); column++) {
                    FieldVector vector = root.getVector(column);
                    vector.setInitialCapacity(batch.size());
                    vector.allocateNew();
                    for (int row = 0; row < batch.size(); row++) {
                        Object value = batch.get(row).get(column);
                        if (value != null) {
                            ArrowValues.write(
                                    vector, row, value, columns.get(column).type());
                        }
                    }
                }
                root.setRowCount(batch.size());
                spool.add(root);
            }
        }
        return spool;
    }

    /** A copy, on the heap, of a caller's batch. It can be loaded, but not read as {@link #values}. */
    public static Spool copyOf(VectorSchemaRoot batch) {
        List<Field> columns = new ArrayList<>();
        for (var field : batch.getSchema().getFields()) {
            columns.add(Field.of(
                    columns.size() + 1,
                    field.getName(),
                    ArrowColumns.typeOf(field).type()));
        }
        Spool spool = new Spool(batch.getSchema(), columns, true, null);
        spool.add(batch);
        return spool;
    }

    private void add(VectorSchemaRoot root) {
        if (root.getRowCount() == 0) {
            return;
        }
        try (ArrowRecordBatch batch = new VectorUnloader(root).getRecordBatch()) {
            long most = Long.getLong(LIMIT, 10_240) << 20;
            long size = batch.computeBodyLength();
            if (bytes + size > most || size > Integer.MAX_VALUE / 2 || rows > Integer.MAX_VALUE - root.getRowCount()) {
                throw new SqlException(
                        ErrorCode.LIMIT_EXCEEDED,
                        "The result is too large to return: the limits are " + (most >> 20) + " MB (" + LIMIT
                                + "), 2 billion rows, and 1 GB in any " + BATCH_ROWS
                                + " rows. Add a LIMIT, or write it to files with COPY INTO.");
            }
            ByteArrayOutputStream encoded = new ByteArrayOutputStream((int) size + 256 + 64 * columns.size());
            MessageSerializer.serialize(new WriteChannel(Channels.newChannel(encoded)), batch);
            add(encoded.toByteArray(), root.getRowCount());
        } catch (IOException e) {
            throw Io.failure(e, "The result could not be kept. Check the free space of the data folder.");
        }
    }

    private synchronized void add(byte[] encoded, int count) throws IOException {
        Page page = new Page(rows, count, encoded, 0, encoded.length);
        try {
            if (folder != null && bytes + encoded.length > HEAP_BYTES) {
                page = new Page(rows, count, null, append(folder, encoded), encoded.length);
            }
        } catch (IOException diskFull) {
            if (bytes - diskBytes + encoded.length > HEAP_BYTES_WITHOUT_DISK) {
                throw diskFull;
            }
        }
        pages.add(page);
        rows += count;
        bytes += encoded.length;
    }

    /** Returns the offset at which it wrote. */
    private long append(Path scratch, byte[] encoded) throws IOException {
        if (file == null) {
            // Not a channel, which one interrupted reader would close for all.
            Path path = Files.createTempFile(scratch, "result-", ".arrow");
            file = new RandomAccessFile(path.toFile(), "rw");
            Files.delete(path);
        }
        long offset = diskBytes;
        file.seek(offset);
        file.write(encoded);
        diskBytes += encoded.length;
        return offset;
    }

    public List<Field> columns() {
        return columns;
    }

    public Schema schema() {
        return schema;
    }

    /** Whether it is a caller's batch, in any Arrow form. */
    boolean isForeign() {
        return foreign;
    }

    int pages() {
        return pages.size();
    }

    public int rows() {
        return rows;
    }

    public long bytes() {
        return bytes;
    }

    /** The disk space that closing it frees. */
    public synchronized long diskBytes() {
        return diskBytes;
    }

    /** The rows as Java values, decoded a batch at a time. */
    public SpooledRows values() {
        return new SpooledRows(this, 0, rows);
    }

    /** A copy, on the heap, of the rows from the first place up to the second. */
    public Spool slice(int from, int until) {
        Spool part = new Spool(schema, columns, foreign, null);
        for (int page = pageOf(from); page < pages() && firstRow(page) < until; page++) {
            try (VectorSchemaRoot root = VectorSchemaRoot.create(schema, MEMORY);
                    ArrowRecordBatch batch = batch(page, MEMORY)) {
                new VectorLoader(root).load(batch);
                int start = Math.max(0, from - firstRow(page));
                try (VectorSchemaRoot cut =
                        root.slice(start, Math.min(root.getRowCount(), until - firstRow(page)) - start)) {
                    part.add(cut);
                }
            }
        }
        return part;
    }

    /** The batches of spools that have one schema, in order. */
    static ArrowReader reader(Schema schema, List<Spool> spools, BufferAllocator allocator) {
        Iterator<Supplier<ArrowRecordBatch>> batches = spools.stream()
                .flatMap(spool -> IntStream.range(0, spool.pages.size())
                        .<Supplier<ArrowRecordBatch>>mapToObj(page -> () -> spool.batch(page, allocator)))
                .iterator();
        return new KnownSchemaReader(schema, allocator) {
            @Override
            public boolean loadNextBatch() throws IOException {
                prepareLoadNextBatch();
                if (!batches.hasNext()) {
                    return false;
                }
                loadRecordBatch(batches.next().get());
                return true;
            }
        };
    }

    /** The index of the batch that holds a row. */
    int pageOf(int row) {
        int found = Collections.binarySearch(com.google.common.collect.Lists.transform(pages, Page::firstRow), row);
        return found >= 0 ? found : -found - 2;
    }

    int firstRow(int page) {
        return pages.get(page).firstRow();
    }

    ArrowRecordBatch batch(int page, BufferAllocator allocator) {
        try {
            return MessageSerializer.deserializeRecordBatch(
                    new ReadChannel(Channels.newChannel(new ByteArrayInputStream(encoded(pages.get(page))))),
                    allocator);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized byte[] encoded(Page page) throws IOException {
        if (page.held() != null) {
            return page.held();
        }
        if (holders == 0) {
            throw new IllegalStateException("The result is closed.");
        }
        byte[] encoded = new byte[page.length()];
        requireNonNull(file).seek(page.offset());
        file.readFully(encoded);
        return encoded;
    }

    /** Adds a holder, who must close it too. False if its rows are gone already. */
    public synchronized boolean hold() {
        if (holders == 0 && file != null) {
            return false;
        }
        holders++;
        return true;
    }

    /** Takes one holder away. */
    @Override
    public synchronized void close() {
        if (holders > 0 && --holders == 0 && file != null) {
            try {
                file.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
