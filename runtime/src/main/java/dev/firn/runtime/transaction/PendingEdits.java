package dev.firn.runtime.transaction;

import static java.util.Objects.requireNonNull;

import dev.firn.actors.client.Snapshot;
import dev.firn.actors.protocol.OffsetMove;
import dev.firn.actors.protocol.TableWrite;
import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.EditTotals;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import dev.firn.runtime.node.Engine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one transaction has written to one table. */
final class PendingEdits {
    private static final int MANY_EDITS = 64;
    private static final long MANY_BYTES = 4L * Edit.MAX_ROW_BYTES;

    private final Engine engine;
    private final CatalogObject table;
    private final List<Edit> edits = new ArrayList<>();
    private final Map<String, OffsetMove> moves = new LinkedHashMap<>();
    private CatalogObject latest;

    PendingEdits(Engine engine, CatalogObject table) {
        this.engine = engine;
        this.table = table;
        this.latest = table;
    }

    boolean isEmpty() {
        return edits.isEmpty() && moves.isEmpty();
    }

    void move(OffsetMove move) {
        moves.merge(move.name(), move, OffsetMove::then);
    }

    Optional<byte[]> offset(String name) {
        return Optional.ofNullable(moves.get(name)).map(OffsetMove::value);
    }

    /** The table is as the statement saw it: another session may have added columns since the first edit. */
    void add(CatalogObject seen, List<Edit> added) {
        latest = seen;
        added.forEach(edit -> edits.add(edit.after(edits)));
    }

    /** Keeps the edits few and their commit small, since each statement reads them all. A failure changes nothing. */
    void merge(Cancellation cancellation) {
        for (int i = 0; i < edits.size() && EditTotals.of(edits).inlineBytes() > MANY_BYTES; i++) {
            edits.set(i, engine.store().inFile(table.id(), edits.get(i)));
        }
        if (edits.size() >= MANY_EDITS) {
            fold(cancellation);
        }
    }

    private void fold(Cancellation cancellation) {
        int first = firstToFold();
        List<Edit> last = edits.subList(first, edits.size());
        Optional<Edit> folded;
        try (Snapshot snapshot = engine.node().tables().read(List.of(table))) {
            Version before = requireNonNull(snapshot.versions().get(table.id())).over(edits.subList(0, first));
            folded = engine.executor()
                    .run(
                            Executor.Size.of(rows(last)),
                            cancellation,
                            workspace -> engine.store().fold(workspace, before, last, fields(latest)));
        }
        last.forEach(this::discard);
        last.clear();
        folded.ifPresent(edit -> edits.add(edit.after(edits)));
    }

    /** The first edit that is no larger than those after it together, so that no row is written again and again. */
    private int firstToFold() {
        int first = 0;
        while (first < edits.size() - 2
                && rows(edits.subList(first, first + 1)) > rows(edits.subList(first + 1, edits.size()))) {
            first++;
        }
        return first;
    }

    private static long rows(List<Edit> some) {
        return Lists.sum(some, edit -> edit.inserted() + edit.deleted());
    }

    /** The version with the edits. */
    Version over(Version committed) {
        return committed.over(edits);
    }

    /** Refuses rows that were written before the table got a default or a NOT NULL that they could break. */
    void checkColumns(CatalogObject today) {
        for (Field field : fields(today)) {
            Optional<Field> known =
                    fields(table).stream().filter(old -> old.id() == field.id()).findFirst();
            boolean broken = known.map(old -> old.nullable() && !field.nullable())
                    .orElse(field.defaultSql() != null || field.sequence() != null || !field.nullable());
            if (broken) {
                throw new SqlException(
                        ErrorCode.CONFLICT,
                        "Column " + Name.spell(field.name()) + " of " + Name.spell(today.name())
                                + " was added or altered meanwhile, and nothing was written. Run the statement again.");
            }
        }
    }

    TableWrite change(@Nullable String lease) {
        return new TableWrite(List.copyOf(edits), lease, List.copyOf(moves.values()));
    }

    void discard() {
        edits.forEach(this::discard);
    }

    private void discard(Edit edit) {
        engine.store().discard(table.id(), edit);
    }

    private static List<Field> fields(CatalogObject table) {
        return ((Definition.Table) table.definition()).fields();
    }
}
