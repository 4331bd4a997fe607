package dev.firn.persistence.journal;

import dev.firn.persistence.store.Damage;
import dev.firn.persistence.store.Io;
import dev.firn.planner.error.SqlException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/**
 * An entry of the journal that is missing, or is not what was written.
 *
 * @param owner the actor, the register or the table's id. It is {@link #WHOLE} if the damage is to no one's entries
 * @param what a clause, such as "event 7 does not match its checksum"
 */
public record JournalDamage(String owner, String what) {
    public static final String WHOLE = "";

    /** Beside SQLite's own word for it: a damaged header, a cut file, and a damaged length. */
    private static final Set<SQLiteErrorCode> CORRUPTION = Set.of(
            SQLiteErrorCode.SQLITE_NOTADB, SQLiteErrorCode.SQLITE_IOERR_SHORT_READ, SQLiteErrorCode.SQLITE_TOOBIG);

    /** Carries damage out of a read. */
    static final class Found extends SQLException {
        private static final long serialVersionUID = 1;

        Found(String what) {
            super(what);
        }
    }

    public Damage asDamage() {
        return new Damage(null, "The journal", (owner.equals(WHOLE) ? "" : "for " + owner + ", ") + what);
    }

    public String message() {
        return asDamage().text();
    }

    SqlException refusal(@Nullable Throwable cause) {
        SqlException error = asDamage().error();
        Optional.ofNullable(cause).ifPresent(error::addSuppressed);
        return error;
    }

    /** The damage that a failure shows, be it found by a checksum or by the database. */
    static Optional<JournalDamage> shownBy(Throwable failure, String owner) {
        if (failure instanceof Found found) {
            return Optional.of(new JournalDamage(owner, String.valueOf(found.getMessage())));
        }
        return failure instanceof SQLException sql && isCorruption(sql)
                ? Optional.of(new JournalDamage(owner, "the database reports '" + sql.getMessage() + "'"))
                : Optional.empty();
    }

    private static boolean isCorruption(SQLException failure) {
        return failure instanceof SQLiteException sqlite
                ? CORRUPTION.contains(sqlite.getResultCode())
                        || failure.getErrorCode() == SQLiteErrorCode.SQLITE_CORRUPT.code
                : "XX001".equals(failure.getSQLState()) || "XX002".equals(failure.getSQLState());
    }

    /** What to throw for a failure of the database: the damage that it shows, or else the message. */
    static SqlException failure(Throwable cause, String owner, String message) {
        if (cause instanceof CompletionException && cause.getCause() != null) {
            return failure(cause.getCause(), owner, message);
        }
        return cause instanceof SqlException known
                ? known
                : shownBy(cause, owner)
                        .map(damage -> damage.refusal(cause))
                        .orElseGet(() -> Io.failure(cause, message));
    }
}
