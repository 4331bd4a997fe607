package dev.firn.runtime.statement.dml;

import dev.firn.actors.protocol.Note;
import dev.firn.persistence.arrow.Spool;
import dev.firn.persistence.version.Written;
import dev.firn.planner.bind.BoundInsert;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.syntax.MultiTableInsert;
import dev.firn.planner.type.Field;
import dev.firn.runtime.session.BindValues;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.LoadedFiles;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.Writes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** INSERT ALL and INSERT FIRST. The query runs once, and all the tables take their rows in one commit. */
final class MultiTableInserts {
    private MultiTableInserts() {}

    static Rows run(Context context, MultiTableInsert statement) {
        return Writes.during(context, writes -> {
            if (statement.overwrite()) {
                // In one order, so that two such statements cannot wait for each other.
                statement.targets().stream()
                        .map(MultiTableInsert.Into::table)
                        .sorted(Comparator.comparing(
                                name -> context.names().writable(name).id()))
                        .forEach(writes::lock);
            }
            Plan query = context.binder().query(statement.rows()).plan();
            // Mistakes in the INTO clauses are told before the query runs.
            Columns<List<Long>> counts = counts(byTable(context, statement, query));
            Spool spool = context.execution().result(query).spool().orElseThrow();
            List<BoundInsert> inserts = byTable(
                    context,
                    statement,
                    BindValues.of(context, List.of(spool)).rows().orElseThrow());

            List<Plan> read = Lists.concat(
                    Lists.map(inserts, BoundInsert::rows),
                    statement.overwrite()
                            ? Lists.map(inserts, insert -> DataChanges.scan(context, insert.table()))
                            : List.of());
            List<List<Written>> edits = context.execution()
                    .run(
                            read,
                            run -> Lists.map(
                                    inserts,
                                    insert -> statement.overwrite()
                                            ? DataChanges.replacement(context, run, insert.table(), insert.rows())
                                            : run.insert(insert.table(), insert.rows()).stream()
                                                    .toList()));
            List<Note> notes = statement.overwrite()
                    ? Lists.map(inserts, insert -> LoadedFiles.cleared(context, writes, insert.table()))
                    : List.of();
            for (int i = 0; i < inserts.size(); i++) {
                writes.add(inserts.get(i).table(), edits.get(i), statement.overwrite() ? notes.get(i) : null);
            }
            return counts.row(Lists.map(edits, DataChanges::inserted));
        });
    }

    /** Those of the statement's result. */
    static List<Field> columns(Context context, MultiTableInsert statement) {
        return counts(byTable(
                        context,
                        statement,
                        context.binder().query(statement.rows()).plan()))
                .fields();
    }

    private static Columns<List<Long>> counts(List<BoundInsert> inserts) {
        Columns<List<Long>> columns = new Columns<>();
        IntStream.range(0, inserts.size())
                .forEach(i -> columns.integer(
                        "number of rows inserted into " + inserts.get(i).table().name(), counts -> counts.get(i)));
        return columns;
    }

    /** One insert for each table, however many INTO clauses name it. */
    private static List<BoundInsert> byTable(Context context, MultiTableInsert statement, Plan rows) {
        Map<CatalogObject, List<Plan>> plans = new LinkedHashMap<>();
        for (BoundInsert insert : context.binder().route(statement, rows)) {
            plans.computeIfAbsent(insert.table(), table -> new ArrayList<>()).add(insert.rows());
        }
        return Lists.map(plans.entrySet(), table -> new BoundInsert(table.getKey(), Plans.unionAll(table.getValue())));
    }
}
