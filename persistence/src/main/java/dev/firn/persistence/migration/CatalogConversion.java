package dev.firn.persistence.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.persistence.journal.Attachments;
import dev.firn.persistence.journal.JournalEntry;
import dev.firn.planner.catalog.Provenance;
import java.io.IOException;
import java.util.stream.Stream;

/** Converts the catalog's log. Each object gets a provenance, and each file a checksum. */
record CatalogConversion(OldActor actor, Attachments files) {
    void run() {
        ObjectNode state = actor.state();
        ArrayNode entries = state.withArrayProperty("entries");
        // The nodes that might have resent their changes have stopped.
        state.putArray("recent");
        for (OldActor.Change change : actor.changes()) {
            switch (change.format()) {
                case "started/1" -> {}
                case "appended/1" -> entries.add(change.fields().path("entry"));
                case "condensed/1" -> state.setAll(change.fields());
                default -> throw JournalEntry.unknown(change.format());
            }
        }
        long condensed = state.at("/image/revision").asLong();
        entries.removeIf(entry -> entry.path("revision").asLong() <= condensed);
        Stream.concat(Stream.ofNullable(state.get("image")), entries.valueStream())
                .forEach(entry -> convert((ObjectNode) entry));
        actor.become(state);
    }

    private void convert(ObjectNode entry) {
        if (entry.get("inline") instanceof BinaryNode inline) {
            entry.put("inline", convert(inline.binaryValue()));
        } else {
            String name = entry.path("file").asText();
            byte[] old = files.read(name).orElseThrow(() -> files.lost(name));
            entry.put("file", files.write(entry.path("revision").asLong(), convert(old)));
        }
    }

    private static byte[] convert(byte[] old) {
        ObjectNode change = OldActor.decode("the catalog", old).put("format", 2);
        Stream<JsonNode> wrapped = Stream.of("drafted", "kept")
                .flatMap(list -> change.path(list).valueStream())
                .map(wrapper -> wrapper.path("object"));
        // Its SQL counts as chosen by its owner.
        Stream.concat(change.path("put").valueStream(), wrapped)
                .forEach(object -> ((ObjectNode) object).set("provenance", OldActor.tree(Provenance.NONE)));
        return OldActor.encode(change);
    }

    static void deleteOldFiles(Attachments files) throws IOException {
        for (String name : files.store().list(files.folder())) {
            if (name.matches("\\d+-[0-9a-f-]{36}\\.cbor")) {
                files.store().delete(files.folder().resolve(name));
            }
        }
    }
}
