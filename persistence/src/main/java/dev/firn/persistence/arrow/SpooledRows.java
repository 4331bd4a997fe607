package dev.firn.persistence.arrow;

import dev.firn.planner.type.Field;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/** A range of a spool's rows, of which only the batch read last is on the heap. */
public final class SpooledRows extends AbstractList<List<@Nullable Object>> implements RandomAccess {
    private record Decoded(int firstRow, List<List<@Nullable Object>> rows) {}

    private final Spool spool;
    private final int from;
    private final int size;
    private volatile Decoded decoded = new Decoded(0, List.of());

    SpooledRows(Spool spool, int from, int size) {
        this.spool = spool;
        this.from = from;
        this.size = size;
    }

    public Spool spool() {
        return spool;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public List<@Nullable Object> get(int index) {
        int row = from + Objects.checkIndex(index, size);
        Decoded batch = decoded;
        if (row < batch.firstRow() || row >= batch.firstRow() + batch.rows().size()) {
            batch = decode(spool.pageOf(row));
            decoded = batch;
        }
        return batch.rows().get(row - batch.firstRow());
    }

    /** It has a batch of its own, so that readers of different ranges do not undo each other's work. */
    @Override
    public List<List<@Nullable Object>> subList(int first, int end) {
        Objects.checkFromToIndex(first, end, size);
        return new SpooledRows(spool, from + first, end - first);
    }

    private Decoded decode(int page) {
        List<Field> columns = spool.columns();
        try (VectorSchemaRoot root = VectorSchemaRoot.create(spool.schema(), Spool.MEMORY);
                ArrowRecordBatch batch = spool.batch(page, Spool.MEMORY)) {
            new VectorLoader(root).load(batch);
            List<FieldVector> vectors = root.getFieldVectors();
            List<List<@Nullable Object>> rows = new ArrayList<>(root.getRowCount());
            for (int row = 0; row < root.getRowCount(); row++) {
                @Nullable Object[] cells = new Object[columns.size()];
                for (int column = 0; column < cells.length; column++) {
                    cells[column] = ArrowValues.read(
                            vectors.get(column), row, columns.get(column).type());
                }
                rows.add(Arrays.asList(cells));
            }
            return new Decoded(spool.firstRow(page), rows);
        }
    }
}
