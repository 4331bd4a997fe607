package dev.firn.runtime.frontend.cli.load.sniff;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;

/** A reason to stop rather than guess. */
final class Ambiguity {
    private Ambiguity() {}

    static SqlException of(String message) {
        return new SqlException(ErrorCode.BAD_FILE, message);
    }
}
