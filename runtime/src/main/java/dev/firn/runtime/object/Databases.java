package dev.firn.runtime.object;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.runtime.ddl.Cells;
import dev.firn.runtime.ddl.Creation;
import dev.firn.runtime.ddl.Kinds;
import dev.firn.runtime.ddl.Options;
import dev.firn.runtime.ddl.Storing;
import dev.firn.runtime.node.Account;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import java.util.List;
import java.util.Optional;

/** Databases. Each starts with a schema PUBLIC. */
public final class Databases extends Containers {
    public Databases(Kinds kinds) {
        super(kinds);
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.DATABASE;
    }

    @Override
    public Definition define(Context context, Creation creation) {
        if (creation.altered().isEmpty()) {
            creation.addPart(Account.publicSchema(creation.id(), context.startedAt()));
        }
        return new Definition.Database(options(creation));
    }

    @Override
    public Definition configure(Context context, CatalogObject object, Options options) {
        return new Definition.Database(options(options, Storing.options(object)));
    }

    @Override
    public Rows show(Context context, List<CatalogObject> databases) {
        Rows.Builder rows = Rows.builder(
                "created_on:time name is_default is_current origin owner comment options retention_time kind");
        for (CatalogObject database : databases) {
            rows.add(
                    database.createdOn(),
                    database.name(),
                    "N",
                    Cells.yn(context.currentDatabase().equals(Optional.of(database))),
                    "",
                    database.owner(),
                    Cells.comment(database),
                    Storing.isTransient(database) ? Storing.TRANSIENT : "",
                    Storing.inherited(context.catalog(), database.id()).days(),
                    "STANDARD");
        }
        return rows.build();
    }
}
