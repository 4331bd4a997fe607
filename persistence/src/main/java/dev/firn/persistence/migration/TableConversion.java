package dev.firn.persistence.migration;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Longs;
import dev.firn.persistence.table.TableMaintenance;
import dev.firn.planner.catalog.StreamOffset;
import dev.firn.planner.plan.Lists;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Folds the entries of a base table or a stream into one state of format 2. */
final class TableConversion {
    private final OldActor actor;
    private final OldContents contents;
    private final ObjectNode producers;
    private long lastStamp;
    private long seal;

    /** A stream's offset, or the name of the file that lists what COPY has loaded. */
    private String note;

    /** All parts so far of the transaction that the table waits to hear about. */
    private @Nullable ObjectNode prepared;

    TableConversion(OldActor actor) {
        this.actor = actor;
        ObjectNode state = actor.state();
        contents = new OldContents(actor.id(), state);
        producers = state.withObject("/producers/reached");
        lastStamp = state.path("lastStamp").asLong();
        seal = state.path("seal").asLong();
        note = state.path("note").asText();
        prepared = (ObjectNode) state.get("prepared");
    }

    /** @param decisions the stamps of the transactions that the coordinators have committed */
    void run(TableMaintenance maintenance, Map<String, Long> decisions, LoadConversion loads) {
        actor.changes().forEach(this::apply);
        if (prepared != null) {
            // No node of the last release can decide any more, so an undecided transaction has aborted.
            resolve(decisions.get(prepared.path("transaction").asText()));
        }
        ObjectNode state = OldActor.object().put("lastStamp", lastStamp).put("seal", seal);
        state.set("contents", contents.convert(maintenance));
        // The nodes that might have resent their writes have stopped.
        state.withObject("/receipts/clients");
        state.putObject("offsets").set("byName", offsets(loads));
        actor.become(state);
    }

    private void apply(OldActor.Change change) {
        ObjectNode fields = change.fields();
        seal = Math.max(seal, fields.path("seal").asLong());
        switch (change.format()) {
            case "sealed/1" -> {}
            case "committed/1" -> commit(fields, fields.path("stamp").asLong());
            case "prepared/1" -> prepare(fields);
            case "resolved/1" ->
                resolve(fields.has("stamp") ? fields.path("stamp").asLong() : null);
            case "adopted/1" -> {
                contents.apply(change);
                lastStamp = fields.path("stamp").asLong();
                seal = Math.max(seal, lastStamp);
            }
            default -> contents.apply(change);
        }
    }

    private void prepare(ObjectNode part) {
        if (prepared == null) {
            prepared = part;
        } else {
            prepared.withArrayProperty("edits").addAll(part.withArrayProperty("edits"));
            prepared.setAll(part.retain("note"));
        }
    }

    private void resolve(@Nullable Long stamp) {
        if (stamp != null) {
            commit(requireNonNull(prepared), stamp);
        }
        prepared = null;
    }

    private void commit(ObjectNode change, long stamp) {
        if (contents.commit(change.path("edits").valueStream().toList(), stamp)) {
            lastStamp = stamp;
        }
        seal = Math.max(seal, stamp);
        note = change.path("note").asText(note);
        for (JsonNode mark : change.path("marks")) {
            producers
                    .putObject(mark.path("producer").asText())
                    .put("sequence", mark.path("last").asLong())
                    .put("stamp", stamp);
        }
    }

    private ObjectNode offsets(LoadConversion loads) {
        ObjectNode offsets = OldActor.object();
        producers.forEachEntry((producer, reached) -> offsets.putObject("producer/" + producer)
                .put("value", Longs.toByteArray(reached.path("sequence").asLong()))
                .put("stamp", reached.path("stamp").asLong()));
        if (note.startsWith("1 ")) {
            offsets.putObject("stream").put("value", streamOffset().encode()).put("stamp", 0);
        } else if (!note.isEmpty()) {
            offsets.putObject("loads")
                    .put("value", loads.run(actor.id(), note, seal))
                    .put("stamp", seal);
        }
        return offsets;
    }

    /** The note has its own format's number, the moves, a stamp, and the version consumed of each table. */
    private StreamOffset streamOffset() {
        List<Long> numbers = Lists.map(List.of(note.split(" ")), Long::valueOf);
        return new StreamOffset(numbers.get(1), numbers.get(2), numbers.subList(3, numbers.size()), false, null);
    }
}
