package dev.firn.persistence.load.stage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagedFileTest {
    private static final String MD5_OF_ABC = "900150983cd24fb0d6963f7d28e17f72";

    @Test
    void aFileRestoredFromABucketIsKnownByItsChecksumThere(@TempDir Path folder) throws IOException {
        long inBucket = LocalBytes.ofTag(MD5_OF_ABC);
        StagedFile same = StagedFile.local(Files.writeString(folder.resolve("same"), "abc"));
        StagedFile changed = StagedFile.local(Files.writeString(folder.resolve("changed"), "abd"));

        assertThat(same.hasChecksum(inBucket)).isTrue();
        assertThat(changed.hasChecksum(inBucket)).isFalse();
        assertThat(changed.hasChecksum(same.checksum())).isFalse();
    }
}
