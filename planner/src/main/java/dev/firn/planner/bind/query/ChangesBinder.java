package dev.firn.planner.bind.query;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Relation;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.Set;

/** Reads a stream or a CHANGES clause: the columns of a table or a view, and three more that say what became of each row. */
public final class ChangesBinder {
    private static final List<Column> METADATA = List.of(
            Column.fresh("METADATA$ACTION", SqlType.text(6)),
            Column.fresh("METADATA$ISUPDATE", SqlType.BOOLEAN),
            Column.fresh("METADATA$ROW_ID", SqlType.text(40)));

    private final Environment environment;
    private final TableBinder tables;

    public ChangesBinder(Environment environment) {
        this.environment = environment;
        tables = new TableBinder(environment);
    }

    /** A stream goes on meaning the object that it was created on, under whatever name. */
    public Source.Unconsumed stream(CatalogObject stream, Position position) {
        Definition.Stream definition = (Definition.Stream) stream.definition();
        String name = environment.names().qualified(stream);
        CatalogObject source = environment
                .catalog()
                .byId(definition.source())
                .orElseThrow(() -> stale(name, "what it was created on has been dropped or replaced"));
        Source.Changed changed = changed(source, definition.appendOnly(), position);
        // Otherwise the stream's owner could give it a name that another role's stored SQL reads, and so read the
        // source.
        boolean inStoredText = environment.names().isInStoredText();
        if (inStoredText
                && !environment.context().catalogInside(stream).rights().allows(Privilege.SELECT, source)) {
            throw new SqlException(
                    ErrorCode.INSUFFICIENT_PRIVILEGES,
                    "SQL that runs as its owner cannot read stream " + name + " until the stream's owner, "
                            + Name.spell(stream.owner()) + ", has SELECT on its source.",
                    position);
        }
        if (!Set.copyOf(changed.tables()).equals(Set.copyOf(definition.tables()))) {
            throw stale(name, "a table beneath its view has been replaced");
        }
        return new Source.Unconsumed(stream.id(), name, changed);
    }

    private static SqlException stale(String stream, String reason) {
        return new SqlException(
                ErrorCode.STALE_STREAM, "Stream " + stream + " is stale: " + reason + ". Create the stream again.");
    }

    public Source.Changes changes(Relation.Changes clause) {
        Name name = clause.table().name();
        CatalogObject source = environment.names().requireAny(ObjectKind.TABLE, name);
        Relation.TimeTravel start = clause.table().travel();
        Relation.TimeTravel end = clause.end();
        return new Source.Changes(
                changed(source, clause.appendOnly(), name.position()),
                start == null ? null : tables.instant(start),
                start == null
                        ? null
                        : tables.streamOf(start).map(CatalogObject::id).orElse(null),
                end == null ? null : tables.instant(end));
    }

    private Source.Changed changed(CatalogObject source, boolean appendOnly, Position position) {
        environment.names().check(Privilege.SELECT, source, position);
        if (!environment.catalog().rights().sees(source)) {
            throw new SqlException(
                    ErrorCode.NOT_FOUND, "The source of this stream does not exist or not authorized.", position);
        }
        String name = environment.names().qualified(source);
        if (source.kind() == ObjectKind.STREAM) {
            throw BindErrors.unsupported(
                    name + " is a stream, which has no changes of its own. Name its table.", position);
        }
        if (appendOnly && source.kind() == ObjectKind.DYNAMIC_TABLE) {
            throw BindErrors.unsupported(
                    "APPEND_ONLY does not apply to the dynamic table " + name + ". Filter on METADATA$ACTION instead.",
                    position);
        }
        Plan rows = source.definition() instanceof Definition.View view
                ? tables.view(source, view, position)
                : tables.scan(source, null);
        refuseMaterialized(environment.catalog(), rows, "A stream or CHANGES", position);
        return new Source.Changed(name, rows, appendOnly);
    }

    /** A materialized view is refreshed when it is read, so its versions are not a history of its query's result. */
    public static void refuseMaterialized(Catalog catalog, Plan plan, String reader, Position position) {
        for (Source.Table table : Plans.tables(plan)) {
            if (catalog.byId(table.id())
                    .filter(found -> found.kind() == ObjectKind.MATERIALIZED_VIEW)
                    .isPresent()) {
                throw BindErrors.unsupported(
                        reader + " cannot read a materialized view. Read its table, or make it a dynamic table.",
                        position);
            }
        }
    }

    static Plan scan(Source source, Source.Changed changed) {
        return Plan.Scan.of(source, Column.fields(Lists.concat(changed.query().columns(), METADATA)));
    }
}
