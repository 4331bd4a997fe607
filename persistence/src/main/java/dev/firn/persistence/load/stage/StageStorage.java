package dev.firn.persistence.load.stage;

import dev.firn.persistence.load.stage.StageLocation.Content;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Where a stage keeps its files, by name. */
sealed interface StageStorage permits PlainStorage, CheckedStorage {
    /** False for a folder that nobody has made yet. */
    boolean exists();

    /** The wanted files whose names start with the prefix. */
    Map<String, StagedFile.Bytes> list(String prefix, Predicate<String> wanted);

    Optional<StagedFile.Bytes> find(String name);

    /** Readers see the old file or the whole new one. Nothing if no file can have that name. */
    Optional<StagedFile.Bytes> write(String name, Content content);
}
