package dev.firn.actors.node;

import dev.firn.cluster.ClusterSettings;
import dev.firn.persistence.journal.Attachments;
import dev.firn.persistence.journal.Journal;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * Where a node keeps its data, and which cluster it belongs to.
 *
 * @param catalogFiles a folder of the store that all nodes reach
 * @param journal opens the journal, which the node then closes
 * @param local a folder of this node alone, in which it makes {@code inboxes}, empty at each start
 */
public record NodeSettings(Attachments catalogFiles, Supplier<Journal> journal, Path local, ClusterSettings cluster) {}
