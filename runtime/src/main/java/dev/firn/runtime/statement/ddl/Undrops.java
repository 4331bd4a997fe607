package dev.firn.runtime.statement.ddl;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Dropped;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.Undropping;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;

/** UNDROP. */
final class Undrops {
    private Undrops() {}

    static Rows run(OperationContext context, Statement.Undrop statement) {
        ObjectKind kind = statement.kind();
        Name name = statement.name();
        if (!Undropping.KINDS.contains(kind)) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    "UNDROP " + kind.keyword()
                            + " is not supported. It takes a table, a dynamic table, a schema or a database.",
                    name.position());
        }
        context.commit();
        String parent = context.names().parent(kind, name);
        Dropped latest = Stream.of(kind, kind == ObjectKind.TABLE ? ObjectKind.DYNAMIC_TABLE : kind)
                .flatMap(either -> Undropping.named(context.catalog(), parent, either, name.last()).stream())
                .filter(dropped -> context.catalog().rights().sees(dropped.object()))
                .max(Comparator.comparingLong(Dropped::at))
                .orElseThrow(() -> notKept(statement));
        CatalogObject object = context.names().check(Privilege.OWNERSHIP, latest.object(), name.position());
        Catalog seen = context.catalog();
        context.view().change(false, catalog -> {
            if (catalog.dropped(object.id()).isEmpty() || catalog.byId(parent).isEmpty()) {
                throw notKept(statement);
            }
            catalog.find(parent, kind, name.last()).ifPresent(holder -> {
                throw new SqlException(
                        ErrorCode.ALREADY_EXISTS,
                        CatalogEdits.taken(seen, holder, name.position())
                                        .problem()
                                        .message() + " Rename it, and UNDROP again.",
                        name.position());
            });
            return Undropping.restore(catalog, object.id());
        });
        String keyword = object.kind().keyword();
        return Rows.status(keyword.charAt(0) + keyword.substring(1).toLowerCase(Locale.ROOT) + " " + object.name()
                + " successfully restored.");
    }

    private static SqlException notKept(Statement.Undrop statement) {
        return new SqlException(
                ErrorCode.NOT_FOUND,
                "No dropped " + statement.kind().keyword().toLowerCase(Locale.ROOT) + " '" + statement.name()
                        + "' is kept: it did not exist, is not authorized, or has passed its DATA_RETENTION_TIME_IN_DAYS.",
                statement.name().position());
    }
}
