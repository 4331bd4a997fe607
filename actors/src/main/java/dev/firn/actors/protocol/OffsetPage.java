package dev.firn.actors.protocol;

import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** As many of a table's offsets as fit into a message, by name. */
public record OffsetPage(NavigableMap<String, Offset> offsets) implements Message {
    private static final int BYTES = 32 * 1024;

    /** Takes offsets from the iterator until the page is full. */
    public static OffsetPage take(Iterator<Map.Entry<String, Offset>> source) {
        NavigableMap<String, Offset> offsets = new TreeMap<>();
        int bytes = 0;
        while (bytes < BYTES && source.hasNext()) {
            Map.Entry<String, Offset> next = source.next();
            offsets.put(next.getKey(), next.getValue());
            bytes += OffsetMove.messageBytes(next.getKey(), next.getValue().value());
        }
        return new OffsetPage(offsets);
    }
}
