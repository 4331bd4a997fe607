package dev.firn.planner.vector;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The Java forms of COUNT, SUM, MIN and MAX. */
public final class BasicFolds {
    public static final AggregationForm.Folding COUNT = (args, type) -> new Count(args.isEmpty() ? null : args.get(0));
    public static final AggregationForm.Folding SUM = (args, type) -> new Sum(Vectors.as(args.get(0), type), type);
    public static final AggregationForm.Folding MIN = (args, type) -> new Extreme(args.get(0), -1);
    public static final AggregationForm.Folding MAX = (args, type) -> new Extreme(args.get(0), 1);

    private BasicFolds() {}

    private static final class Count implements AggregationForm.Fold {
        private final @Nullable ColumnVector values;
        private long count;

        Count(@Nullable ColumnVector values) {
            this.values = values;
        }

        @Override
        public void add(int row) {
            count += values != null && values.isNull(row) ? 0 : 1;
        }

        @Override
        public void write(VectorWriter result, int row) {
            result.setUnits(row, count);
        }
    }

    private static final class Sum implements AggregationForm.Fold {
        /** Longer terms may overflow DuckDB's 128 bits on the way, in an order that only it knows. */
        private static final int SAFE_DIGITS = 33;

        private final ColumnVector terms;
        private final SqlType type;
        private boolean any;
        private long units;

        /** The terms that did not fit into the units. */
        private @Nullable BigDecimal rest;

        Sum(ColumnVector terms, SqlType type) {
            this.terms = terms;
            this.type = type;
        }

        @Override
        public void add(int row) {
            if (terms.isNull(row)) {
                return;
            }
            any = true;
            if (terms instanceof LongVector longs) {
                long sum = units + longs.units(row);
                if (((units ^ sum) & (longs.units(row) ^ sum)) >= 0) {
                    units = sum;
                    return;
                }
            }
            BigDecimal term = (BigDecimal) requireNonNull(terms.get(row));
            if (term.precision() > SAFE_DIGITS) {
                throw new BeyondInline("a sum of very long numbers");
            }
            rest = rest == null ? term : rest.add(term);
        }

        @Override
        public void write(VectorWriter result, int row) {
            if (rest != null || !Units.fit(units, type.precision())) {
                BigDecimal total = BigDecimal.valueOf(units, type.scale()).add(rest == null ? BigDecimal.ZERO : rest);
                if (total.precision() > type.precision()) {
                    throw new ArithmeticException("a sum has too many digits");
                }
                result.set(row, total);
            } else if (any) {
                result.setUnits(row, units);
            }
        }
    }

    private static final class Extreme implements AggregationForm.Fold {
        private final ColumnVector values;
        private final int sign;
        private int best = -1;

        Extreme(ColumnVector values, int sign) {
            this.values = values;
            this.sign = sign;
        }

        @Override
        public void add(int row) {
            if (!values.isNull(row) && (best < 0 || sign * Integer.signum(values.compare(row, values, best)) > 0)) {
                best = row;
            }
        }

        @Override
        public void write(VectorWriter result, int row) {
            if (best >= 0) {
                result.copy(row, values, best);
            }
        }
    }
}
