package dev.firn.actors.catalog.replica;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.planner.error.CancelScope;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DependencyGraphTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void ticksAfterDdlBindOnlyTheTablesThatItAffects() {
        String orders = rig.table("ORDERS");
        rig.table("PARTS");
        String unread = rig.table("UNREAD");
        String sales = rig.dynamicTable("SALES", 60L, "ORDERS");
        String stock = rig.dynamicTable("STOCK", 60L, "PARTS");
        rig.queries.bound.clear();

        rig.drop(unread);
        rig.drop(orders);
        rig.table("ORDERS");
        long tick = rig.clock.advanceSeconds(48);

        assertThat(rig.ended(sales, tick).action()).isEqualTo(RefreshRecord.Action.REINITIALIZE);
        assertThat(rig.ended(stock, tick).action()).isEqualTo(RefreshRecord.Action.NO_DATA);
        assertThat(rig.queries.bound).containsExactly(sales);
    }

    @Test
    void aCancelledStatementLeavesNoFailureForRefreshes() {
        String orders = rig.table("ORDERS");
        String sales = rig.dynamicTable("SALES", null, "ORDERS");
        rig.drop(orders);
        rig.table("ORDERS");

        new CancelScope(() -> true).run(() -> rig.dynamicTables().inputs(List.of(sales)));

        assertThat(rig.refresh(sales).action()).isEqualTo(RefreshRecord.Action.REINITIALIZE);
    }
}
