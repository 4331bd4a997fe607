package dev.firn.persistence.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.zip.CRC32C;

/** The CRC32C of a row of the journal. It covers the table and the key, so that no row passes for another. */
enum RowChecksum {
    EVENT('e'),
    SNAPSHOT('s'),
    COMMIT('c'),
    HEAD('h'),
    TRIMMED('t'),
    REQUEST('r');

    private final char letter;

    RowChecksum(char letter) {
        this.letter = letter;
    }

    int of(String owner, long sequence, String format, byte[]... parts) {
        CRC32C crc = new CRC32C();
        crc.update((letter + owner + '\0' + sequence + '\0' + format + '\0').getBytes(UTF_8));
        for (byte[] part : parts) {
            crc.update(part);
        }
        return (int) crc.getValue();
    }

    int of(String actor, long sequence) {
        return of(actor, sequence, "");
    }

    int of(String actor, JournalEntry entry) {
        return of(actor, entry.sequence(), entry.format(), entry.payload());
    }

    static int of(StoredCommit commit) {
        return COMMIT.of(commit.table(), commit.sequence(), "", commit.payload());
    }

    static int ofRequest(byte[] key, byte[] outcome) {
        return REQUEST.of("", 0, "", key, outcome);
    }

    /** Throws unless the column has the checksum. */
    static void verify(ResultSet row, int column, int expected, Supplier<String> what) throws SQLException {
        if (row.getLong(column) != expected) {
            throw new JournalDamage.Found(what.get() + " does not match its checksum");
        }
    }

    /** A column of bytes. Damage can make it NULL, which the checksum then shows. */
    static byte[] bytes(ResultSet row, int column) throws SQLException {
        return Objects.requireNonNullElse(row.getBytes(column), new byte[0]);
    }
}
