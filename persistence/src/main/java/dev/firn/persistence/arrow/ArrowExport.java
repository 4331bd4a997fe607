package dev.firn.persistence.arrow;

import dev.firn.persistence.batch.KnownSchemaReader;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Tag;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A spool's batches as a user gets them: with times in the unit asked for, and semi-structured values as they are shown. */
public final class ArrowExport extends KnownSchemaReader {
    private final Spool spool;

    private final Settings settings;
    private int page;

    private ArrowExport(Spool spool, Schema schema, Settings settings, BufferAllocator allocator) {
        super(schema, allocator);
        this.spool = spool;

        this.settings = settings;
    }

    /** Throws a {@link SqlException} if a time has more digits than the unit holds. */
    public static ArrowReader of(Spool spool, TimeUnit unit, Settings settings, BufferAllocator allocator) {
        Schema schema = ArrowTypes.schema(spool.columns(), unit);
        if (unit == TimeUnit.MICROSECOND && !schema.equals(spool.schema())) {
            spool.values().forEach(row -> requireMicros(row, spool.columns(), settings));
        }
        return new ArrowExport(spool, schema, settings, allocator);
    }

    private static void requireMicros(List<@Nullable Object> row, List<Field> columns, Settings settings) {
        for (int i = 0; i < row.size(); i++) {
            Object value = row.get(i);
            if (value != null && Nanos.of(value) != 0) {
                Field column = columns.get(i);
                throw new SqlException(
                        ErrorCode.INVALID_DATE_TIME,
                        "Column " + column.name() + " holds "
                                + Values.quote(Values.exactText(value, column.type(), settings))
                                + ", which an Arrow column of microseconds cannot. Use Result.arrowWithNanos, or cast it to "
                                + column.type().kind() + "(6).");
            }
        }
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        prepareLoadNextBatch();
        if (page == spool.pages()) {
            return false;
        }
        try (VectorSchemaRoot held = VectorSchemaRoot.create(spool.schema(), allocator);
                ArrowRecordBatch batch = spool.batch(page++, allocator)) {
            new VectorLoader(held).load(batch);
            VectorSchemaRoot given = getVectorSchemaRoot();
            for (int i = 0; i < spool.columns().size(); i++) {
                pass(
                        held.getVector(i),
                        given.getVector(i),
                        spool.columns().get(i).type());
            }
            given.setRowCount(batch.getLength());
        }
        return true;
    }

    private void pass(FieldVector from, FieldVector to, SqlType type) {
        if (from.getField().equals(to.getField()) && !(type.holdsJson() && holdsTag(from))) {
            from.makeTransferPair(to).transfer();
            return;
        }
        to.setInitialCapacity(from.getValueCount());
        to.allocateNew();
        for (int row = 0; row < from.getValueCount(); row++) {
            Object value = ArrowValues.read(from, row, type);
            if (value != null) {
                ArrowValues.write(to, row, Values.shown(value, type, settings), type);
            }
        }
    }

    private static boolean holdsTag(FieldVector texts) {
        ArrowBuf bytes = texts.getDataBuffer();
        long end = ((BaseVariableWidthVector) texts).getStartOffset(texts.getValueCount());
        return LongStream.range(0, end).anyMatch(at -> bytes.getByte(at) == Tag.MARK);
    }
}
