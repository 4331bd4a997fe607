package dev.firn.persistence.load.stage;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The {@code file://} URLs of stages, PUT and GET. */
public final class FileUrls {
    private static final String SCHEME = "file://";

    private FileUrls() {}

    /** What follows the scheme is a path as typed; percent codes count only where no file has them in its name. */
    public static Path path(String url) {
        if (!url.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    "The location '" + url
                            + "' is not supported. Use a 'file://' or 's3://' URL, or an internal stage and PUT.");
        }
        String text = url.substring(SCHEME.length());
        try {
            Path typed = Path.of(text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text)
                    .toAbsolutePath()
                    .normalize();
            return text.contains("%") && !Files.exists(typed) ? decoded(url).orElse(typed) : typed;
        } catch (IllegalArgumentException e) {
            throw SqlException.causedBy(e, ErrorCode.INVALID_OPTION, "'" + url + "' is not a valid path.");
        }
    }

    private static Optional<Path> decoded(String url) {
        try {
            return Optional.of(Path.of(URI.create(url)).normalize()).filter(Files::exists);
        } catch (IllegalArgumentException notEncoded) {
            return Optional.empty();
        }
    }

    /** The same URL, no longer depending on the working folder. */
    public static String absolute(String url) {
        String path = path(url).toString();
        return SCHEME + path + (url.endsWith("/") && !path.endsWith("/") ? "/" : "");
    }

    static String of(Path folder) {
        return absolute(SCHEME + folder + "/");
    }
}
