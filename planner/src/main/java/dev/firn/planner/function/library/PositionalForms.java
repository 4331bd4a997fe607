package dev.firn.planner.function.library;

import dev.firn.planner.vector.AggregationForm.Positional;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.WindowPlace;
import java.math.BigDecimal;

/** The Java forms of the window functions that go by a row's place. */
final class PositionalForms {
    /** Each row searches for itself, so longer stretches of NULL would take quadratic time. */
    private static final int LONGEST_SEARCH = 4096;

    static final Positional PERCENT_RANK = (args, at, result) ->
            result.set(at.row(), (double) at.peersFrom() / Math.max(1, at.partition().length - 1));

    static final Positional CUME_DIST =
            (args, at, result) -> result.set(at.row(), (double) at.peersUntil() / at.partition().length);

    private PositionalForms() {}

    /** The first buckets take one row more. */
    static Positional ntile(int buckets) {
        return (args, at, result) -> {
            int size = at.partition().length / buckets;
            int larger = at.partition().length % buckets;
            boolean early = at.place() < larger * (size + 1);
            result.setUnits(at.row(), 1L + (early ? at.place() / (size + 1) : (at.place() - larger) / size));
        };
    }

    /** LEAD, or LAG if the direction is -1. */
    static Positional neighbour(int direction, boolean ignoreNulls) {
        return (args, at, result) -> {
            Object given = args.size() > 1 ? args.get(1).get(at.row()) : BigDecimal.ONE;
            if (given == null) {
                return;
            }
            long offset = (long) direction * ((BigDecimal) given).intValueExact();
            int step = Long.signum(offset);
            int end = step > 0 ? at.partition().length : -1;
            int row = offset == 0
                    ? at.row()
                    : nth(args.get(0), at, at.place() + step, end, step, Math.abs(offset), ignoreNulls);
            if (row >= 0) {
                result.copy(at.row(), args.get(0), row);
            } else if (args.size() > 2) {
                result.copy(at.row(), args.get(2), at.row());
            }
        };
    }

    /** The value at place n of the frame, counted from 1 at its start, or from -1 at its end. */
    static Positional inFrame(int n, boolean ignoreNulls) {
        return (args, at, result) -> {
            int row = n > 0
                    ? nth(args.get(0), at, at.frameFrom(), at.frameUntil(), 1, n, ignoreNulls)
                    : nth(args.get(0), at, at.frameUntil() - 1, at.frameFrom() - 1, -1, -n, ignoreNulls);
            if (row >= 0) {
                result.copy(at.row(), args.get(0), row);
            }
        };
    }

    /** The nth row that counts, in steps from one place towards another that is left out; -1 if there is none. */
    private static int nth(
            ColumnVector values, WindowPlace at, int from, int end, int step, long n, boolean ignoreNulls) {
        if (n > Math.abs(end - from)) {
            return -1;
        }
        if (!ignoreNulls) {
            return at.partition()[from + step * (int) (n - 1)];
        }
        long left = n;
        for (int place = from; place != end; place += step) {
            if (!values.isNull(at.partition()[place]) && --left == 0) {
                return at.partition()[place];
            }
            if (Math.abs(place - from) > LONGEST_SEARCH) {
                throw BeyondInline.size();
            }
        }
        return -1;
    }
}
