package dev.firn.actors.protocol;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the graph history: how a dynamic table looked until a change. The catalog has the present state, and
 * these entries lead back from it.
 *
 * @param triggers what began the next version, as ALTER_TRIGGER spells it
 * @param before the definition until then; none if the table was only suspended or resumed
 * @param suspendedBefore if there is no definition, the suspension until then
 * @param suspendedAfter likewise, from then on
 */
public record GraphChange(
        String table,
        long at,
        List<String> triggers,
        @Nullable Shape before,
        @Nullable Suspension suspendedBefore,
        @Nullable Suspension suspendedAfter) {
    public static final HistoryLog<GraphChange> LOG =
            new HistoryLog<>("graph", 1, GraphChange.class, Duration.ofDays(365));

    /** A definition, as far as the graph shows it. */
    public record Shape(
            String account,
            List<String> path,
            long createdOn,
            String owner,
            @Nullable Double lagSeconds,
            boolean scheduled,
            String warehouse,
            String query,
            List<Input> inputs) {
        public static Shape of(Catalog catalog, CatalogObject table, List<Input> inputs) {
            DynamicTableDefinition definition = (DynamicTableDefinition) table.definition();
            return new Shape(
                    catalog.accountOf(table),
                    catalog.path(table),
                    table.createdOn(),
                    table.owner(),
                    definition.lagSeconds(),
                    definition.isScheduled(),
                    definition.warehouse(),
                    definition.query().sql(),
                    inputs);
        }
    }

    /** A table that it reads, directly or through views, by its qualified name. */
    public record Input(String id, String name, ObjectKind kind, boolean insideBoundary) {}
}
