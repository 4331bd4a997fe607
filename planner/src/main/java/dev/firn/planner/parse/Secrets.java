package dev.firn.planner.parse;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps passwords out of whatever records or repeats a statement. */
public final class Secrets {
    private static final String MASK = " = '***'";
    private static final Pattern VERB = word("CREATE|ALTER|COPY");
    private static final Pattern KIND = word("USER|ACCOUNT|INTEGRATION|CREDENTIALS|ENCRYPTION");
    private static final Pattern OPTION = word(
            "(?:ADMIN_)?PASSWORD|AWS_SECRET_KEY|AWS_TOKEN|AZURE_SAS_TOKEN|MASTER_KEY|WEBHOOK_(?:URL|HEADERS|BODY_TEMPLATE)");

    private Secrets() {}

    /**
     * The text up to the first password that it may set. It goes by words and not by the grammar, so it also covers a
     * statement with a syntax error, and one inside a string or a procedure.
     */
    public static String masked(String sql) {
        int from = 0;
        for (Pattern word : List.of(VERB, KIND, OPTION)) {
            Matcher found = word.matcher(sql);
            if (!found.find(from)) {
                return sql;
            }
            from = found.end();
        }
        return sql.substring(0, from) + MASK;
    }

    private static Pattern word(String choices) {
        return Pattern.compile("\\b(?:" + choices + ")\\b", Pattern.CASE_INSENSITIVE);
    }
}
