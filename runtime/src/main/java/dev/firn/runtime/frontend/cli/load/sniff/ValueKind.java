package dev.firn.runtime.frontend.cli.load.sniff;

import dev.firn.runtime.frontend.cli.load.sniff.Hints.Decimal;
import java.util.Locale;
import java.util.Set;

/** What a value looks like, before its column's type is known. */
enum ValueKind {
    NUMBER("numbers"),
    BOOLEAN("booleans"),
    DATE("dates"),
    TIME("times"),
    /** A word that stands for no value in a column that is not text. */
    MISSING("missing values"),
    TEXT("text");

    private static final Set<String> MISSING_WORDS = Set.of("null", "\\n", "na", "n/a", "#n/a", "none");

    final String plural;

    ValueKind(String plural) {
        this.plural = plural;
    }

    static ValueKind of(String text) {
        if (text.isEmpty() || meansMissing(text)) {
            return MISSING;
        }
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return BOOLEAN;
        }
        if (NumberSpelling.read(text, Decimal.POINT) != null) {
            return NUMBER;
        }
        if (DateSpelling.read(text) != null) {
            return DATE;
        }
        if (NumberSpelling.read(text, Decimal.COMMA) != null || NumberSpelling.notFinite(text)) {
            return NUMBER;
        }
        return DateSpelling.readTime(text) != null ? TIME : TEXT;
    }

    static boolean meansMissing(String text) {
        return text.length() <= 4 && MISSING_WORDS.contains(text.toLowerCase(Locale.ROOT));
    }
}
