package dev.firn.runtime.statement.load;

import dev.firn.persistence.load.copy.FileReport;
import dev.firn.persistence.load.read.RecordError;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.session.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The answers of COPY INTO a table. */
final class CopyResults {
    private CopyResults() {}

    static Rows loaded(CatalogObject table, List<FileReport> reports, boolean failedOnly) {
        Rows.Builder rows = Rows.builder("""
                file status rows_parsed:number rows_loaded:number error_limit:number errors_seen:number first_error
                first_error_line:number first_error_character:number first_error_column_name""");
        for (FileReport report :
                Lists.filter(reports, each -> !failedOnly || each.status() != FileReport.Status.LOADED)) {
            RecordError fault = report.firstFault();
            rows.add(
                    report.file().shown(),
                    report.status(),
                    report.rowsParsed(),
                    report.rowsLoaded(),
                    report.errorLimit(),
                    report.errorsSeen(),
                    fault == null ? null : fault.problem().message(),
                    fault == null ? null : line(fault),
                    fault == null || fault.spot() == null ? null : fault.spot().character(),
                    fault == null ? null : column(table, fault));
        }
        return rows.build();
    }

    static Rows faults(CatalogObject table, List<RecordError> faults, List<StagedFile> files) {
        Rows.Builder rows = Rows.builder("""
                ERROR FILE LINE:number CHARACTER:number CATEGORY CODE:number SQL_STATE COLUMN_NAME ROW_NUMBER:number
                ROW_START_LINE:number REJECTED_RECORD""");
        for (RecordError fault : faults) {
            ErrorCode code = fault.problem().code();
            RecordError.Spot spot = fault.spot();
            rows.add(
                    fault.problem().message(),
                    files.get(fault.file()).shown(),
                    line(fault),
                    spot == null ? null : spot.character(),
                    code == ErrorCode.BAD_FILE
                            ? "parsing"
                            : code == ErrorCode.NULL_NOT_ALLOWED ? "check_constraint" : "conversion",
                    Long.valueOf(code.number()),
                    code.sqlState(),
                    column(table, fault),
                    fault.row() == 0 ? null : fault.row(),
                    line(fault),
                    spot == null ? null : spot.record());
        }
        return rows.build();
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
