package dev.firn.persistence.migration;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.persistence.journal.JournalEntry;
import dev.firn.persistence.table.TableMaintenance;
import dev.firn.persistence.version.RefreshMemory;
import dev.firn.planner.plan.Lists;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Converts the entries of a dynamic table. Its events are its refresh history, so they stay, less their edits. The
 * snapshot keeps its place and gets the rows as they are now, and the actor tallies the later refreshes as it recovers.
 */
final class DynamicTableConversion {
    private static final Set<String> UNCHANGED = Set.of("advanced/1", "failed/1", "run/1", "switched/1");

    private final OldActor actor;
    private final ObjectNode state;
    private final OldContents contents;

    DynamicTableConversion(OldActor actor) {
        this.actor = actor;
        state = actor.state();
        contents = new OldContents(actor.id(), state);
    }

    void run(TableMaintenance maintenance) {
        actor.changes().forEach(this::apply);
        state.set("contents", contents.convert(maintenance));
        if (actor.snapshot() == null) {
            state.put("failures", 0).putObject("scheduling").put("issuedAt", 0);
            state.putObject("outcomes").put("newest", 0).putObject("lags").putArray("days");
        }
        state.put("conformedTo", 0).putObject("amendments");
        List<JournalEntry> events = actor.journal().events(actor.name(), 1, actor.head());
        // An actor's first event only says that it has started.
        actor.become(state, Math.max(1, actor.snapshotSequence()), Lists.map(events, this::convert));
    }

    private void apply(OldActor.Change change) {
        ObjectNode fields = change.fields();
        switch (change.format()) {
            case "refreshed/1" -> {
                commit(fields, fields.at("/frontier/dataTimestamp").asLong());
                state.setAll(fields.retain("frontier", "memory"));
            }
            case "amended/1" -> {
                commit(fields, fields.path("stamp").asLong());
                state.withObjectProperty("memory").setAll(fields.retain("frozenWhere"));
            }
            case "adopted/1" -> {
                contents.apply(change);
                if (fields.has("frontier")) {
                    state.setAll(fields.retain("frontier"));
                    state.set("memory", OldActor.tree(RefreshMemory.CLONED));
                }
            }
            default -> {
                if (!UNCHANGED.contains(change.format())) {
                    contents.apply(change);
                }
            }
        }
    }

    private void commit(ObjectNode event, long stamp) {
        contents.commit(Stream.ofNullable(event.get("edit")).toList(), stamp);
    }

    private JournalEntry convert(JournalEntry event) {
        if (!event.format().equals("refreshed/1")) {
            return UNCHANGED.contains(event.format()) ? event : OldActor.nothing(event.sequence());
        }
        ObjectNode refreshed = OldActor.decode(actor.name(), event.payload());
        refreshed.remove("edit");
        if (event.sequence() > actor.snapshotSequence()) {
            // Its replay must not undo a later change of frozen rows, whose event is gone.
            refreshed.set("memory", state.path("memory"));
        }
        return new JournalEntry(event.sequence(), "refreshed/2", OldActor.encode(refreshed));
    }
}
