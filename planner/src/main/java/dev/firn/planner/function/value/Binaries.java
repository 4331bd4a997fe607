package dev.firn.planner.function.value;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.SqlType;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;

/** The text forms of BINARY: HEX, BASE64 and UTF-8. */
public final class Binaries {
    private Binaries() {}

    public static String encode(byte[] bytes, String format) {
        return switch (format.toUpperCase(Locale.ROOT)) {
            case "HEX" -> HexFormat.of().withUpperCase().formatHex(bytes);
            case "BASE64" -> Base64.getEncoder().encodeToString(bytes);
            case "UTF-8", "UTF8" -> utf8(bytes);
            default -> throw unknown(format);
        };
    }

    public static byte[] decode(String text, String format) {
        try {
            return switch (format.toUpperCase(Locale.ROOT)) {
                case "HEX" -> HexFormat.of().parseHex(text);
                case "BASE64" ->
                    Base64.getDecoder().decode(text.replace("\n", "").replace("\r", ""));
                case "UTF-8", "UTF8" -> text.getBytes(StandardCharsets.UTF_8);
                default -> throw unknown(format);
            };
        } catch (IllegalArgumentException e) {
            throw SqlException.causedBy(
                    e,
                    ErrorCode.INVALID_VALUE,
                    "The following string is not a legal " + format.toLowerCase(Locale.ROOT) + "-encoded value: "
                            + Values.quote(text));
        }
    }

    static byte[] fit(byte[] bytes, SqlType type) {
        if (bytes.length > type.precision()) {
            throw new SqlException(
                    ErrorCode.TEXT_TOO_LONG,
                    "Binary value " + Values.quote(encode(bytes, "HEX")) + " is too long and would be truncated to "
                            + type);
        }
        return bytes;
    }

    private static String utf8(byte[] bytes) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw SqlException.causedBy(
                    e,
                    ErrorCode.INVALID_VALUE,
                    "Invalid UTF8 detected while decoding " + Values.quote(encode(bytes, "HEX")));
        }
    }

    private static SqlException unknown(String format) {
        return Values.invalid("Invalid binary format " + Values.quote(format) + ": use HEX, BASE64 or UTF-8");
    }
}
