package dev.firn.persistence.arrow;

import dev.firn.persistence.executor.ScanSource;
import dev.firn.persistence.executor.Workspace;
import dev.firn.planner.inline.InlineHost;
import dev.firn.planner.inline.LazyRows;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.VectorWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.List;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/** Spools that have one schema, as rows to scan. Their fields count from 1. */
public final class SpoolSource implements ScanSource {
    private final Workspace workspace;
    private final List<Spool> spools;
    private final ScanSource inDuckDb;

    public SpoolSource(Workspace workspace, List<Spool> spools) {
        this.workspace = workspace;
        this.spools = spools;
        inDuckDb = workspace.lazySource(() -> ArrowImport.load(workspace, spools));
    }

    @Override
    public Selection select(Plan.Scan scan, Expr condition) {
        return inDuckDb.select(scan, condition);
    }

    @Override
    public long rows() {
        return Lists.sum(spools, Spool::rows);
    }

    @Override
    public List<InlineHost.Piece> pieces(Plan.Scan scan, Expr condition) {
        if (rows() > workspace.inlineRows() || Lists.sum(spools, Spool::diskBytes) > 0) {
            throw BeyondInline.size();
        }
        return Lists.flatMap(spools, spool -> Lists.generate(spool.pages(), page -> piece(scan, spool, page)));
    }

    /** A caller's batch is decoded at once, since a bad value must fail whether or not it is read. */
    private static InlineHost.Piece piece(Plan.Scan scan, Spool spool, int page) {
        try (VectorSchemaRoot root = VectorSchemaRoot.create(spool.schema(), Spool.MEMORY);
                ArrowRecordBatch batch = spool.batch(page, Spool.MEMORY)) {
            new VectorLoader(root).load(batch);
            List<ColumnVector> vectors = Lists.zip(
                    scan.fields(),
                    scan.columns(),
                    (field, column) -> decoded(root.getVector(field - 1), column.type(), spool.isForeign()));
            return new InlineHost.Piece(LazyRows.of(scan.columns(), vectors, root.getRowCount()), null);
        }
    }

    private static ColumnVector decoded(FieldVector vector, SqlType type, boolean foreign) {
        if (foreign && !isPlain(vector)) {
            throw ScanSource.onlyInDuckDb();
        }
        VectorWriter values = new VectorWriter(type, vector.getValueCount());
        for (int row = 0; row < vector.getValueCount(); row++) {
            if (vector instanceof BaseIntVector whole && !vector.isNull(row)) {
                values.setUnits(row, whole.getValueAsLong(row));
            } else {
                Object value = ArrowValues.read(vector, row, type);
                if (foreign && !isSurelyValid(value, type)) {
                    throw new BeyondInline(BeyondInline.VALUE);
                }
                values.set(row, value);
            }
        }
        return values.build();
    }

    private static boolean isPlain(FieldVector vector) {
        return switch (vector.getMinorType()) {
            case TINYINT,
                    SMALLINT,
                    INT,
                    BIGINT,
                    DECIMAL,
                    FLOAT8,
                    BIT,
                    VARCHAR,
                    VARBINARY,
                    DATEDAY,
                    TIMEMICRO,
                    TIMESTAMPMICRO,
                    TIMESTAMPMICROTZ,
                    NULL -> true;
            default -> false;
        };
    }

    /** Bytes that are not UTF-8 are decoded as the replacement character. */
    private static boolean isSurelyValid(@Nullable Object value, SqlType type) {
        if (value instanceof String text) {
            return text.indexOf('\uFFFD') < 0;
        }
        if (value instanceof BigDecimal number) {
            return number.precision() <= type.precision();
        }
        Object dated = value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value;
        return !(dated instanceof Temporal time && time.isSupported(ChronoField.YEAR))
                || (time.get(ChronoField.YEAR) >= 1 && time.get(ChronoField.YEAR) <= 9999);
    }
}
