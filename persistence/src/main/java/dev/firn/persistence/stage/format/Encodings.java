package dev.firn.persistence.stage.format;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Character sets under the names that Snowflake gives them, such as UTF16 and WINDOWS1252, or their usual ones. */
public final class Encodings {
    private Encodings() {}

    public static Charset named(String name) {
        String wanted = bare(name);
        if (wanted.equals("UTF8")) {
            return StandardCharsets.UTF_8;
        }
        return Charset.availableCharsets().values().stream()
                .filter(charset -> Stream.concat(Stream.of(charset.name()), charset.aliases().stream())
                        .anyMatch(alias -> bare(alias).equals(wanted)))
                .findFirst()
                .orElseThrow(() -> new SqlException(
                        ErrorCode.INVALID_OPTION,
                        "Unknown encoding '" + name + "'. Common ones are UTF8, UTF16, WINDOWS1252 and ISO88591."));
    }

    /** The encoding that a byte order mark at the start of the bytes announces. */
    public static Optional<Charset> announcedBy(byte[] start) {
        return Stream.of("UTF-8", "UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE")
                .map(Charset::forName)
                .filter(charset -> {
                    byte[] mark = "\uFEFF".getBytes(charset);
                    return start.length >= mark.length && Arrays.equals(start, 0, mark.length, mark, 0, mark.length);
                })
                .findFirst();
    }

    private static String bare(String name) {
        return name.toUpperCase(Locale.ROOT).replaceAll("[-_ ]", "");
    }
}
