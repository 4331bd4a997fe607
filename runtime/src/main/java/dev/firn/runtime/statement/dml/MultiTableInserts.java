package dev.firn.runtime.statement.dml;

import dev.firn.persistence.arrow.Spool;
import dev.firn.planner.bind.Binder;
import dev.firn.planner.bind.BoundInsert;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.syntax.MultiTableInsert;
import dev.firn.planner.type.Field;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.write.TableWriter;
import dev.firn.runtime.write.TableWriter.Insertion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** INSERT ALL and INSERT FIRST. The query runs once, and all the tables take their rows in one commit. */
record MultiTableInserts(QueryExecutor queries, TableWriter writer) {

    Rows run(OperationContext context, MultiTableInsert statement) {
        return writer.write(context, writes -> {
            if (statement.overwrite()) {
                // In one order, so that two such statements cannot wait for each other.
                statement.targets().stream()
                        .map(MultiTableInsert.Into::table)
                        .sorted(Comparator.comparing(
                                name -> context.names().writable(name).id()))
                        .forEach(writes::lock);
            }
            Plan query = queries.binder(context).query(statement.rows()).plan();
            // Mistakes in the INTO clauses are told before the query runs.
            Columns<List<Long>> counts = counts(byTable(queries.binder(context), statement, query));
            Spool spool = queries.result(context, query).spool().orElseThrow();
            List<Insertion> inserts = Lists.map(
                    byTable(
                            queries.binder(context),
                            statement,
                            context.resources().externalRows().scan(spool)),
                    insert -> writer.prepare(context, insert.table(), insert.rows()));
            return counts.row(writer.insert(
                    writes, inserts, statement.overwrite() ? Lists.map(inserts, Insertion::table) : List.of()));
        });
    }

    /** Those of the statement's result. */
    static List<Field> columns(Binder binder, MultiTableInsert statement) {
        return counts(byTable(binder, statement, binder.query(statement.rows()).plan()))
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
    private static List<BoundInsert> byTable(Binder binder, MultiTableInsert statement, Plan rows) {
        Map<CatalogObject, List<Plan>> plans = new LinkedHashMap<>();
        for (BoundInsert insert : binder.route(statement, rows)) {
            plans.computeIfAbsent(insert.table(), table -> new ArrayList<>()).add(insert.rows());
        }
        return Lists.map(plans.entrySet(), table -> new BoundInsert(table.getKey(), Plans.unionAll(table.getValue())));
    }
}
