package dev.firn.planner.inline;

import com.google.common.primitives.Ints;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.VectorWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** FLATTEN and the like. The Java form of the elements gives a list for each row, in which an element lists its members. */
final class Unnesting {
    private Unnesting() {}

    static LazyRows of(Plan.Unnest unnest, LazyRows input, int mostRows) {
        ColumnVector lists = Evaluation.evaluate(unnest.elements(), input);
        List<Integer> parents = new ArrayList<>();
        List<@Nullable List<?>> elements = new ArrayList<>();
        for (int row = 0; row < input.size(); row++) {
            List<?> list = lists.get(row) instanceof List<?> found ? found : List.of();
            for (int i = 0; i < Math.max(list.size(), unnest.outer() ? 1 : 0); i++) {
                parents.add(row);
                elements.add(list.isEmpty() ? null : (List<?>) list.get(i));
            }
            if (parents.size() > mostRows) {
                throw BeyondInline.size();
            }
        }
        int[] rows = Ints.toArray(parents);
        return LazyRows.of(rows.length, column -> {
                    int member = unnest.members().indexOf(column);
                    if (member < 0 && !column.equals(unnest.ordinal())) {
                        return null;
                    }
                    VectorWriter values = new VectorWriter(column.type(), rows.length);
                    for (int i = 0, ordinal = 0; i < rows.length; i++) {
                        ordinal = i > 0 && rows[i - 1] == rows[i] ? ordinal + 1 : 1;
                        List<?> element = elements.get(i);
                        if (element != null) {
                            values.set(i, member < 0 ? BigDecimal.valueOf(ordinal) : element.get(member));
                        }
                    }
                    return values.build();
                })
                .beside(input.take(rows));
    }
}
