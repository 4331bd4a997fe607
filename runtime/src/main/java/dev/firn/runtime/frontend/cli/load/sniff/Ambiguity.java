package dev.firn.runtime.frontend.cli.load.sniff;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;

/** Builds the error for a file that can be read in more than one way. */
final class Ambiguity {
    private Ambiguity() {}

    static SqlException of(String message) {
        return new SqlException(ErrorCode.BAD_FILE, message);
    }
}
