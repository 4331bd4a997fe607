package dev.firn.runtime.statement.load;

import dev.firn.persistence.load.copy.FileReport;
import dev.firn.persistence.load.read.RecordError;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The answers of COPY INTO a table. */
final class CopyResults {
    private CopyResults() {}

    static Rows loaded(CatalogObject table, List<FileReport> reports, boolean failedOnly) {
        return new Columns<FileReport>()
                .text("file", report -> report.file().shown())
                .text("status", FileReport::status)
                .integer("rows_parsed", FileReport::rowsParsed)
                .integer("rows_loaded", FileReport::rowsLoaded)
                .integer("error_limit", FileReport::errorLimit)
                .integer("errors_seen", FileReport::errorsSeen)
                .text(
                        "first_error",
                        FileReport::firstFault,
                        fault -> fault.problem().message())
                .integer("first_error_line", FileReport::firstFault, CopyResults::line)
                .integer("first_error_character", FileReport::firstFault, CopyResults::character)
                .text("first_error_column_name", FileReport::firstFault, fault -> column(table, fault))
                .rows(Lists.filter(reports, report -> !failedOnly || report.status() != FileReport.Status.LOADED));
    }

    static Rows faults(CatalogObject table, List<RecordError> faults, List<StagedFile> files) {
        return new Columns<RecordError>()
                .text("ERROR", fault -> fault.problem().message())
                .text("FILE", fault -> files.get(fault.file()).shown())
                .integer("LINE", CopyResults::line)
                .integer("CHARACTER", CopyResults::character)
                .text("CATEGORY", fault -> switch (fault.problem().code()) {
                    case BAD_FILE -> "parsing";
                    case NULL_NOT_ALLOWED -> "check_constraint";
                    default -> "conversion";
                })
                .integer("CODE", fault -> Long.valueOf(fault.problem().code().number()))
                .text("SQL_STATE", fault -> fault.problem().code().sqlState())
                .text("COLUMN_NAME", fault -> column(table, fault))
                .integer("ROW_NUMBER", fault -> fault.row() == 0 ? null : fault.row())
                .integer("ROW_START_LINE", CopyResults::line)
                .text("REJECTED_RECORD", RecordError::spot, RecordError.Spot::record)
                .rows(faults);
    }

    static @Nullable Long character(RecordError fault) {
        return fault.spot() == null ? null : Long.valueOf(fault.spot().character());
    }

    static @Nullable Long line(RecordError fault) {
        return fault.line() == 0 ? null : fault.line();
    }

    /** In Snowflake's notation, such as {@code "ORDERS"["AMOUNT":3]}. */
    static @Nullable String column(CatalogObject table, RecordError fault) {
        if (fault.column() == null) {
            return fault.field() == 0 ? null : "\"" + table.name() + "\"[" + fault.field() + "]";
        }
        return "\"" + table.name() + "\"[\"" + fault.column() + "\"" + (fault.field() == 0 ? "" : ":" + fault.field())
                + "]";
    }
}
