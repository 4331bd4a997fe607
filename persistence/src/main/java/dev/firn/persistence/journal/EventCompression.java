package dev.firn.persistence.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDictCompress;
import com.github.luben.zstd.ZstdDictDecompress;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/**
 * Stores the longer events as Zstandard frames. The histories of queries and refreshes keep many events, which are
 * mostly the names of their fields, and which would otherwise take several times the disk of a busy table's rows.
 */
final class EventCompression {
    /** A shorter event has too little to gain, and most commits of base tables stay below this. */
    private static final int LEAST_BYTES = 512;

    private static final int LEVEL = 1;
    private static final byte[] MAGIC = {0x28, (byte) 0xB5, 0x2F, (byte) 0xFD};

    /** The dictionary: the usual strings of those events, in their order. It is part of the format, so never edit it. */
    private static final String WORDS = """
            id after at format retentionMicros entries
            text type SELECT type INSERT type UPDATE origin account account user ADMIN role ACCOUNTADMIN session
            type REFRESH_DYNAMIC_TABLE_AT_REFRESH_VERSION origin account account user SYSTEM role ACCOUNTADMIN
            database FIRN schema PUBLIC tag transaction warehouse COMPUTE_WH startedAt at effort compute warehouseId
            size X-Small cluster queuedMicros blockedMicros executionMicros filesRead bytesRead bytesWritten
            rows produced inserted updated deleted
            frontier dataTimestamp since inputs memory fingerprint width NARROW costs recomputeMicros recomputeRows
            incrementalMicros incrementalRows metLargeTable outline skeleton copied scan field
            refresh queryId state SUCCEEDED trigger SCHEDULED action INCREMENTAL dataTimestamp startedAt endedAt
            previousTimestamp lagSeconds work warehouse COMPUTE_WH changedInputs input inserted deleted
            waits compilationMicros inputMicros lastInput queuedMicros executionMicros inserted deleted bytesWritten
            reads batchesFromInbox batchesFromVersions filesRead rowsRead bytesRead width NARROW""";

    /** Making a context takes as long as compressing an event, so there is one, for a thread at a time. */
    private static final ZstdCompressCtx PACKING =
            new ZstdCompressCtx().setLevel(LEVEL).loadDict(new ZstdDictCompress(dictionary(), LEVEL));

    private static final ZstdDictDecompress UNPACKING = new ZstdDictDecompress(dictionary());

    private EventCompression() {}

    /** The event as it is stored. One that could be taken for a frame becomes one, however short it is. */
    static JournalEntry pack(JournalEntry event) {
        byte[] payload = event.payload();
        return payload.length < LEAST_BYTES && !isFrame(payload)
                ? event
                : new JournalEntry(event.sequence(), event.format(), compress(payload), event.commit());
    }

    private static synchronized byte[] compress(byte[] payload) {
        return PACKING.compress(payload);
    }

    /** Call it only for an event whose checksum is right. */
    static JournalEntry unpack(JournalEntry stored) {
        byte[] payload = stored.payload();
        if (!isFrame(payload)) {
            return stored;
        }
        int length = Math.toIntExact(Zstd.getFrameContentSize(payload));
        return new JournalEntry(stored.sequence(), stored.format(), Zstd.decompress(payload, UNPACKING, length));
    }

    private static boolean isFrame(byte[] payload) {
        return payload.length >= MAGIC.length && Arrays.equals(payload, 0, MAGIC.length, MAGIC, 0, MAGIC.length);
    }

    /** Each word as a text string of CBOR. */
    private static byte[] dictionary() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (String word : WORDS.split("\\s", -1)) {
            if (word.length() < 24) {
                bytes.write(0x60 + word.length());
            } else {
                bytes.write(0x78);
                bytes.write(word.length());
            }
            bytes.writeBytes(word.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
