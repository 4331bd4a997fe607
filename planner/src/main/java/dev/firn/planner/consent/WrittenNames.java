package dev.firn.planner.consent;

import dev.firn.planner.plan.Lists;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds what may be names in stored text. It goes by words and not by the grammar, so it also finds those in strings that
 * a block executes, and many that are no names.
 */
final class WrittenNames {
    private static final String WORD = "[\\p{L}_][\\p{L}\\d_$]*+";
    private static final String PART = "(?:" + WORD + "|\"(?:[^\"\\n]++|\"\")++\")";
    private static final Pattern TOKEN = Pattern.compile(PART + "|\\.\\s*+\\.");
    private static final Pattern PLAIN = Pattern.compile(dotted(WORD));
    private static final Pattern QUOTED = Pattern.compile(dotted(PART));
    private static final Pattern CALLED =
            Pattern.compile("(?i)\\bCALL\\s++(?:IDENTIFIER\\s*+\\(\\s*+'++)?(" + dotted(PART) + ")");
    private static final Pattern COMPUTING =
            Pattern.compile("(?i)\\b(IMMEDIATE|IDENTIFIER|USE|TABLE\\s*+\\(\\s*+[:$?])");

    private static final Pattern CREATED = Pattern.compile(
            "(?i)\\bCREATE(?:\\s++" + WORD + "){1,8}?\\s++(?=" + PART + "\\s*+\\.)(" + dotted(PART) + ")");
    private static final Pattern USED =
            Pattern.compile("(?i)\\bUSE\\s++(?:DATABASE\\s++|(SCHEMA)\\s++)?(" + dotted(PART) + ")");

    /** Each USE multiplies the number of names, and the search runs while the catalog is being changed. */
    private static final int MAX_USED_SCHEMAS = 32;

    private WrittenNames() {}

    private static String dotted(String part) {
        return part + "(?:\\s*+\\.\\s*+(?:\\.\\s*+)?" + part + "){0,2}";
    }

    /**
     * Every name, its prefixes ({@code s.t.c} may be a column of {@code s.t}), and its qualified forms after each USE.
     */
    static Set<List<String>> in(String text) {
        Set<List<String>> names = new HashSet<>();
        List<List<String>> usedSchemas = usedSchemas(text);
        // A stray double quote in a string would hide words from the second pattern.
        for (Pattern pattern : List.of(PLAIN, QUOTED)) {
            pattern.matcher(text).results().map(found -> parts(found.group())).forEach(parts -> {
                for (int length = 1; length <= parts.size(); length++) {
                    names.add(parts.subList(0, length));
                }
            });
        }
        for (List<String> name : List.copyOf(names)) {
            for (List<String> schema : usedSchemas) {
                if (name.size() == 1) {
                    names.add(Lists.concat(schema, name));
                }
                if (name.size() <= 2 && schema.size() == 2) {
                    names.add(Lists.concat(schema.subList(0, 1), name));
                }
            }
        }
        return names;
    }

    /** The schemas that USE makes current, each with its database if the text has named one by then. */
    private static List<List<String>> usedSchemas(String text) {
        Set<List<String>> usedSchemas = new LinkedHashSet<>();
        List<String> database = List.of();
        for (MatchResult use : USED.matcher(text).results().toList()) {
            List<String> schema = parts(use.group(2));
            if (use.group(1) == null && Set.of("ROLE", "SECONDARY", "WAREHOUSE").contains(schema.get(0))) {
                continue;
            }
            if (schema.size() == 1) {
                schema = use.group(1) == null ? Lists.plus(schema, "PUBLIC") : Lists.concat(database, schema);
            }
            database = schema.subList(0, schema.size() == 1 ? 0 : 1);
            usedSchemas.add(schema);
        }
        return usedSchemas.stream().limit(MAX_USED_SCHEMAS).toList();
    }

    /** The schemas, as written, in which a block creates objects. */
    static Stream<List<String>> schemasCreatedIn(String text) {
        return CREATED.matcher(text)
                .results()
                .map(found -> parts(found.group(1)))
                .filter(parts -> parts.size() > 1)
                .map(parts -> parts.subList(0, parts.size() - 1));
    }

    static boolean calls(String text, List<String> name) {
        return CALLED.matcher(text)
                .results()
                .anyMatch(found -> parts(found.group(1)).equals(name));
    }

    /** Whether a block may reach objects whose names it does not spell out. */
    static boolean computesNames(String text) {
        return COMPUTING.matcher(text).find();
    }

    private static List<String> parts(String name) {
        return TOKEN.matcher(name).results().map(token -> part(token.group())).toList();
    }

    private static String part(String token) {
        return switch (token.charAt(0)) {
            case '.' -> "PUBLIC";
            case '"' -> token.substring(1, token.length() - 1).replace("\"\"", "\"");
            default -> token.toUpperCase(Locale.ROOT);
        };
    }
}
