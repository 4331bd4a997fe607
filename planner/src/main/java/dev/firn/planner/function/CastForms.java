package dev.firn.planner.function;

import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.function.emit.TimeForms;
import dev.firn.planner.function.emit.UnitForms;
import dev.firn.planner.function.value.DateTimeValue;
import dev.firn.planner.function.value.TimeZones;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.vector.JavaForm;
import dev.firn.planner.vector.Units;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.List;

/** The Java forms of casts: quicker than the kernel for the common ones, and alike to {@link NativeCasts} where it is not. */
final class CastForms {
    /** Up to here every whole number is a FLOAT. */
    private static final long EXACT_FLOAT = 1L << 53;

    /** From a float and the text that it was read from. DuckDB's own cast keeps the sign of a zero, which a kernel drops. */
    private static final JavaForm SIGNED_ZERO = RowForms.strict(
            in -> in.real(0) == 0 && in.text(1).startsWith("-") && in.text(1).matches(NativeCasts.PLAIN_FLOAT)
                    ? -0.0
                    : in.real(0));

    private CastForms() {}

    static JavaForm of(Settings settings, SqlType from, SqlType to, JavaForm kernel) {
        if ((from.fitsIn(to) && from.scale() == to.scale()) || (from.holdsJson() && to.is(Kind.VARIANT))) {
            return RowForms.UNCHANGED;
        }
        if (Types.isTemporal(from) && Types.isTemporal(to)) {
            return Units.exist(from) && Units.exist(to) && (to.is(Kind.DATE) || to.precision() == 9)
                    ? temporal(settings.zone(), from, to)
                    : withinYears(settings, kernel);
        }
        if (Types.isTemporal(from) && to.is(Kind.TEXT)) {
            return withinYears(settings, kernel);
        }
        boolean exact = from.is(Kind.NUMBER) || from.is(Kind.BOOLEAN);
        if (exact && to.is(Kind.NUMBER)) {
            int digits = to.scale() - from.scale();
            return UnitForms.either(UnitForms.unary(x -> UnitForms.shifted(x, digits, RoundingMode.HALF_UP)), kernel);
        }
        if (exact && to.is(Kind.FLOAT) && from.scale() <= Units.DIGITS) {
            return UnitForms.either(UnitForms.unary(x -> Double.doubleToLongBits(real(x, from.scale()))), kernel);
        }
        if (to.is(Kind.FLOAT) && !exact) {
            return (args, type, rows) ->
                    SIGNED_ZERO.apply(List.of(kernel.apply(args, type, rows), args.get(0)), type, rows);
        }
        boolean text = to.is(Kind.VARIANT) || to.equals(SqlType.TEXT);
        return from.is(Kind.NUMBER) && from.scale() == 0 && text
                ? UnitForms.either(UnitForms.text(Long::toString), kernel)
                : kernel;
    }

    /** Outside the years 1 to 9999, which arithmetic can leave, DuckDB and the kernel differ. */
    private static JavaForm withinYears(Settings settings, JavaForm kernel) {
        return (args, type, rows) -> {
            for (int row = 0; row < rows; row++) {
                Object value = args.get(0).get(row);
                if (value != null) {
                    DateTimeValue.of(value, settings).requireKnownYear();
                }
            }
            return kernel.apply(args, type, rows);
        };
    }

    /** A quotient of two exact floats is rounded once, and so rightly. */
    private static double real(long units, int scale) {
        return scale == 0 || (-EXACT_FLOAT < units && units < EXACT_FLOAT)
                ? (double) units / (double) Units.power(scale)
                : Double.parseDouble(units + "e-" + scale);
    }

    private static JavaForm temporal(ZoneId zone, SqlType from, SqlType to) {
        if (from.is(Kind.TIMESTAMP_LTZ)) {
            return TimeForms.moving(at -> TimeZones.toWall(zone, at[0]));
        }
        return TimeForms.moving(to.is(Kind.TIMESTAMP_LTZ) ? at -> TimeZones.toInstant(zone, at[0]) : at -> at[0]);
    }
}
