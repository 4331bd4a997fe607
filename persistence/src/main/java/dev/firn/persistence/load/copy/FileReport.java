package dev.firn.persistence.load.copy;

import dev.firn.persistence.load.read.RecordError;
import dev.firn.persistence.load.stage.StagedFile;
import org.jspecify.annotations.Nullable;

/**
 * What became of one file.
 *
 * @param errorLimit how many bad rows would have failed it
 */
public record FileReport(
        StagedFile file,
        Status status,
        long rowsParsed,
        long rowsLoaded,
        long errorLimit,
        long errorsSeen,
        @Nullable RecordError firstFault) {

    /** As COPY's result spells it. */
    public enum Status {
        LOADED,
        PARTIALLY_LOADED,
        LOAD_FAILED
    }
}
