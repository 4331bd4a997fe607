package dev.firn.runtime.statement.ddl;

import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.syntax.Option;

/** The options that say how rows are kept, which tables inherit from their schema and database. */
public final class StorageOptions {
    private static final int MAX_DAYS = 90;

    private StorageOptions() {}

    private static int days(Option option) {
        return (int) option.integer(0, MAX_DAYS);
    }

    /** The options of a database or a schema after a CREATE or an ALTER: the retention that its new tables inherit. */
    public static StoredOptions inheritable(StatementOptions options, StoredOptions current) {
        StoredOptions stored = options.apply(current, OptionKey.RETENTION_DAYS, option -> (long) days(option));
        return options.apply(stored, OptionKey.EXTENSION_DAYS, option -> (long) days(option));
    }

    /** A table's retention after a CREATE or an ALTER. Change tracking is always on, so its option is only checked. */
    public static Retention retention(StatementOptions options, Retention inherited, Retention current) {
        options.value("CHANGE_TRACKING", Option::flag, true, true);
        return new Retention(
                options.value(OptionKey.RETENTION_DAYS.name(), StorageOptions::days, inherited.days(), current.days()),
                options.value(
                        OptionKey.EXTENSION_DAYS.name(),
                        StorageOptions::days,
                        inherited.maxExtensionDays(),
                        current.maxExtensionDays()));
    }

    /** The clauses of a table's DDL that say how its rows are kept, each with a blank before it. */
    public static String ddl(Definition.Stored table) {
        Retention retention = table.retention();
        Retention standard = Retention.DEFAULT;
        return (table.clusterBy().isEmpty() ? "" : " CLUSTER BY (" + String.join(", ", table.clusterBy()) + ")")
                + (retention.days() == standard.days()
                        ? ""
                        : " " + OptionKey.RETENTION_DAYS.name() + " = " + retention.days())
                + (retention.maxExtensionDays() == standard.maxExtensionDays()
                        ? ""
                        : " " + OptionKey.EXTENSION_DAYS.name() + " = " + retention.maxExtensionDays());
    }
}
