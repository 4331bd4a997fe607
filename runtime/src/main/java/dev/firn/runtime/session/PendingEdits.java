package dev.firn.runtime.session;

import dev.firn.actors.api.Note;
import dev.firn.actors.api.TableChange;
import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.version.Written;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import dev.firn.runtime.node.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one transaction has written to one table. */
final class PendingEdits {
    /** So many inserts in a row are rewritten as one, so that the commit stays small. */
    private static final int MERGED_INSERTS = 64;
    /** All of a commit's edits travel in one message. */
    private static final int MAX_EDITS = 300;

    private final Engine engine;
    private final CatalogObject table;
    private final List<Written> edits = new ArrayList<>();
    private @Nullable Note note;

    PendingEdits(Engine engine, CatalogObject table) {
        this.engine = engine;
        this.table = table;
    }

    boolean isEmpty() {
        return edits.isEmpty() && note == null;
    }

    Optional<Note> note() {
        return Optional.ofNullable(note);
    }

    /** Takes over all of one statement's edits, or none. */
    void add(List<Written> added, @Nullable Note newNote) {
        if (!edits.isEmpty() && edits.size() + added.size() > MAX_EDITS) {
            added.forEach(this::discard);
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A transaction can change " + Name.spell(table.name()) + " at most " + MAX_EDITS
                            + " times, where a run of inserts counts as few. Commit first, or change many rows at once.");
        }
        edits.addAll(added);
        if (newNote != null) {
            note = new Note(note == null ? newNote.expected() : note.expected(), newNote.text());
        }
    }

    /** Merges the last inserts if there are many. They have not been read back, so nothing refers to their rows. */
    void mergeInserts(Cancellation cancellation) {
        int first = edits.size();
        while (first > 0 && isUnreadInsert(edits.get(first - 1).edit())) {
            first--;
        }
        List<Written> inserts = edits.subList(first, edits.size());
        if (inserts.size() < MERGED_INSERTS) {
            return;
        }
        Version alone = Version.empty(table.id()).commit(Lists.map(inserts, Written::edit), 0);
        Source.Table source = new Source.Table(table.id(), table.name(), null);
        Optional<Written> merged = engine.executor().run(Executor.Size.of(alone.rows()), cancellation, workspace -> {
            engine.store().attach(workspace, Map.of(source, alone));
            return engine.store().insert(workspace, table.id(), fields(table), Plan.Scan.of(source, fields(table)));
        });
        inserts.forEach(this::discard);
        inserts.clear();
        merged.ifPresent(edits::add);
    }

    private static boolean isUnreadInsert(Edit edit) {
        return edit.firstPosition() == 0 && edit.deleted() == 0;
    }

    /** The version with the edits, which get their places now, so that later edits can refer to their rows. */
    Version over(Version committed) {
        for (int i = 0; i < edits.size(); i++) {
            Edit edit = edits.get(i).edit();
            if (edit.firstPosition() == 0) {
                long first = engine.node().tables().reserve(table.id(), edit.positions());
                edits.set(i, new Written(edit.placedAt(first), edits.get(i).rows()));
            }
        }
        return edits.isEmpty() ? committed : committed.commit(Lists.map(edits, Written::edit), Long.MAX_VALUE);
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

    /** Only a lone edit carries its rows: several could overflow the message, and consumers can read the files. */
    TableChange change(@Nullable String lease) {
        List<Written> carried =
                edits.size() == 1 ? List.copyOf(edits) : Lists.map(edits, edit -> new Written(edit.edit(), null));
        return new TableChange(carried, lease, note);
    }

    void discard() {
        edits.forEach(this::discard);
    }

    private void discard(Written written) {
        engine.store().discard(table.id(), written.edit());
    }

    private static List<Field> fields(CatalogObject table) {
        return ((Definition.Table) table.definition()).fields();
    }
}
