package dev.firn.planner.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.planner.type.SqlType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EmptyInputsTest {
    private static final Source NOTHING = new Source.Scratch("nothing");
    private static final EmptyInputs INPUTS =
            new EmptyInputs((scan, condition) -> scan.source().equals(NOTHING) || condition.equals(Expr.FALSE));

    private static Plan scan(boolean empty) {
        return new Plan.Scan(
                empty ? NOTHING : new Source.Scratch("rows"), List.of(Column.fresh("k", SqlType.COUNT)), List.of(1));
    }

    private static boolean isEmpty(Plan plan) {
        Plan reduced = INPUTS.reduced(plan);
        assertThat(reduced.columns()).isEqualTo(plan.columns());
        return EmptyInputs.isEmpty(reduced);
    }

    @ParameterizedTest
    @CsvSource({"INNER, true, true", "SEMI, true, true", "ANTI, true, false", "LEFT, true, false", "FULL, false, false"
    })
    void aJoinIsEmptyOnlyWithoutASideThatItNeeds(Plan.Join.Kind kind, boolean needsLeft, boolean needsRight) {
        assertThat(isEmpty(new Plan.Join(kind, scan(true), scan(false), Expr.TRUE)))
                .isEqualTo(needsLeft);
        assertThat(isEmpty(new Plan.Join(kind, scan(false), scan(true), Expr.TRUE)))
                .isEqualTo(needsRight);
        assertThat(isEmpty(new Plan.Join(kind, scan(true), scan(true), Expr.TRUE)))
                .isTrue();
    }

    @Test
    void anAggregateWithoutGroupsKeepsItsRow() {
        Plan none = scan(true);
        List<Assignment> count = List.of(Assignment.fresh("n", BasicAggregation.COUNT.of(SqlType.COUNT)));
        assertThat(isEmpty(new Plan.Aggregate(none, List.of(), count))).isFalse();
        assertThat(isEmpty(new Plan.Aggregate(none, none.columns(), count))).isTrue();
    }

    @Test
    void aUnionLosesTheBranchesThatFindNothing() {
        Plan kept = scan(false);
        Plan union = Plans.unionAll(List.of(scan(true), kept, new Plan.Filter(scan(false), Expr.FALSE)));
        assertThat(INPUTS.reduced(union).inputs()).containsExactly(kept);
    }
}
