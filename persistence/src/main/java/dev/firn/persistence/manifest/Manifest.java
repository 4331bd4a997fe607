package dev.firn.persistence.manifest;

import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.Commit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The contents of a checkpoint's file.
 *
 * @param commits those between the previous checkpoint and this one
 */
public record Manifest(Layout layout, @Nullable Checkpoint previous, List<Commit> commits, long createdAt) {}
