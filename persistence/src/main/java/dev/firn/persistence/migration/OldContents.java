package dev.firn.persistence.migration;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.persistence.journal.JournalEntry;
import dev.firn.persistence.store.FileChecksum;
import dev.firn.persistence.table.TableMaintenance;
import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.EditTotals;
import dev.firn.persistence.version.Version;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The part of a table's state that names its files, as the events of format 1 change it. */
final class OldContents {
    private static final Logger LOG = LoggerFactory.getLogger(OldContents.class);

    /** The manifest of a table that could not be converted. No such file exists, so a read reports damage. */
    private static final String UNCONVERTED = FileChecksum.named("damaged-before-upgrade.manifest", 0);

    private final ObjectNode consumers;
    private OldVersion version;

    /** The oldest manifest whose files are kept; none while all are. */
    private OldVersion.@Nullable Link horizon;

    private long sweptBefore;

    OldContents(String table, ObjectNode state) {
        ObjectNode stored = state.withObjectProperty("contents");
        consumers = stored.withObjectProperty("consumers");
        version = stored.has("version")
                ? OldActor.value(stored.get("version"), OldVersion.class)
                : OldVersion.empty(table);
        horizon = link(stored, "horizon");
        sweptBefore = stored.path("sweptBefore").asLong();
    }

    private static OldVersion.@Nullable Link link(JsonNode fields, String name) {
        return fields.has(name) ? OldActor.value(fields.get(name), OldVersion.Link.class) : null;
    }

    /** Applies one of the events that mean the same to every table. */
    void apply(OldActor.Change change) {
        ObjectNode fields = change.fields();
        switch (change.format()) {
            case "started/1" -> {}
            case "adopted/1" -> {
                version = OldActor.value(fields.path("version"), OldVersion.class);
                horizon = version.checkpoint();
            }
            case "reserved/1" ->
                version = version.reserve(fields.path("positions").asLong());
            case "checkpointed/1" -> version = version.install(requireNonNull(link(fields, "checkpoint")));
            case "collecting/1" -> {
                horizon = link(fields, "horizon");
                sweptBefore = fields.path("sweepBefore").asLong();
            }
            case "subscribed/1" -> consumers.set(fields.path("consumer").asText(), fields.path("subscription"));
            case "unsubscribed/1" -> consumers.remove(fields.path("consumer").asText());
            default -> throw JournalEntry.unknown(change.format());
        }
    }

    /** Commits the edits, if there are any, and says whether that made a version. */
    boolean commit(List<JsonNode> edits, long stamp) {
        long before = version.number();
        if (!edits.isEmpty()) {
            version = version.commit(Lists.map(edits, edit -> OldActor.value(edit, OldVersion.OldEdit.class)), stamp);
        }
        return version.number() > before;
    }

    /**
     * Writes the table's files of format 2, and gives the contents that name them. The last release refuses the data by
     * now, so damage must not keep the other tables shut: it costs the table its history, or else makes it unreadable.
     */
    ObjectNode convert(TableMaintenance maintenance) {
        return attempt(maintenance, horizon, "with its history")
                .or(() -> attempt(maintenance, version.checkpoint(), "at all"))
                .orElseGet(this::unreadable);
    }

    private Optional<ObjectNode> attempt(TableMaintenance maintenance, OldVersion.@Nullable Link from, String how) {
        try {
            return Optional.of(
                    contents(RowsConversion.convert(maintenance, version, from), from == null ? 1 : from.version()));
        } catch (SqlException e) {
            if (e.code() != ErrorCode.DAMAGED && e.code() != ErrorCode.ROW_ID_CHECK) {
                throw e;
            }
            LOG.error("The table with the id {} cannot be upgraded {}. {}", version.table(), how, e.getMessage());
            return Optional.empty();
        }
    }

    private ObjectNode unreadable() {
        EditTotals totals = new EditTotals(0, 0, version.nextPosition() - 1, version.rows(), 0, 0, 0);
        Checkpoint lost = new Checkpoint(1, UNCONVERTED, version.sequence(), totals, 0, Long.MAX_VALUE);
        return contents(Version.of(version.table(), version.number(), lost), version.number());
    }

    private ObjectNode contents(Version converted, long oldest) {
        ObjectNode contents = OldActor.object()
                .put("horizon", oldest)
                .put("collected", converted.pin().checkpoint())
                .put("sweptBefore", sweptBefore);
        contents.set("version", OldActor.tree(converted));
        contents.set("consumers", consumers);
        return contents;
    }

    /** Whether a state of format 2 is that of a table which could not be converted. */
    static boolean isUnreadable(ObjectNode state) {
        return state.at("/contents/version/checkpoint/manifest").asText().equals(UNCONVERTED);
    }
}
