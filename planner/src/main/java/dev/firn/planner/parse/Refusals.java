package dev.firn.planner.parse;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Recognises Snowflake's SQL that the grammar leaves out, so that it is refused by name and not as a syntax error. */
final class Refusals {
    /**
     * How many tokens before the parser's failure an unsupported clause can begin, since its first words may parse as
     * names.
     */
    private static final int REACH = 6;

    private static final String OUTER_MARK = "The outer join mark (+)";
    private static final String STRUCTURED = "A structured type";

    private static final List<String> STATEMENTS = phrases("""
            GRANT DATABASE ROLE, REVOKE DATABASE ROLE, AWAIT, GET, COPY FILES, EXPLAIN CHANGES, SAVEPOINT""");

    private static final Set<String> VERBS = Set.of("CREATE", "DEFINE", "ALTER", "DROP", "DESC", "DESCRIBE", "COMMENT");
    private static final Set<String> MODIFIERS =
            Set.of("OR", "REPLACE", "ALTER", "SECURE", "TEMP", "TEMPORARY", "TRANSIENT", "ON");

    private static final List<String> OBJECTS = phrases("""
            DATABASE ROLE, SEMANTIC VIEW,
            PIPE, TAG, SECRET, SERVICE, STREAMLIT, NOTEBOOK, INDEX, RESULT, APPLICATION, EXTERNAL TABLE,
            EXTERNAL FUNCTION, EXTERNAL VOLUME, ICEBERG TABLE, DYNAMIC ICEBERG TABLE, HYBRID TABLE, EVENT TABLE,
            MASKING POLICY, ROW ACCESS POLICY, NETWORK POLICY, NETWORK RULE, RESOURCE MONITOR, COMPUTE POOL,
            STORAGE INTEGRATION, API INTEGRATION, SECURITY INTEGRATION, CATALOG INTEGRATION,
            EXTERNAL ACCESS INTEGRATION, GIT REPOSITORY, CORTEX SEARCH SERVICE, DATA METRIC FUNCTION""");

    private static final List<String> CLAUSES = phrases("""
              FROM BACKUP SET, DATABASE ROLE, REFRESH USING, DIRECTORY (, EXECUTE AS, START AT, MASKING POLICY,
            ROW ACCESS POLICY, PROJECTION POLICY, AGGREGATION POLICY, STORAGE LIFECYCLE POLICY, DATA METRIC FUNCTION,
            COLLATE, CHECK (, MATCH_RECOGNIZE,  CONNECT BY, START WITH, FOR UPDATE, FILTER ( WHERE,
            PARTITION BY (, ABORT ALL QUERIES, ARRAY (, OBJECT (, MAP (, VECTOR (, NOT MATCHED BY, ( + ), WINDOW,
            ASYNC (, AS PROCEDURE, RESTRICTED CALLER, RETRY GRAPH""");

    /** What to write instead of an unsupported clause. */
    private static final Map<String, String> REMEDIES = Map.of(
            "CONNECT BY",
            " Use a recursive CTE.",
            "START WITH",
            " Use a recursive CTE.",
            OUTER_MARK,
            " Use LEFT JOIN.",
            "COLLATE",
            " Compare with UPPER or ILIKE.",
            "FILTER",
            " Use IFF inside the aggregate, or COUNT_IF.",
            "DIRECTORY",
            " LIST shows the files of a stage.",
            STRUCTURED,
            " Use plain ARRAY or OBJECT.",
            "CREATE PIPE",
            " Run COPY INTO from a task.",
            "A computed column",
            " Compute it in a view or a dynamic table.");

    private Refusals() {}

    /** The refusal for a statement that the parser gave up on at that token, if there is one. */
    static Optional<SqlException> near(Tokens tokens, int failedAt) {
        int start = startOfStep(tokens, failedAt);
        String verb = tokens.keyword(start);
        Optional<String> statement = phraseAt(tokens, start, STATEMENTS);
        if (VERBS.contains(verb)) {
            int object = start + 1;
            while (MODIFIERS.contains(tokens.keyword(object))) {
                object++;
            }
            statement = phraseAt(tokens, object, OBJECTS).map(kind -> verb + " " + kind);
        }
        if (statement.isPresent()) {
            return statement.map(name -> refusal(name, tokens, start));
        }
        if (verb.equals("CREATE") && failedAt > 0 && Set.of("OUT", "OUTPUT").contains(tokens.keyword(failedAt - 1))) {
            return Optional.of(refusal("An OUT parameter", tokens, failedAt - 1));
        }
        if (VERBS.contains(verb)
                && tokens.keyword(failedAt).equals("AS")
                && tokens.keyword(failedAt + 1).equals("(")) {
            return Optional.of(refusal("A computed column", tokens, failedAt));
        }
        for (int at = failedAt; at >= Math.max(0, failedAt - REACH); at--) {
            Optional<String> clause = phraseAt(tokens, at, CLAUSES);
            if (clause.isPresent()) {
                return Optional.of(refusal(nameOf(clause.get()), tokens, at));
            }
        }
        return Optional.empty();
    }

    /** In a block, the statement that failed begins after a semicolon or BEGIN. */
    private static int startOfStep(Tokens tokens, int failedAt) {
        int start = failedAt;
        while (start > 0 && !Set.of(";", "BEGIN").contains(tokens.keyword(start - 1))) {
            start--;
        }
        return start;
    }

    private static String nameOf(String clause) {
        return switch (clause) {
            case "( + )" -> OUTER_MARK;
            case "ARRAY (", "OBJECT (", "MAP (", "VECTOR (" -> STRUCTURED;
            default -> clause.replaceAll(" \\(.*", "");
        };
    }

    private static SqlException refusal(String name, Tokens tokens, int at) {
        return new SqlException(
                ErrorCode.UNSUPPORTED,
                name + " is not supported by Firn." + REMEDIES.getOrDefault(name, ""),
                tokens.position(tokens.get(at)));
    }

    private static Optional<String> phraseAt(Tokens tokens, int at, List<String> phrases) {
        String ahead = IntStream.range(at, at + 3)
                .mapToObj(i -> tokens.keyword(i) + " ")
                .collect(Collectors.joining());
        return phrases.stream().filter(phrase -> ahead.startsWith(phrase + " ")).findFirst();
    }

    private static List<String> phrases(String list) {
        return List.of(list.split(",\\s+"));
    }
}
