package dev.firn.persistence.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.planner.plan.Lists;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventCompressionTest {
    /** Strings of the dictionary, as CBOR has them. */
    private static final byte[] EVENT = "pbatchesFromInboxsbatchesFromVersionsifilesReadhrowsReadibytesRead"
            .repeat(10)
            .getBytes(UTF_8);

    @TempDir
    Path folder;

    @Test
    void everyPayloadComesBackAsItWasWrittenAlsoFromACopy() {
        byte[] frame =
                EventCompression.pack(new JournalEntry(1, "event/1", EVENT)).payload();
        List<byte[]> payloads = List.of(new byte[0], new byte[] {1}, EVENT, frame, Arrays.copyOf(frame, 4));
        try (Journal journal = Journal.open(folder.resolve("journal"));
                Journal copy = Journal.open(folder.resolve("copy"))) {
            journal.append(
                            "a",
                            Lists.generate(payloads.size(), i -> new JournalEntry(i + 1, "event/1", payloads.get(i))))
                    .join();
            journal.copyTo(copy, actor -> true);

            assertThat(copy.events("a", 1, 9)).extracting(JournalEntry::payload).containsExactlyElementsOf(payloads);
        }
        assertThat(frame).hasSizeLessThan(EVENT.length / 10);
    }

    @Test
    void aStoredFrameStillFitsTheDictionary() {
        byte[] stored = HexFormat.of().parseHex("28b52ffd6094016d0000000340000d8aa84e31e9921402");

        assertThat(EventCompression.unpack(new JournalEntry(1, "event/1", stored))
                        .payload())
                .isEqualTo(EVENT);
    }
}
