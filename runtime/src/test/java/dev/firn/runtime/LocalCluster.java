package dev.firn.runtime;

import dev.firn.cluster.ClusterSettings;
import dev.firn.cluster.NodeConfig;
import dev.firn.runtime.embedded.Instance;
import dev.firn.runtime.node.DataFolder;
import dev.firn.runtime.node.Engine;
import java.nio.file.Path;
import java.util.List;

/** Opens a Firn that others can join, by {@link Engine#startPeer}. An embedded one has no port for that. */
public final class LocalCluster {
    private LocalCluster() {}

    public static Firn open(Path folder) {
        NodeConfig config = new NodeConfig(ClusterSettings.local("node"), null, null, null, List.of());
        return Firn.wrap(() -> Instance.start(() -> Engine.start(DataFolder.open(folder, config.cluster()), config)));
    }
}
