package dev.firn.runtime.transaction;

import dev.firn.actors.client.Snapshot;
import dev.firn.actors.protocol.OffsetMove;
import dev.firn.actors.protocol.TableWrite;
import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.version.Written;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Mutation;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import dev.firn.runtime.node.Engine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one transaction has written to one table. */
final class PendingEdits {
    private static final int MANY_INSERTS = 32;
    private static final int MANY_EDITS = 64;

    private final Engine engine;
    private final CatalogObject table;
    private final List<Written> edits = new ArrayList<>();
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
    void add(CatalogObject seen, List<Written> added) {
        latest = seen;
        edits.addAll(added);
    }

    /** Keeps the edits few, since a commit carries them all in one message. A failure changes nothing. */
    void merge(Cancellation cancellation) {
        int first = edits.size();
        while (first > 0 && isUnreadInsert(edits.get(first - 1).edit())) {
            first--;
        }
        if (edits.size() - first >= MANY_INSERTS) {
            List<Written> inserts = edits.subList(first, edits.size());
            replace(inserts, mergedInserts(inserts, cancellation));
        } else if (edits.size() >= MANY_EDITS) {
            replace(edits, netChange(cancellation));
        }
    }

    private void replace(List<Written> old, Optional<Written> merged) {
        old.forEach(this::discard);
        old.clear();
        merged.ifPresent(edits::add);
    }

    /** They have not been read back, so no other edit refers to their rows. */
    private Optional<Written> mergedInserts(List<Written> inserts, Cancellation cancellation) {
        Version alone = Version.empty(table.id()).commit(Lists.map(inserts, Written::edit), 0);
        Source.Table source = new Source.Table(table.id(), table.name(), null);
        return engine.executor().run(Executor.Size.of(alone.rows()), cancellation, workspace -> {
            engine.store().attach(workspace, Map.of(source, alone));
            return engine.store().insert(workspace, table.id(), fields(latest), Plan.Scan.of(source, fields(latest)));
        });
    }

    /** One edit in place of all: the rows whose position differs between the committed version and this transaction's. */
    private Optional<Written> netChange(Cancellation cancellation) {
        Source.Table committed = new Source.Table(table.id(), "committed", null);
        Source.Table own = new Source.Table(table.id(), "own", null);
        Plan.Scan before = Plan.Scan.of(committed, fields(latest)).withLocators();
        Plan.Scan after = Plan.Scan.of(own, fields(latest)).withLocators();
        Plan paired = new Plan.Join(
                Plan.Join.Kind.FULL,
                before,
                after,
                Logic.EQUAL.of(before.column(Plan.Scan.ROW_ID), after.column(Plan.Scan.ROW_ID)));
        Expr moved = Logic.NOT.of(Logic.SAME.of(before.column(Plan.Scan.POSITION), after.column(Plan.Scan.POSITION)));
        Assignment gone = Assignment.fresh("deleted", Logic.IS_NULL.of(after.column(Plan.Scan.POSITION)));
        Mutation net = new Mutation(
                Plans.extend(new Plan.Filter(paired, moved), List.of(gone)),
                before,
                gone.column(),
                Lists.map(fields(latest), field -> after.column(field.id())));
        try (Snapshot snapshot = engine.node().tables().read(List.of(table))) {
            Version version = Objects.requireNonNull(snapshot.versions().get(table.id()));
            Map<Source.Table, Version> versions = Map.of(committed, version, own, over(version));
            return engine.executor().run(Executor.Size.of(version.rows()), cancellation, workspace -> {
                engine.store().attach(workspace, versions);
                return engine.store()
                        .mutate(workspace, table.id(), fields(latest), net)
                        .written();
            });
        }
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
    TableWrite change(@Nullable String lease) {
        List<Written> carried =
                edits.size() == 1 ? List.copyOf(edits) : Lists.map(edits, edit -> new Written(edit.edit(), null));
        return new TableWrite(carried, lease, List.copyOf(moves.values()));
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
