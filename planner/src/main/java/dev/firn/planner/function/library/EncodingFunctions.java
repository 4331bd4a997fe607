package dev.firn.planner.function.library;

import com.google.common.base.Splitter;
import dev.firn.planner.error.CancelScope;
import dev.firn.planner.function.emit.Inputs;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.value.Binaries;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.type.SqlType;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hexadecimal, Base64 and URLs. */
final class EncodingFunctions {
    private static final String BASE64_TAIL = "+/=";

    private EncodingFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Encodings");
        f.java(
                "HEX_ENCODE",
                "string s, int upper = 1",
                "The bytes as hexadecimal digits, in lower case if 0 is given.",
                SqlType.TEXT,
                in -> (in.integer(1) == 0 ? HexFormat.of() : HexFormat.of().withUpperCase()).formatHex(in.bytes(0)));
        decoders(f, "HEX", "text s", "Hexadecimal digits", in -> Binaries.decode(in.text(0), "HEX"));
        f.java(
                "BASE64_ENCODE",
                "string s, int line_length = 0, text alphabet = '+/='",
                "The bytes as Base64, with other last characters if given.",
                SqlType.TEXT,
                in -> {
                    String text = swap(Binaries.encode(in.bytes(0), "BASE64"), BASE64_TAIL, alphabet(in.text(2)));
                    return in.integer(1) <= 0
                            ? text
                            : String.join(
                                    "\n", Splitter.fixedLength(in.integer(1)).split(text));
                });
        decoders(
                f,
                "BASE64",
                "text s, text alphabet = '+/='",
                "Base64",
                in -> Binaries.decode(swap(in.text(0), alphabet(in.text(1)), BASE64_TAIL), "BASE64"));
        f.java(
                "PARSE_URL",
                "text url, int permissive = 0",
                "The parts of a URL as an object; if permissive, a bad URL gives an object with its error.",
                SqlType.OBJECT,
                EncodingFunctions::parseUrl);
        return f;
    }

    private static void decoders(
            FunctionFamily f, String format, String signature, String what, Function<Inputs, byte[]> decode) {
        Kernel.Body text = in -> Binaries.encode(decode.apply(in), "UTF-8");
        f.java(format + "_DECODE_STRING", signature, what + " decoded to text.", SqlType.TEXT, text);
        f.java(format + "_DECODE_BINARY", signature, what + " decoded to bytes.", SqlType.BINARY, decode::apply);
        f.java(
                "TRY_" + format + "_DECODE_STRING",
                signature,
                what + " decoded to text, or NULL.",
                SqlType.TEXT,
                Kernel.orNull(text));
        f.java(
                "TRY_" + format + "_DECODE_BINARY",
                signature,
                what + " decoded to bytes, or NULL.",
                SqlType.BINARY,
                Kernel.orNull(decode::apply));
    }

    private static String alphabet(String given) {
        if (given.length() > BASE64_TAIL.length()) {
            throw Values.invalid("A Base64 alphabet has at most 3 characters, not " + Values.quote(given));
        }
        return given + BASE64_TAIL.substring(given.length());
    }

    private static String swap(String text, String from, String to) {
        StringBuilder out = new StringBuilder();
        text.chars().forEach(next -> out.append(from.indexOf(next) < 0 ? (char) next : to.charAt(from.indexOf(next))));
        return out.toString();
    }

    private static final Pattern URL = Pattern.compile(
            "([A-Za-z][A-Za-z0-9+.-]*):(?://([^/?#]*?)(?::(\\d+))?(?=[/?#]|$)/?)?([^?#]*)(?:\\?([^#]*))?(?:#(.*))?",
            Pattern.DOTALL);
    private static final List<String> URL_PARTS = List.of("scheme", "host", "port", "path", "query", "fragment");

    private static Object parseUrl(Inputs in) {
        Matcher url = URL.matcher(CancelScope.current().checking(in.text(0)));
        if (!url.matches()) {
            if (in.integer(1) == 0) {
                throw Values.invalid("Error parsing URL " + Values.quote(in.text(0)) + ": scheme not specified");
            }
            return Json.write(Map.of("error", "scheme not specified"));
        }
        Map<String, Object> parts = Json.object();
        for (int i = 0; i < URL_PARTS.size(); i++) {
            parts.put(URL_PARTS.get(i), Objects.requireNonNullElse(url.group(i + 1), Json.NULL));
        }
        parts.put("parameters", parts.get("query") instanceof String query ? parameters(query) : Json.NULL);
        return Json.write(parts);
    }

    private static Map<String, Object> parameters(String query) {
        Map<String, Object> parameters = Json.object();
        for (String pair : Splitter.on('&').omitEmptyStrings().split(query)) {
            int equals = pair.indexOf('=');
            parameters.put(
                    equals < 0 ? pair : pair.substring(0, equals), equals < 0 ? Json.NULL : pair.substring(equals + 1));
        }
        return parameters;
    }
}
