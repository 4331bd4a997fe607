package dev.firn.planner.function;

import dev.firn.planner.function.emit.RowForms;
import dev.firn.planner.function.emit.TimeForms;
import dev.firn.planner.function.emit.UnitForms;
import dev.firn.planner.function.value.TimeZones;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import dev.firn.planner.vector.JavaForm;
import dev.firn.planner.vector.Units;
import java.math.RoundingMode;
import java.time.ZoneId;

/** The Java forms of casts: quicker than the kernel for the common ones, and alike to {@link NativeCasts} where it is not. */
final class CastForms {
    /** Up to here every whole number is a FLOAT. */
    private static final long EXACT_FLOAT = 1L << 53;

    private CastForms() {}

    static JavaForm of(Settings settings, SqlType from, SqlType to, JavaForm kernel) {
        if ((from.fitsIn(to) && from.scale() == to.scale()) || (from.holdsJson() && to.is(Kind.VARIANT))) {
            return RowForms.UNCHANGED;
        }
        if (Types.isTemporal(from) && Types.isTemporal(to)) {
            return Units.exist(from) && Units.exist(to) && (to.is(Kind.DATE) || to.precision() == 9)
                    ? temporal(settings.zone(), from, to)
                    : kernel;
        }
        boolean exact = from.is(Kind.NUMBER) || from.is(Kind.BOOLEAN);
        if (exact && to.is(Kind.NUMBER)) {
            int digits = to.scale() - from.scale();
            return UnitForms.either(UnitForms.unary(x -> UnitForms.shifted(x, digits, RoundingMode.HALF_UP)), kernel);
        }
        if (exact && to.is(Kind.FLOAT) && from.scale() <= Units.DIGITS) {
            return UnitForms.either(UnitForms.unary(x -> Double.doubleToLongBits(real(x, from.scale()))), kernel);
        }
        boolean text = to.is(Kind.VARIANT) || to.equals(SqlType.TEXT);
        return from.is(Kind.NUMBER) && from.scale() == 0 && text
                ? UnitForms.either(UnitForms.text(Long::toString), kernel)
                : kernel;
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
