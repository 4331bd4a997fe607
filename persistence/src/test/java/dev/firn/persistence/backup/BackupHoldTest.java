package dev.firn.persistence.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.persistence.journal.DeploymentId;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.store.Store;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupHoldTest {
    @TempDir
    Path folder;

    @Test
    void nothingIsDeletedWhileABackupRuns() throws IOException {
        try (Journal journal = Journal.open(folder.resolve("journal"))) {
            Store store = new HeldStore(new FolderStore(), () -> journal);
            Path file = folder.resolve("tables/t/file");
            store.write(file, new byte[1]);

            try (BackupHold hold = new BackupHold(journal)) {
                new BackupHold(journal).close();
                store.delete(file);
                assertThatThrownBy(() -> store.drop(file.getParent())).hasMessageContaining("backup");
                assertThat(file).exists();
            }
            store.delete(file);
            assertThat(file).doesNotExist();
        }
    }

    @Test
    void aStoreOfAnotherFormatIsNeitherUsedNorCopied() throws IOException {
        Store store = new FolderStore();
        Path root = folder.resolve("files");
        store.write(root.resolve(DeploymentId.FILE), "firn store format 999\nname\n".getBytes(StandardCharsets.UTF_8));
        try (Journal journal = Journal.open(folder.resolve("one"));
                Journal other = Journal.open(folder.resolve("other"))) {
            assertThatThrownBy(() -> DeploymentId.pair(journal, store, root))
                    .hasMessageContaining("format that this release cannot read");
            assertThatThrownBy(() -> new DeploymentData(journal, store, root)
                            .backUpTo(new DeploymentData(other, store, folder.resolve("copy"))))
                    .hasMessageContaining("format that this release cannot read");
            assertThat(List.of(journal, other)).allMatch(Journal::isEmpty);
        }
    }

    @Test
    void aJournalAndAStoreAreUsedOnlyWithEachOther() {
        Store store = new FolderStore();
        try (Journal one = Journal.open(folder.resolve("one"));
                Journal other = Journal.open(folder.resolve("other"))) {
            DeploymentId.pair(one, store, folder.resolve("files"));
            DeploymentId.pair(one, store, folder.resolve("files"));

            assertThatThrownBy(() -> DeploymentId.pair(other, store, folder.resolve("files")))
                    .hasMessageContaining("written with another journal");
            assertThatThrownBy(() -> DeploymentId.pair(one, store, folder.resolve("empty")))
                    .hasMessageContaining("used with other files");
        }
    }
}
