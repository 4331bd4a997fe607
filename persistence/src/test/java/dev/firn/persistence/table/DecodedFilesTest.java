package dev.firn.persistence.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.manifest.Slice;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import java.util.List;
import org.junit.jupiter.api.Test;

class DecodedFilesTest extends StoredTableTest {
    private static final int ROW_GROUP = 122_880;

    @Test
    void aLookupDecodesOnlyItsRowGroupAndThenNeedsNoStatement() {
        insert(0, 5 * ROW_GROUP);
        checkpoint(null);
        assertThat(store.decoded().bytes()).isZero();

        lookUpOften(3 * ROW_GROUP + 5);

        assertThat(statementsToFind(3 * ROW_GROUP + 77, "old")).isZero();
        // Two columns of one row group; all five would be far more.
        assertThat(store.decoded().bytes()).isBetween(8L * ROW_GROUP, 100L * ROW_GROUP);
        assertThat(statementsToFind(5, "old")).isPositive();
    }

    @Test
    void cachedRowsThatChangeAreSeenChangedAndTheOldVersionAsItWas() {
        insert(0, 40_000);
        lookUpOften(7);
        var before = version;

        commit(change(version, 7, 7, "new"));
        commit(change(version, 8, 8, null));

        assertThat(statementsToFind(7, "new")).isZero();
        assertThat(rows(version, workspace -> lookup(8))).isEmpty();
        assertThat(rows(before, workspace -> lookup(8))).containsExactly(List.of(number(8), "old"));
        compact();
        assertThat(rows(version, workspace -> lookup(7))).containsExactly(List.of(number(7), "new"));
        assertThat(rows(version, workspace -> lookup(8))).isEmpty();
    }

    @Test
    void theFileOfACheckpointIsCachedIfItsTableIsBeingRead() {
        insert(0, 40_000);
        checkpoint(null);
        lookUpOften(7);
        for (int batch = 0; batch < 3; batch++) {
            insert(40_000 + 100 * batch, 100);
        }
        checkpoint(null);

        assertThat(live()).noneMatch(Slice::isInline);
        assertThat(statementsToFind(40_150, "old")).isZero();
    }

    private void lookUpOften(int id) {
        for (int round = 0; round < 5; round++) {
            statementsToFind(id, "old");
        }
    }

    private long statementsToFind(int id, String note) {
        long before = executor.statements();
        assertThat(rows(version, workspace -> lookup(id))).containsExactly(List.of(number(id), note));
        return executor.statements() - before;
    }

    private Plan lookup(int id) {
        Plan.Scan scan = Plan.Scan.of(source, FIELDS);
        return new Plan.Filter(scan, Logic.EQUAL.of(scan.column(1), Expr.Literal.count(id)));
    }
}
