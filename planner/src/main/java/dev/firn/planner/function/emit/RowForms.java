package dev.firn.planner.function.emit;

import dev.firn.planner.error.CancelScope;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.JavaForm;
import dev.firn.planner.vector.VectorWriter;
import dev.firn.planner.vector.Vectors;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Java forms that compute one row at a time, from Java values. */
public final class RowForms {
    /** For SQL that leaves its argument as it is. */
    public static final JavaForm UNCHANGED = (args, type, rows) -> Vectors.as(args.get(0), type);

    private RowForms() {}

    /** NULL where any argument is. */
    public static JavaForm strict(Kernel.Body body) {
        return seeingNulls(in -> in.hasNull() ? null : body.apply(in));
    }

    public static JavaForm seeingNulls(Kernel.Body body) {
        return of(Settings.DEFAULT, body);
    }

    static JavaForm of(Settings settings, Kernel.Body body) {
        return (args, type, rows) -> {
            @Nullable Object[] values = new Object[args.size()];
            Arrays.setAll(values, i -> args.get(i).get(0));
            int[] varying = Vectors.where(values.length, i -> !args.get(i).isConstant());
            Inputs in = new Inputs(Arrays.asList(values), Lists.map(args, ColumnVector::type), type, settings);
            boolean isNumber = type.is(SqlType.Kind.NUMBER);
            CancelScope scope = CancelScope.current();
            VectorWriter results = new VectorWriter(type, rows);
            for (int row = 0; row < rows; row++) {
                for (int i : varying) {
                    values[i] = args.get(i).get(row);
                }
                Object result = body.apply(in);
                // Afterwards, since a TRY_ function gives NULL when it is stopped.
                scope.check();
                results.set(row, isNumber && result instanceof Number number ? Kernel.decimal(number) : result);
            }
            return results.build();
        };
    }
}
