package dev.firn.persistence.migration;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.JournalEntry;
import dev.firn.persistence.store.Io;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * An actor's entries in the journal, as format 1 wrote them. They are read and written as trees, so that fields which
 * have kept their shape pass through.
 *
 * @param head the sequence number of its last event
 */
record OldActor(
        Journal journal, String name, long head, @Nullable JournalEntry snapshot) {
    private static final String OLD_STATE = "state/1";
    private static final String NEW_STATE = "state/2";

    private static final ObjectMapper CBOR = CBORMapper.builder()
            .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    /** An event with its payload decoded. */
    record Change(String format, ObjectNode fields) {}

    static OldActor read(Journal journal, String name) {
        // The head comes first: if another node converts the actor meanwhile, the journal refuses this one's result.
        long head = journal.highest(name);
        return new OldActor(journal, name, head, journal.snapshot(name).orElse(null));
    }

    String kind() {
        return name.substring(0, name.indexOf('-'));
    }

    String id() {
        return name.substring(name.indexOf('-') + 1);
    }

    /** An actor whose events change format gets a snapshot in the transaction that replaces them. */
    boolean isConverted() {
        return snapshot != null && !snapshot.format().equals(OLD_STATE);
    }

    /** The state in its snapshot, which is empty if it has none. */
    ObjectNode state() {
        return snapshot == null ? object() : decode(name, snapshot.payload());
    }

    long snapshotSequence() {
        return snapshot == null ? 0 : snapshot.sequence();
    }

    /** The events after its snapshot. */
    List<Change> changes() {
        return Lists.map(
                journal.events(name, snapshotSequence() + 1, head),
                event -> new Change(event.format(), decode(name, event.payload())));
    }

    /** For an actor whose state and events have kept their shapes. */
    void relabel() {
        if (snapshot != null) {
            try {
                journal.saveSnapshot(name, new JournalEntry(snapshot.sequence(), NEW_STATE, snapshot.payload()))
                        .join();
            } catch (CompletionException e) {
                throw Io.failure(e, "Cannot write to the journal: " + e.getMessage());
            }
        }
    }

    /** Replaces all its entries with one state. */
    void become(ObjectNode state) {
        become(state, head + 1, List.of());
    }

    /**
     * Replaces all its entries, in one transaction. The head moves, so only one node's result is taken.
     *
     * @param sequence of the event that the state follows
     * @param events up to the head
     */
    void become(ObjectNode state, long sequence, List<JournalEntry> events) {
        JournalEntry converted = new JournalEntry(sequence, NEW_STATE, encode(state));
        journal.replace(name, head, converted, Lists.plus(events, nothing(head + 1)));
    }

    /** An event that changes no state. */
    static JournalEntry nothing(long sequence) {
        return new JournalEntry(sequence, "started/1", encode(object()));
    }

    static ObjectNode object() {
        return CBOR.createObjectNode();
    }

    static JsonNode tree(Object value) {
        return CBOR.valueToTree(value);
    }

    static <T> T value(JsonNode tree, Class<T> type) {
        return CBOR.convertValue(tree, type);
    }

    static byte[] encode(JsonNode tree) {
        return Io.get(() -> CBOR.writeValueAsBytes(tree), UncheckedIOException::new);
    }

    static ObjectNode decode(String owner, byte[] payload) {
        return Io.get(
                () -> CBOR.readValue(payload, ObjectNode.class),
                e -> SqlException.causedBy(
                        e, ErrorCode.DAMAGED, "An entry of " + owner + " cannot be read. Restore a backup."));
    }
}
