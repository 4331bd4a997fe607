package dev.firn.persistence.load.format;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What bad rows do to a load.
 *
 * @param limit for SKIP_FILE, the number of bad rows at which the file is skipped, or the percentage above which it is
 */
public record OnError(Action action, long limit, boolean percent) {
    private static final Pattern SKIP_FILE = Pattern.compile("SKIP_FILE(?:_(\\d{1,9})(%)?)?");

    /** The three families of ON_ERROR. */
    public enum Action {
        ABORT_STATEMENT,
        CONTINUE,
        SKIP_FILE
    }

    static OnError parse(String text) {
        String word = text.toUpperCase(Locale.ROOT);
        if (word.equals("CONTINUE") || word.equals("ABORT_STATEMENT")) {
            return new OnError(Action.valueOf(word), 1, false);
        }
        Matcher skip = SKIP_FILE.matcher(word);
        if (!skip.matches()) {
            throw CopyOptions.ON_ERROR.invalid(
                    text, "ABORT_STATEMENT, CONTINUE, SKIP_FILE, SKIP_FILE_<rows> or 'SKIP_FILE_<percent>%'");
        }
        return new OnError(
                Action.SKIP_FILE, skip.group(1) == null ? 1 : Long.parseLong(skip.group(1)), skip.group(2) != null);
    }

    /** How many bad rows fail a file of so many rows. */
    public long errorLimit(long rows) {
        return Math.max(1, action == Action.CONTINUE ? rows : percent ? rows * limit / 100 + 1 : limit);
    }
}
