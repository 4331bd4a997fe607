package dev.firn.runtime.frontend.cli;

import java.io.PrintWriter;

/** The values of {@code --format}. */
enum Format {
    TABLE,
    CSV,
    JSONL;

    ResultPrinter printer(PrintWriter out, PrintWriter err) {
        return switch (this) {
            case TABLE -> new TablePrinter(out, err);
            case CSV -> new CsvPrinter(out, err);
            case JSONL -> new JsonPrinter(out, err);
        };
    }
}
