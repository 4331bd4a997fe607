package dev.firn.persistence.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.manifest.JoinedInserts;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Version;
import dev.firn.planner.plan.Plan;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class JoinedInsertsTest extends StoredTableTest {
    private final List<Edit> edits = new ArrayList<>();

    private void add(Optional<Edit> edit) {
        edits.add(edit.orElseThrow().after(edits));
    }

    private void add(String id, @Nullable String note) {
        add(store.insert(table, FIELDS, List.of(Arrays.asList(new BigDecimal(id), note))));
    }

    private List<List<Object>> placedRows(Version read) {
        return rows(read, workspace -> Plan.Scan.of(source, FIELDS).withLocators());
    }

    @Test
    void neighboursOfOneSchemaBecomeOneEditAndEveryRowKeepsItsPlace() {
        add("1", "one");
        add("2", null);
        add("3", "three");
        add(change(version.over(edits), 2, 2, "changed"));
        add("4", "four");
        add("5", "");
        add("1" + "0".repeat(25), "wide");
        add("6", "six");
        add(change(version.over(edits), 5, 5, null));
        List<List<Object>> apart = placedRows(version.with(version.next(edits, 1)));

        List<Edit> joined = JoinedInserts.of(edits);
        commitAll(joined);

        assertThat(joined).extracting(Edit::inserted).containsExactly(3L, 1L, 2L, 1L, 1L, 0L);
        assertThat(placedRows(version)).hasSize(6).containsExactlyInAnyOrderElementsOf(apart);
    }
}
