package dev.firn.actors.node;

import java.nio.file.Path;
import java.util.List;

/**
 * Where a node keeps its data, and which cluster it belongs to.
 *
 * @param shared the folder that all nodes reach; the node makes {@code journal} and {@code catalog} in it. The caller
 *     must see to it that only one cluster uses it
 * @param local a folder of this node alone, in which it makes {@code inboxes}, empty at each start
 * @param seeds the {@link Node#address} of nodes to join; none to form a cluster of one
 */
public record NodeSettings(Path shared, Path local, List<String> seeds) {}
