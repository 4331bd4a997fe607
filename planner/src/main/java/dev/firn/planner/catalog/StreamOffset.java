package dev.firn.planner.catalog;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How far a stream has been consumed. Both the catalog and the stream's actor may store an offset, and the one with
 * more moves counts. So an offset can move atomically with a commit, or with the CREATE of a table from the stream.
 *
 * @param moves how often the offset has moved
 * @param stamp the instant at which the tables had these versions
 * @param versions the version consumed of each of the stream's tables, in their order
 * @param initial whether the rows of those versions are themselves still to be delivered
 * @param unload the name of the last unload in the stream's outbox. Some of its files may still wait to be written
 */
public record StreamOffset(
        long moves,
        long stamp,
        List<Long> versions,
        boolean initial,
        @Nullable String unload) {
    /** The most tables that a stream may read, so that its offset stays small. */
    public static final int MAX_TABLES = 50;

    private static final String FORMAT = "2";
    private static final String NO_UNLOAD = "-";

    public StreamOffset movedTo(long instant, List<Long> reached) {
        return new StreamOffset(moves + 1, instant, reached, false, unload);
    }

    public StreamOffset unloadedBy(String name) {
        return new StreamOffset(moves, stamp, versions, initial, name);
    }

    /** An offset that has moved, as the stream's actor keeps it. */
    public byte[] encode() {
        String text = FORMAT + " " + Objects.requireNonNullElse(unload, NO_UNLOAD) + " " + moves + " " + stamp + " "
                + Lists.join(" ", versions, String::valueOf);
        return text.getBytes(US_ASCII);
    }

    /** This offset, or the encoded one if that is later. */
    public StreamOffset orLater(byte[] encoded) {
        if (encoded.length == 0) {
            return this;
        }
        List<String> words = List.of(new String(encoded, US_ASCII).split(" "));
        if (!words.get(0).equals(FORMAT)) {
            throw new SqlException(ErrorCode.STORAGE, "A newer Firn has written this stream. Use that version.");
        }
        List<Long> numbers = Lists.map(words.subList(2, words.size()), Long::valueOf);
        return numbers.get(0) > moves
                ? new StreamOffset(
                        numbers.get(0),
                        numbers.get(1),
                        numbers.subList(2, numbers.size()),
                        false,
                        words.get(1).equals(NO_UNLOAD) ? null : words.get(1))
                : this;
    }
}
