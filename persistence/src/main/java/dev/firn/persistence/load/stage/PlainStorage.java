package dev.firn.persistence.load.stage;

import dev.firn.persistence.load.stage.StageLocation.Content;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;

/** A folder or a part of a bucket, in which each file has the name that it was given. */
sealed interface PlainStorage extends StageStorage permits FolderStorage, BucketStorage {
    @Override
    default Optional<StagedFile.Bytes> write(String name, Content content) {
        return write(name, content, () -> name);
    }

    /**
     * Writes a file whose full name is known only once it has its content.
     *
     * @param start the name as far as it is known, which is at least up to its last slash
     */
    Optional<StagedFile.Bytes> write(String start, Content content, Supplier<String> name);

    /** Deletes a folder that has no files left, if there are folders. */
    default void deleteIfEmpty(String folder) throws IOException {}
}
