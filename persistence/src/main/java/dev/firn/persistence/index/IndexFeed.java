package dev.firn.persistence.index;

import dev.firn.persistence.executor.ScanSource;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.manifest.TableImage;
import dev.firn.persistence.version.Version;

/** The stored rows from which indexes are filled. */
public interface IndexFeed {
    TableImage image(Version version);

    /** The rows, for a workspace to scan without any index. */
    ScanSource source(Workspace workspace, RowSet rows);
}
