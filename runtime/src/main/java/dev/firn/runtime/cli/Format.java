package dev.firn.runtime.cli;

import java.io.PrintWriter;

/** The values of {@code --format}. */
enum Format {
    TABLE,
    CSV,
    JSONL;

    Report report(PrintWriter out, PrintWriter err) {
        return switch (this) {
            case TABLE -> new TableReport(out, err);
            case CSV -> new CsvReport(out, err);
            case JSONL -> new JsonReport(out, err);
        };
    }
}
