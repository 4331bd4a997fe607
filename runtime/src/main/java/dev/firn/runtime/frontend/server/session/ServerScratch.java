package dev.firn.runtime.frontend.server.session;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server's temporary files. One that stays behind goes at the next start. */
final class ServerScratch {
    private static final Logger LOG = LoggerFactory.getLogger(ServerScratch.class);

    private ServerScratch() {}

    static void delete(Path fileOrFolder) {
        try {
            if (Files.exists(fileOrFolder)) {
                MoreFiles.deleteRecursively(fileOrFolder, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            LOG.warn("{} was not deleted", fileOrFolder, e);
        }
    }
}
