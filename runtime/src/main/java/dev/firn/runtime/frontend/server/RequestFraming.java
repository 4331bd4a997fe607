package dev.firn.runtime.frontend.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import akka.util.ByteString;
import com.google.common.base.Utf8;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks where the requests of one connection begin and end, by the letter of RFC 9112. Akka's parser skips blanks
 * within a chunk size or a Content-Length, lets the latter overflow, and takes a bare LF for a line's end. A proxy that
 * read the same bytes otherwise could be made to pass one request inside another.
 *
 * <p>A line is passed on only once it is whole and right. A wrong one is replaced by NUL bytes, which Akka
 * refuses anywhere, so it answers with an error and closes the connection.
 */
final class RequestFraming {
    private static final ByteString REFUSED = ByteString.fromArray(new byte[32]);
    private static final int MAX_LINE = 16 << 10;
    private static final String TOKEN = "[-!#$%&'*+.^_`|~\\w]++";
    private static final String BLANKS = "[ \\t]*+";
    private static final String QUOTED = "\"(?:[^\"\\\\]|\\\\.)*+\"";
    private static final String EXTENSION =
            BLANKS + ";" + BLANKS + TOKEN + "(?:" + BLANKS + "=" + BLANKS + "(?:" + TOKEN + "|" + QUOTED + "))?";
    private static final Pattern REQUEST_LINE = Pattern.compile(TOKEN + " \\S++ HTTP/1\\.([01])");
    private static final Pattern FIELD = Pattern.compile("(" + TOKEN + "):(.*)", Pattern.DOTALL);
    private static final Pattern LENGTH = Pattern.compile("\\d{1,18}");
    private static final Pattern CHUNK_SIZE = Pattern.compile("0*(\\p{XDigit}{1,15})(?:" + EXTENSION + ")*+");

    /** The line that comes next, after any data that is left. */
    private enum Expecting {
        REQUEST_LINE,
        HEADER,
        CHUNK_SIZE,
        CHUNK_END,
        TRAILER,
        NOTHING
    }

    private final StringBuilder line = new StringBuilder();
    private Expecting expecting = Expecting.REQUEST_LINE;
    private long dataLeft;
    private boolean mayBeChunked;
    private boolean chunked;
    private long contentLength;

    /** Takes the connection's next bytes, and gives those that the parser may now see. */
    ByteString pass(ByteString bytes) {
        ByteString passed = ByteString.emptyByteString();
        for (int at = 0; at < bytes.size() && expecting != Expecting.NOTHING; ) {
            if (dataLeft > 0) {
                int size = (int) Math.min(dataLeft, bytes.size() - at);
                passed = passed.concat(bytes.slice(at, at + size));
                at += size;
                dataLeft -= size;
            } else {
                passed = passed.concat(add((char) (bytes.apply(at++) & 0xFF)));
            }
        }
        return passed.compact();
    }

    private ByteString add(char next) {
        boolean afterCr = !line.isEmpty() && line.charAt(line.length() - 1) == '\r';
        boolean allowed = afterCr ? next == '\n' : next >= ' ' || next == '\t' || next == '\r';
        if (!allowed || line.length() == MAX_LINE) {
            expecting = Expecting.NOTHING;
            return REFUSED;
        }
        line.append(next);
        if (next != '\n') {
            return ByteString.emptyByteString();
        }
        byte[] whole = line.toString().getBytes(ISO_8859_1);
        // Akka would take the line's end for the rest of an unfinished UTF-8 sequence.
        expecting = Utf8.isWellFormed(whole) ? after(line.substring(0, line.length() - 2)) : Expecting.NOTHING;
        line.setLength(0);
        return expecting == Expecting.NOTHING ? REFUSED : ByteString.fromArrayUnsafe(whole);
    }

    private Expecting after(String text) {
        return switch (expecting) {
            case REQUEST_LINE -> afterRequestLine(text);
            case HEADER -> text.isEmpty() ? afterHeaders() : afterHeader(text);
            case CHUNK_SIZE -> afterChunkSize(text);
            case CHUNK_END -> text.isEmpty() ? Expecting.CHUNK_SIZE : Expecting.NOTHING;
            case TRAILER -> afterTrailer(text);
            case NOTHING -> Expecting.NOTHING;
        };
    }

    private Expecting afterRequestLine(String text) {
        Matcher parts = REQUEST_LINE.matcher(text);
        if (!parts.matches()) {
            return Expecting.NOTHING;
        }
        mayBeChunked = parts.group(1).equals("1");
        chunked = false;
        contentLength = -1;
        return Expecting.HEADER;
    }

    private Expecting afterHeader(String text) {
        Matcher field = FIELD.matcher(text);
        if (!field.matches()) {
            return Expecting.NOTHING;
        }
        String name = field.group(1);
        String value = field.group(2).strip();
        boolean framed = chunked || contentLength >= 0;
        if (name.equalsIgnoreCase("Content-Length")) {
            if (framed || !LENGTH.matcher(value).matches()) {
                return Expecting.NOTHING;
            }
            contentLength = Long.parseLong(value);
        } else if (name.equalsIgnoreCase("Transfer-Encoding")) {
            if (framed || !mayBeChunked || !value.equalsIgnoreCase("chunked")) {
                return Expecting.NOTHING;
            }
            chunked = true;
        }
        return Expecting.HEADER;
    }

    private Expecting afterHeaders() {
        dataLeft = Math.max(0, contentLength);
        return chunked ? Expecting.CHUNK_SIZE : Expecting.REQUEST_LINE;
    }

    private Expecting afterChunkSize(String text) {
        Matcher size = CHUNK_SIZE.matcher(text);
        if (!size.matches()) {
            return Expecting.NOTHING;
        }
        dataLeft = Long.parseLong(size.group(1), 16);
        return dataLeft == 0 ? Expecting.TRAILER : Expecting.CHUNK_END;
    }

    private static Expecting afterTrailer(String text) {
        if (text.isEmpty()) {
            return Expecting.REQUEST_LINE;
        }
        return FIELD.matcher(text).matches() ? Expecting.TRAILER : Expecting.NOTHING;
    }
}
