package dev.firn.runtime.statement.dynamic;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.actors.protocol.Lags;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.Suspension;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.Columns.Accessor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.statement.metadata.InformationSchema;
import dev.firn.runtime.statement.metadata.Listings;
import dev.firn.runtime.statement.metadata.MonitoringArguments;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the monitoring functions of dynamic tables share. */
final class MonitoredTables {
    private MonitoredTables() {}

    /** The dynamic tables of the account, or of a view's database. */
    static List<CatalogObject> all(MonitoringArguments arguments) {
        List<CatalogObject> objects = arguments.coversAccount()
                ? Listings.within(arguments.context().view().unguarded(), Catalog.ACCOUNT)
                : InformationSchema.objects(arguments.context(), arguments.given());
        return Lists.filter(objects, object -> object.kind() == ObjectKind.DYNAMIC_TABLE);
    }

    /** Those that NAME and NAME_PREFIX select. */
    static List<CatalogObject> named(MonitoringArguments arguments) {
        List<CatalogObject> tables = Lists.filter(all(arguments), table -> {
            String path = String.join(".", arguments.context().catalog().path(table));
            return arguments.names("NAME", path) && arguments.starts("NAME_PREFIX", path);
        });
        if (tables.isEmpty()) {
            arguments
                    .text("NAME")
                    .ifPresent(name -> arguments.context().notice("There is no dynamic table named " + name + "."));
        }
        return tables;
    }

    /** The qualified name of a table that a history names by its id. */
    static String name(MonitoringArguments arguments, String table) {
        OperationContext context = arguments.context();
        return context.catalog()
                .byId(table)
                .map(found -> arguments.sees(table) ? context.names().qualified(found) : "(hidden)")
                .orElse("(dropped)");
    }

    /** The first columns, which are all that is shown of a table that the caller sees and may not monitor. */
    static <R> Columns<R> names(Accessor<R, List<String>> table) {
        return new Columns<R>()
                .text("NAME", table, path -> path.get(2))
                .text("SCHEMA_NAME", table, path -> path.get(1))
                .text("DATABASE_NAME", table, path -> path.get(0))
                .text("QUALIFIED_NAME", table, Name::spell);
    }

    static Columns<Lags.Day> lags() {
        return new Columns<Lags.Day>()
                .seconds("MEAN_LAG_SEC", Lags.Day::mean)
                .seconds("MAXIMUM_LAG_SEC", Lags.Day::greatest);
    }

    static @Nullable String code(RefreshRecord refresh) {
        if (refresh.problem() != null) {
            return refresh.problem().code().number();
        }
        return switch (refresh.state()) {
            case SUCCEEDED -> "SUCCESS";
            case SKIPPED -> "NOT_EFFECTIVE_TICK_TO_REFRESH";
            default -> null;
        };
    }

    static @Nullable String message(MonitoringArguments arguments, RefreshRecord refresh) {
        if (refresh.problem() != null) {
            return arguments.context().view().shown(refresh.problem()).text();
        }
        return refresh.state() == RefreshRecord.State.SUCCEEDED ? null : refresh.reason();
    }

    static Object schedulingState(
            MonitoringArguments arguments, @Nullable Suspension suspension, @Nullable Long resumedAt) {
        ObjectNode json = VariantCells.object().put("state", suspension == null ? "ACTIVE" : "SUSPENDED");
        if (suspension != null) {
            json.put("reason_code", suspension.code())
                    .put("reason_message", reason(arguments, suspension))
                    .put("suspended_on", Micros.toInstant(suspension.since()).toString());
        } else if (resumedAt != null) {
            json.put("resumed_on", Micros.toInstant(resumedAt).toString());
        }
        return VariantCells.cell(json);
    }

    private static String reason(MonitoringArguments arguments, Suspension suspension) {
        String subject =
                suspension.upstream() == null ? "The table" : "The input " + name(arguments, suspension.upstream());
        if (suspension.cloned()) {
            return subject + " is a new clone.";
        }
        return subject
                + (suspension.problem() == null
                        ? " was suspended by a user."
                        : " failed five times in a row, and tries again once the cause may have gone: "
                                + arguments
                                        .context()
                                        .view()
                                        .shown(suspension.problem())
                                        .text());
    }
}
