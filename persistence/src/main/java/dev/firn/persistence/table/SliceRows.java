package dev.firn.persistence.table;

import dev.firn.persistence.manifest.Positions;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.manifest.TableFolders;
import dev.firn.persistence.version.Edit;
import dev.firn.planner.inline.InlineHost;
import dev.firn.planner.inline.LazyRows;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.VectorWriter;
import dev.firn.planner.vector.Vectors;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The rows of a batch or of a row group, as the inline executor scans them. Only those that are taken are decoded. */
final class SliceRows extends LazyRows {
    /** Reads a field as it is stored, for some rows or else for all. */
    @FunctionalInterface
    interface Stored {
        ColumnVector read(int field, SqlType type, int @Nullable [] rows);
    }

    private final Plan.Scan scan;
    private final Slice slice;
    private final long firstRow;
    private final Stored stored;
    private final int @Nullable [] rows;

    /** So many of the fragment's rows, from one on. */
    SliceRows(Plan.Scan scan, Slice slice, long firstRow, int size, Stored stored) {
        this(scan, slice, firstRow, size, stored, null);
    }

    private SliceRows(Plan.Scan scan, Slice slice, long firstRow, int size, Stored stored, int @Nullable [] rows) {
        super(size);
        this.scan = scan;
        this.slice = slice;
        this.firstRow = firstRow;
        this.stored = stored;
        this.rows = rows;
    }

    @Override
    public LazyRows take(int[] places) {
        return new SliceRows(
                scan, slice, firstRow, places.length, stored, rows == null ? places : composed(rows, places));
    }

    @Override
    protected @Nullable ColumnVector compute(Column column) {
        int place = scan.columns().indexOf(column);
        if (place < 0) {
            return null;
        }
        int field = scan.fields().get(place);
        if (field < 0) {
            return locator(field).as(column.type());
        }
        return slice.fragment().stores(field)
                ? stored.read(field, column.type(), rows)
                : Vectors.constant(null, column.type(), size());
    }

    /** What the fragment does not store follows from the slice. */
    private LongVector locator(int field) {
        LongVector own = slice.fragment().stores(field) ? (LongVector) stored.read(field, SqlType.COUNT, rows) : null;
        if (own != null && slice.shift() == 0 && (field != Plan.Scan.ROW_ID || !own.mayHaveNulls())) {
            return own;
        }
        LongVector positions = field == Plan.Scan.ROW_ID ? locator(Plan.Scan.POSITION) : null;
        VectorWriter values = new VectorWriter(SqlType.COUNT, size());
        for (int i = 0; i < size(); i++) {
            int row = rows == null ? i : rows[i];
            if (own != null && !own.isNull(i)) {
                values.setUnits(i, own.units(i) + (own.units(i) >= Edit.PROVISIONAL ? slice.shift() : 0));
            } else if (positions != null) {
                values.copy(i, positions, i);
            } else if (row >= 0) {
                values.setUnits(i, field == Plan.Scan.POSITION ? slice.first() + firstRow + row : slice.retired());
            }
        }
        return (LongVector) values.build();
    }

    /** With the test of which rows are in a set. It has not been {@link #take taken} from. */
    InlineHost.Piece within(RowSet set, TableFolders folders) {
        IntPredicate counts = null;
        if (!slice.isWhole() || !set.enclosesPositions(slice)) {
            Positions removed = slice.isWhole() ? Positions.NONE : folders.removed(set.table(), slice);
            LongVector positions = slice.fragment().stores(Plan.Scan.POSITION) ? locator(Plan.Scan.POSITION) : null;
            counts = row -> {
                long position = positions == null ? slice.first() + firstRow + row : positions.units(row);
                return !removed.contains(position) && set.has(position);
            };
        }
        if (!set.enclosesRetirement(slice)) {
            LongVector retired = locator(Plan.Scan.RETIRED);
            IntPredicate inTime = row -> set.retired().contains(retired.units(row));
            counts = counts == null ? inTime : counts.and(inTime);
        }
        return new InlineHost.Piece(this, counts);
    }
}
