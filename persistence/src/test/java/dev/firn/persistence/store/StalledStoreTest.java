package dev.firn.persistence.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.ExecutorSettings;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.TableFolders;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A table's files, in a bucket that takes connections and never answers. The SDK alone would wait for 90 seconds. */
@Timeout(value = 25, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StalledStoreTest {
    @Test
    void aDownloadIsCancelled(@TempDir Path folder) throws IOException {
        assertCancelled(
                folder,
                (workspace, tables) ->
                        workspace.borrow(List.of(tables.folder("t").resolve("a"))));
    }

    @Test
    void anUploadIsCancelled(@TempDir Path folder) throws IOException {
        assertCancelled(folder, (workspace, tables) -> {
            try (WriteAttempt attempt = tables.begin("t")) {
                attempt.describe("edit", "rows");
                attempt.finish();
            }
        });
    }

    private static void assertCancelled(Path folder, BiConsumer<Workspace, TableFolders> work) throws IOException {
        Path mirror = folder.resolve("mirror");
        try (ServerSocket silent = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
                S3Buckets buckets = new S3Buckets(
                        URI.create("http://127.0.0.1:" + silent.getLocalPort()), "local", "key", "secret")) {
            Store store = new S3Store(buckets, S3Url.parse("s3://lake/"), mirror, 1 << 20);
            Cancellation cancellation = new Cancellation();
            try (Executor executor =
                    new Executor(new ExecutorSettings(mirror, folder.resolve("scratch"), 1 << 28, 1), store)) {
                CompletableFuture<Boolean> running = CompletableFuture.supplyAsync(() ->
                        executor.run(Executor.Size.SMALL, cancellation, workspace -> {
                            work.accept(workspace, new TableFolders(store, mirror, () -> 1));
                            return true;
                        }));
                try (Socket request = silent.accept()) {
                    cancellation.cancel();
                    assertThatThrownBy(running::join)
                            .cause()
                            .isInstanceOfSatisfying(
                                    SqlException.class,
                                    e -> assertThat(e.code()).isEqualTo(ErrorCode.CANCELLED));
                    // It ends, so the client has hung up.
                    assertThat(request.getInputStream().readAllBytes()).isNotEmpty();
                }
            }
        }
    }
}
