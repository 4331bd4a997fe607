package dev.firn.persistence.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.persistence.store.Io;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.Consumer;

/** A small value in the journal that any node or command may change, each change starting from the one before. */
public record Register(Journal journal, String name) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int TRIM_EVERY = 32;

    public ObjectNode read() {
        return value(journal.last(name));
    }

    /** Applies the change, repeating it if another writer came first, and returns the new value. */
    @SuppressWarnings("FutureReturnValueIgnored") // A later change trims what this one could not.
    public ObjectNode update(Consumer<ObjectNode> change) {
        while (true) {
            Optional<JournalEntry> last = journal.last(name);
            ObjectNode value = value(last);
            change.accept(value);
            if (value.equals(value(last))) {
                return value;
            }
            JournalEntry next = new JournalEntry(
                    last.isEmpty() ? 1 : last.get().sequence() + 1,
                    format(),
                    value.toString().getBytes(UTF_8));
            if (journal.advance(name, next)) {
                if (next.sequence() % TRIM_EVERY == 0) {
                    journal.saveSnapshot(name, next).thenCompose(saved -> journal.trim(name, 0));
                }
                return value;
            }
        }
    }

    private ObjectNode value(Optional<JournalEntry> last) {
        if (last.isEmpty()) {
            return JSON.createObjectNode();
        }
        if (!last.get().format().equals(format())) {
            throw JournalEntry.unknown(last.get().format());
        }
        return Io.get(() -> JSON.readValue(last.get().payload(), ObjectNode.class), UncheckedIOException::new);
    }

    private String format() {
        return name + "/1";
    }
}
