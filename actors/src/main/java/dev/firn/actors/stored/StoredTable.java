package dev.firn.actors.stored;

import dev.firn.actors.protocol.Offset;
import dev.firn.persistence.version.Version;
import java.util.Map;

/** All that refers to files in the state of a table of either kind. */
public record StoredTable(Version version, Map<String, Offset> offsets) {}
