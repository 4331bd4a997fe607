package dev.firn.persistence.load.text;

import com.google.common.base.CharMatcher;
import org.jspecify.annotations.Nullable;

/** The rules by which {@link CsvScanner} reads a field without quotes, for a writer that must be read back right. */
public final class UnenclosedField {
    private static final CharMatcher SPACE = CharMatcher.anyOf(" \t");

    private final CsvSyntax syntax;
    private final String escape;

    /** A text without these characters needs no escaping. */
    private final CharMatcher special;

    public UnenclosedField(CsvSyntax syntax) {
        this.syntax = syntax;
        this.escape = syntax.unenclosedEscape();
        this.special = CharMatcher.anyOf(
                        "\r" + escape + syntax.quote() + syntax.fieldDelimiter() + syntax.recordDelimiter())
                .precomputed();
    }

    public boolean holdsDelimiter(String text) {
        return holds(text, syntax.fieldDelimiter()) || holds(text, syntax.recordDelimiter());
    }

    private static boolean holds(String text, String delimiter) {
        return !delimiter.isEmpty() && text.contains(delimiter);
    }

    /** The text with the escape character, if there is one, before each delimiter, itself, and a quote at the start. */
    public String escaped(String text) {
        if (escape.isEmpty() || special.matchesNoneOf(text)) {
            return text;
        }
        StringBuilder spelled = new StringBuilder();
        for (int at = 0; at < text.length(); ) {
            int length = needingEscape(text, at);
            int end = at + Math.max(1, length);
            spelled.append(length > 0 ? escape : "").append(text, at, end);
            at = end;
        }
        return spelled.toString();
    }

    private int needingEscape(String text, int at) {
        if (stands(escape, text, at) || (at == 0 && stands(syntax.quote(), text, at))) {
            return 1;
        }
        if (stands(syntax.fieldDelimiter(), text, at)) {
            return syntax.fieldDelimiter().length();
        }
        return stands(syntax.recordDelimiter(), text, at)
                ? syntax.recordDelimiter().length()
                : 0;
    }

    /** The text of the field, given the delimiter that follows it. Null if it would be trimmed, or end anywhere else. */
    public @Nullable String read(String spelled, String delimiter) {
        if (stands(syntax.quote(), spelled, 0)
                || (syntax.trim() && SPACE.trimFrom(spelled).length() < spelled.length())) {
            return null;
        }
        if (special.matchesNoneOf(spelled)) {
            return spelled;
        }
        String ahead = spelled + delimiter;
        StringBuilder text = new StringBuilder();
        int at = 0;
        while (at < spelled.length() && delimiterLength(ahead, at) == 0) {
            int escaped = stands(escape, ahead, at) ? escapable(ahead, at + 1) : 0;
            int from = escaped > 0 ? at + 1 : at;
            at = from + Math.max(1, escaped);
            text.append(ahead, from, at);
        }
        return at == spelled.length() ? text.toString() : null;
    }

    /** The length of the token here that a preceding escape character would turn into data. */
    private int escapable(String text, int at) {
        return stands(escape, text, at) || stands(syntax.quote(), text, at) ? 1 : delimiterLength(text, at);
    }

    private int delimiterLength(String text, int at) {
        if (stands(syntax.fieldDelimiter(), text, at)) {
            return syntax.fieldDelimiter().length();
        }
        if (syntax.recordDelimiter().equals("\n") && text.startsWith("\r\n", at)) {
            return 2;
        }
        return stands(syntax.recordDelimiter(), text, at)
                ? syntax.recordDelimiter().length()
                : 0;
    }

    private static boolean stands(String mark, String text, int at) {
        return !mark.isEmpty() && text.startsWith(mark, at);
    }
}
