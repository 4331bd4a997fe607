package dev.firn.planner.function.library;

import dev.firn.planner.function.aggregate.GatheringFold;
import dev.firn.planner.function.emit.UnitForms;
import dev.firn.planner.function.value.Numbers;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.AggregationForm;
import dev.firn.planner.vector.BeyondInline;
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

    private static final String LONG_NUMBERS = "a percentile of long numbers";

    static final AggregationForm.Folding SUM = (args, type) -> new CompensatedSum(UnitForms.units(args.get(0)));

    private FloatFolds() {}

    static AggregationForm.@Nullable Folding variance(boolean sample) {
        return ROUNDS_EACH_STEP ? (args, type) -> new Variance(UnitForms.units(args.get(0)), sample) : null;
    }

    /** A decimal is interpolated at the given scale, and then rounded to the type's. */
    static AggregationForm.@Nullable Folding percentile(double fraction, SqlType type, int scale) {
        GatheringFold.Summary summary = (args, rows) -> {
            LongVector values = (LongVector) args.get(0);
            rows.sort(GatheringFold.order(values));
            double place = (rows.size() - 1) * fraction;
            double share = place - Math.floor(place);
            long low = values.units(rows.get((int) place));
            long high = values.units(rows.get((int) Math.ceil(place)));
            if (share == 0) {
                return Units.value(low, values.type());
            }
            if (type.is(SqlType.Kind.FLOAT)) {
                return between(Double.longBitsToDouble(low), Double.longBitsToDouble(high), share);
            }
            double unit = Math.pow(10, scale - values.type().scale());
            return decimal((double) low * unit, (double) high * unit, share, scale, type);
        };
        AggregationForm.Folding form = (args, result) -> {
            // DuckDB fails on a number without room for the scale, even if no frame holds it.
            if (!(args.get(0) instanceof LongVector)) {
                throw new BeyondInline(LONG_NUMBERS);
            }
            return GatheringFold.of(summary).start(args, result);
        };
        return ROUNDS_EACH_STEP ? form : null;
    }

    /** DuckDB goes through floats here too. The result is its own only where their error is surely rounded away. */
    private static BigDecimal decimal(double low, double high, double share, int scale, SqlType type) {
        BigDecimal units = new BigDecimal(between(low, high, share));
        BigDecimal error = new BigDecimal(2 + 16 * Math.ulp(Math.max(Math.abs(low), Math.abs(high))));
        BigDecimal least = Numbers.fit(units.subtract(error).movePointLeft(scale), type);
        if (least.compareTo(Numbers.fit(units.add(error).movePointLeft(scale), type)) != 0) {
            throw new BeyondInline(LONG_NUMBERS);
        }
        return least;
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
