package dev.firn.planner.function.emit;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.function.value.EpochMicros;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.JavaForm;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.Units;
import dev.firn.planner.vector.VectorWriter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * The Java forms of {@link TimeTemplate}s. The operation sees each date or time as its microseconds since 1970, or since
 * midnight, and gives one in the same way. It sees other arguments, and gives other results, in their {@link Units}.
 */
public final class TimeForms {

    /** Some 70,000 years. Further from 1970, DuckDB alone knows where its ranges end. */
    private static final long FURTHEST = 1L << 61;

    private TimeForms() {}

    /** The result has no nanoseconds. */
    public static JavaForm cutting(ToLongFunction<long[]> operation) {
        return (args, type, rows) -> {
            long[] at = new long[args.size()];
            VectorWriter results = new VectorWriter(type, rows);
            for (int row = 0; row < rows; row++) {
                boolean known = true;
                for (int i = 0; i < at.length; i++) {
                    boolean missing = args.get(i).isNull(row);
                    at[i] = missing ? 0 : read(args.get(i), row);
                    known &= !missing;
                }
                // DuckDB fails on a count that is out of range even beside a NULL.
                long result = units(operation.applyAsLong(at), type);
                if (known) {
                    results.setUnits(row, result);
                }
            }
            return results.build();
        };
    }

    /** A resulting time keeps the last three digits of the first argument. */
    public static JavaForm moving(ToLongFunction<long[]> operation) {
        JavaForm cutting = cutting(operation);
        JavaForm keeping = RowForms.strict(in -> plusNanos(in.get(0), Nanos.of(in.get(1))));
        return (args, type, rows) -> {
            ColumnVector cut = cutting.apply(args, type, rows);
            return args.get(0) instanceof LongVector || !type.holdsTimeOfDay()
                    ? cut
                    : keeping.apply(List.of(cut, args.get(0)), type, rows);
        };
    }

    public static Object plusNanos(Object time, long nanos) {
        return ((Temporal) time).plus(nanos, ChronoUnit.NANOS);
    }

    private static long read(ColumnVector vector, int row) {
        long units = vector instanceof LongVector longs ? longs.units(row) : Units.of(requireNonNull(vector.get(row)));
        return switch (vector.type().kind()) {
            case NUMBER -> units;
            case DATE -> near(Math.multiplyExact(units, EpochMicros.DAY));
            default -> near(units);
        };
    }

    private static long units(long result, SqlType type) {
        return switch (type.kind()) {
            case NUMBER -> result;
            case DATE -> Math.floorDiv(near(result), EpochMicros.DAY);
            case TIME -> Math.floorMod(result, EpochMicros.DAY);
            default -> near(result);
        };
    }

    private static long near(long micros) {
        if (micros > FURTHEST || micros < -FURTHEST) {
            throw new BeyondInline("a distant date");
        }
        return micros;
    }
}
