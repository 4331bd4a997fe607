package dev.firn.planner.parse;

import dev.firn.planner.error.Position;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a script into statements. A statement ends at a semicolon outside quotes, comments and blocks, and nothing after that
 * semicolon is read before the statement is handed out. Blanks and comments between statements are dropped.
 */
public final class StatementSplitter {
    private enum State {
        CODE,
        STRING,
        ESCAPE,
        IDENTIFIER,
        DOLLARS,
        LINE_COMMENT,
        BLOCK_COMMENT,
        /** A stage path or an unquoted URL, whose slashes and stars start no comment. */
        LOCATION
    }

    private static final char BYTE_ORDER_MARK = '\uFEFF';
    private static final String FILE_SCHEME = "file:/";

    private final Reader input;
    private final StringBuilder text = new StringBuilder();
    private State state = State.CODE;
    private OpenBlocks blocks = new OpenBlocks();
    private int line = 1;
    private int column = 1;
    private Position start = new Position(1, 1);
    private boolean started;
    private boolean inWord;

    /** The previous character, or 0 if it cannot start a two-character token. */
    private char previous;

    /** Reads one character at a time, so give it a buffered reader. */
    public StatementSplitter(Reader input) {
        this.input = input;
    }

    public static List<SqlText> split(String script) {
        StatementSplitter splitter = new StatementSplitter(new StringReader(script));
        List<SqlText> statements = new ArrayList<>();
        try {
            for (Optional<SqlText> next = splitter.next(); next.isPresent(); next = splitter.next()) {
                statements.add(next.get());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return statements;
    }

    /** Whether the script ends between statements, so that a shell need not ask for another line. */
    public static boolean isComplete(String script) {
        StatementSplitter splitter = new StatementSplitter(Reader.nullReader());
        script.chars().forEach(c -> splitter.accept((char) c));
        return !splitter.hasStatement();
    }

    /**
     * The next statement. The last may lack its semicolon. An overlong one is truncated, but stays long enough for the
     * parser to refuse it.
     */
    public Optional<SqlText> next() throws IOException {
        for (int c = input.read(); c >= 0; c = input.read()) {
            SqlText statement = accept((char) c);
            if (statement != null) {
                return Optional.of(statement);
            }
        }
        return Optional.ofNullable(finish());
    }

    private @Nullable SqlText accept(char c) {
        if (c == BYTE_ORDER_MARK && !hasStatement()) {
            return null;
        }
        Position here = text.isEmpty() ? new Position(line, column) : start;
        line += c == '\n' ? 1 : 0;
        column = c == '\n' ? 1 : column + (Character.isLowSurrogate(c) ? 0 : 1);
        if (c == ';' && (state == State.CODE || state == State.LOCATION)) {
            if (blocks.endsAtSemicolon()) {
                return finish();
            }
            state = State.CODE;
        } else if (state == State.CODE) {
            blocks.accept(c);
        }
        start = here;
        if (text.length() <= SqlParser.MAX_LENGTH) {
            text.append(c);
        }
        State before = state;
        state = after(c);
        previous = state == before ? c : 0;
        if (!started && state == State.CODE) {
            if (before != State.CODE || (text.length() == 1 && Character.isWhitespace(c))) {
                text.setLength(0);
            } else {
                // A lone dash or slash may yet open a comment.
                started = text.length() > 1 || (c != '-' && c != '/');
            }
        } else if (state != State.LINE_COMMENT && state != State.BLOCK_COMMENT) {
            started = true;
        }
        return null;
    }

    private State after(char c) {
        return switch (state) {
            case CODE -> afterCode(c);
            case STRING -> c == '\\' ? State.ESCAPE : c == '\'' ? State.CODE : state;
            case ESCAPE -> State.STRING;
            case IDENTIFIER -> c == '"' ? State.CODE : state;
            case DOLLARS -> c == '$' && previous == '$' ? State.CODE : state;
            case LINE_COMMENT -> c == '\n' ? State.CODE : state;
            case BLOCK_COMMENT -> c == '/' && previous == '*' ? State.CODE : state;
            case LOCATION -> Character.isWhitespace(c) || "(),'\"".indexOf(c) >= 0 ? afterCode(c) : state;
        };
    }

    private State afterCode(char c) {
        boolean continuesWord = inWord && c == '$';
        inWord = continuesWord || Character.isLetterOrDigit(c) || c == '_';
        return switch (c) {
            case '\'' -> State.STRING;
            case '"' -> State.IDENTIFIER;
            case '@' -> State.LOCATION;
            case '$' -> previous == '$' && !continuesWord ? State.DOLLARS : state;
            case '-' -> previous == '-' ? State.LINE_COMMENT : state;
            case '*' -> previous == '/' ? State.BLOCK_COMMENT : state;
            case '/' -> endsWithFileScheme() ? State.LOCATION : previous == '/' ? State.LINE_COMMENT : state;
            default -> state;
        };
    }

    private boolean endsWithFileScheme() {
        int from = text.length() - FILE_SCHEME.length();
        return from >= 0 && text.substring(from).equalsIgnoreCase(FILE_SCHEME);
    }

    /** An unclosed comment counts as a statement, so that the parser reports it. */
    private boolean hasStatement() {
        return started || (!text.isEmpty() && state != State.LINE_COMMENT);
    }

    private @Nullable SqlText finish() {
        String sql = text.length() > SqlParser.MAX_LENGTH
                ? text.toString()
                : text.toString().stripTrailing();
        SqlText statement = hasStatement() ? new SqlText(sql, start) : null;
        text.setLength(0);
        state = State.CODE;
        blocks = new OpenBlocks();
        started = false;
        inWord = false;
        previous = 0;
        return statement;
    }
}
