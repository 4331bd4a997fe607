package dev.firn.planner.parse;

import java.util.Locale;
import java.util.Set;

/**
 * Tells the splitter whether a semicolon lies inside a scripting block that no quotes enclose. It sees the characters
 * outside quotes and comments, and counts a keyword only where a step begins: elsewhere BEGIN and END may be names.
 */
final class OpenBlocks {
    private static final int LONGEST_KEYWORD = 12;
    private static final Set<String> HAVE_BODIES = Set.of("PROCEDURE", "TASK", "ALERT");
    private static final Set<String> BEFORE_KIND = Set.of("OR", "REPLACE", "ALTER", "SECURE", "TEMP", "TEMPORARY");

    private enum Place {
        /** Where a statement or a step begins. */
        START,
        /** After BEGIN, which may yet start a transaction. */
        BEGUN,
        /** After BEGIN NAME, which starts a transaction unless NAME is a variable being assigned. */
        NAMED,
        /** After CREATE or ALTER, before the kind of object. */
        KIND,
        /** In a condition, a range or the head of a definition, which a keyword ends. */
        HEAD,
        /** Anywhere else, up to the next semicolon. */
        REST
    }

    private final StringBuilder word = new StringBuilder();
    private Place place = Place.START;
    private Set<String> headEnds = Set.of();
    private String previous = "";
    private int depth;
    /** The parentheses and CASE expressions that are open in a head. */
    private int nesting;

    private boolean declaring;

    void accept(char c) {
        if (Character.isLetterOrDigit(c) || c == '_' || c == '$') {
            if (word.length() <= LONGEST_KEYWORD) {
                word.append(c);
            }
            return;
        }
        endWord();
        // These three may open a comment, and no step begins with one.
        if (!Character.isWhitespace(c) && "-/*".indexOf(c) < 0) {
            token(String.valueOf(c));
        }
    }

    /** Takes a semicolon, and says whether it ends the whole statement. */
    boolean endsAtSemicolon() {
        endWord();
        place = Place.START;
        previous = "";
        return depth <= 0;
    }

    private void endWord() {
        if (!word.isEmpty()) {
            token(previous.equals(".") ? "a name" : word.toString().toUpperCase(Locale.ROOT));
            word.setLength(0);
        }
    }

    private void token(String token) {
        place = switch (place) {
            case START -> start(token);
            case BEGUN -> begun(token);
            case NAMED -> {
                depth += token.equals(":") ? 1 : 0;
                yield Place.REST;
            }
            case KIND -> kind(token);
            case HEAD -> head(token);
            case REST -> Place.REST;
        };
        previous = token;
    }

    private Place start(String token) {
        if (declaring) {
            declaring = !token.equals("BEGIN");
            return declaring ? Place.REST : Place.START;
        }
        return switch (token) {
            case "BEGIN" -> Place.BEGUN;
            case "DECLARE" -> {
                declaring = true;
                yield open(Place.START);
            }
            case "CREATE", "DEFINE", "ALTER" -> Place.KIND;
            default -> depth == 0 ? Place.REST : step(token);
        };
    }

    private Place step(String token) {
        return switch (token) {
            case "IF", "CASE" -> open(until(Set.of("THEN")));
            case "FOR", "WHILE" -> open(until(Set.of("DO", "LOOP")));
            case "LOOP", "REPEAT" -> open(Place.START);
            case "ELSEIF", "WHEN" -> until(Set.of("THEN"));
            case "ELSE", "EXCEPTION" -> Place.START;
            case "END", "UNTIL" -> {
                depth--;
                yield Place.REST;
            }
            default -> Place.REST;
        };
    }

    private Place begun(String token) {
        if (token.equals("TRANSACTION") || token.equals("WORK")) {
            return Place.REST;
        }
        if (token.equals("NAME")) {
            return Place.NAMED;
        }
        depth++;
        return start(token);
    }

    private Place kind(String token) {
        if (HAVE_BODIES.contains(token)) {
            return until(token.equals("ALERT") ? Set.of("THEN", "ACTION") : Set.of("AS"));
        }
        return BEFORE_KIND.contains(token) ? Place.KIND : Place.REST;
    }

    private Place head(String token) {
        if (previous.equals(":")) {
            return Place.HEAD;
        }
        if (token.equals("(") || token.equals("CASE")) {
            nesting++;
        } else if (nesting > 0 && (token.equals(")") || token.equals("END"))) {
            nesting--;
        } else if (nesting == 0 && headEnds.contains(token) && !previous.equals("EXECUTE")) {
            return Place.START;
        }
        return Place.HEAD;
    }

    private Place until(Set<String> keywords) {
        headEnds = keywords;
        nesting = 0;
        return Place.HEAD;
    }

    private Place open(Place next) {
        depth++;
        return next;
    }
}
