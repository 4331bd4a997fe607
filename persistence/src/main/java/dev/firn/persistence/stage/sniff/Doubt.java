package dev.firn.persistence.stage.sniff;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;

/** A reason to stop rather than guess. */
final class Doubt {
    private Doubt() {}

    static SqlException of(String message) {
        return new SqlException(ErrorCode.BAD_FILE, message);
    }
}
