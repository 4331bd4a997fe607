package dev.firn.planner.function.library;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.function.emit.UnitForms;
import dev.firn.planner.function.value.Numbers;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.AggregationForm;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.Units;
import dev.firn.planner.vector.VectorWriter;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Java forms of aggregates of floats. Each takes DuckDB's steps in DuckDB's order, and so rounds as it does. */
final class FloatFolds {
    /** On other processors DuckDB may multiply and add in one step, which rounds once where Java rounds twice. */
    private static final boolean ROUNDS_EACH_STEP = List.of("amd64", "x86_64").contains(System.getProperty("os.arch"));

    static final AggregationForm.Folding SUM = (args, type) -> new CompensatedSum(UnitForms.units(args.get(0)));

    private FloatFolds() {}

    static AggregationForm.@Nullable Folding variance(boolean sample) {
        return ROUNDS_EACH_STEP ? (args, type) -> new Variance(UnitForms.units(args.get(0)), sample) : null;
    }

    /** DuckDB interpolates in floats even between decimals, whose units it then has at the given scale. */
    static AggregationForm.@Nullable Folding percentile(double fraction, SqlType type, int scale) {
        return !ROUNDS_EACH_STEP
                ? null
                : GatheringFold.of((args, rows) -> {
                    ColumnVector values = args.get(0);
                    rows.sort(GatheringFold.order(values));
                    double place = (rows.size() - 1) * fraction;
                    double share = place - Math.floor(place);
                    Object low = requireNonNull(values.get(rows.get((int) place)));
                    Object high = requireNonNull(values.get(rows.get((int) Math.ceil(place))));
                    if (low instanceof Double least) {
                        return share == 0 ? low : (Object) between(least, (Double) high, share);
                    }
                    long least = units(low, scale);
                    long units = share == 0 ? least : (long) between(real(least), real(units(high, scale)), share);
                    return Numbers.fit(BigDecimal.valueOf(units, scale), type);
                });
    }

    private static long units(Object number, int scale) {
        long units = ((BigDecimal) number).movePointRight(scale).longValueExact();
        if (!Units.fit(units, Units.DIGITS)) {
            throw new BeyondInline("a percentile of long numbers");
        }
        return units;
    }

    /** As DuckDB converts its 128 bits, which for a negative number rounds twice. */
    private static double real(long units) {
        return units < 0 ? -(double) ~units - 1 : (double) units;
    }

    private static double between(double low, double high, double share) {
        return low * (1 - share) + high * share;
    }

    /** Kahan's sum. */
    private static final class CompensatedSum implements AggregationForm.Fold {
        private final LongVector terms;
        private boolean any;
        private double sum;
        private double error;

        /** The sum of the terms that are not finite. */
        private double unbounded;

        CompensatedSum(LongVector terms) {
            this.terms = terms;
        }

        @Override
        public void add(int row) {
            if (!terms.isNull(row)) {
                double term = Double.longBitsToDouble(terms.units(row));
                double corrected = term - error;
                double next = sum + corrected;
                error = (next - sum) - corrected;
                sum = next;
                unbounded += Double.isFinite(term) ? 0 : term;
                any = true;
            }
        }

        @Override
        public void write(VectorWriter result, int row) {
            if (unbounded == 0 && !Double.isFinite(sum)) {
                throw new BeyondInline("a sum of floats that overflows");
            }
            result.set(row, !any ? null : (Object) (unbounded == 0 ? sum : unbounded));
        }
    }

    /** Welford's method. */
    private static final class Variance implements AggregationForm.Fold {
        private final LongVector values;
        private final boolean sample;
        private int count;
        private double mean;
        private double squares;

        Variance(LongVector values, boolean sample) {
            this.values = values;
            this.sample = sample;
        }

        @Override
        public void add(int row) {
            if (!values.isNull(row)) {
                double value = Double.longBitsToDouble(values.units(row));
                double next = mean + (value - mean) / ++count;
                squares += (value - next) * (value - mean);
                mean = next;
            }
        }

        @Override
        public void write(VectorWriter result, int row) {
            int freedom = sample ? count - 1 : count;
            if (freedom > 0) {
                result.set(row, count == 1 ? 0.0 : squares / freedom);
            }
        }
    }
}
