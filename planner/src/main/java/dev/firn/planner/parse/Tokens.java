package dev.firn.planner.parse;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.grammar.SnowflakeLexer;
import dev.firn.planner.grammar.SnowflakeParser.PlaceholderContext;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/** The tokens of one statement: their places, their text, and the session variables that stand among them. */
final class Tokens {
    private final Position origin;
    private final SqlParser.Variables variables;
    private final CommonTokenStream stream;

    /** The values of the variables that were read, as SQL, by token index. */
    private final NavigableMap<Integer, String> substitutions = new TreeMap<>();

    /** The token index of each {@code ?}, in order. */
    private final List<Integer> questionMarks = new ArrayList<>();
    /** The token indexes of the bind parameters that were read as values. */
    private final NavigableSet<Integer> placeholders = new TreeSet<>();

    private int parameters;
    private int highestPositional;
    private int depth;

    Tokens(SqlText text, SqlParser.Variables variables) {
        this.origin = text.start();
        this.variables = variables;
        if (text.sql().length() > SqlParser.MAX_LENGTH) {
            throw tooLong(SqlParser.MAX_LENGTH + " characters", origin);
        }
        SnowflakeLexer lexer = new SnowflakeLexer(CharStreams.fromString(text.sql()));
        lexer.removeErrorListeners();
        stream = new CommonTokenStream(lexer);
        checkLimits();
    }

    /** Checks the limits before the parser spends anything on the statement. */
    private void checkLimits() {
        int brackets = 0;
        for (Token token = stream.LT(1); token.getType() != Token.EOF; token = stream.LT(1)) {
            if (token.getTokenIndex() >= SqlParser.MAX_TOKENS) {
                throw tooLong(SqlParser.MAX_TOKENS + " words and signs", position(token));
            }
            if (token.getType() == SnowflakeLexer.POSITIONAL) {
                highestPositional = Math.max(highestPositional, place(token));
            } else if (token.getStartIndex() == token.getStopIndex()) {
                String sign = token.getText();
                if (sign.equals("?")) {
                    questionMarks.add(token.getTokenIndex());
                }
                brackets += "([{".contains(sign) ? 1 : ")]}".contains(sign) ? -1 : 0;
                if (brackets > SqlParser.MAX_BRACKETS) {
                    throw tooDeep(SqlParser.MAX_BRACKETS + " brackets", token);
                }
            }
            stream.consume();
        }
    }

    TokenStream stream() {
        return stream;
    }

    /** The token at the index, or the end. */
    Token get(int index) {
        return stream.get(Math.min(index, stream.size() - 1));
    }

    String keyword(int index) {
        return keyword(get(index));
    }

    static String keyword(Token token) {
        return token.getText().toUpperCase(Locale.ROOT);
    }

    /** The words of a rule, in upper case and with single blanks. */
    String keywords(ParserRuleContext rule) {
        return IntStream.rangeClosed(rule.start.getTokenIndex(), rule.stop.getTokenIndex())
                .mapToObj(this::keyword)
                .collect(Collectors.joining(" "));
    }

    Position position(Token token) {
        int column = token.getCharPositionInLine() + (token.getLine() == 1 ? origin.column() : 1);
        return new Position(origin.line() + token.getLine() - 1, column);
    }

    Position position(ParserRuleContext rule) {
        return position(rule.start);
    }

    /** The n of {@code $n}. */
    int place(Token token) {
        String digits = token.getText().substring(1);
        int place = digits.length() > 4 ? 0 : Integer.parseInt(digits);
        if (place < 1) {
            throw new SqlException(ErrorCode.SYNTAX, "Columns are numbered from $1 to $9999.", position(token));
        }
        return place;
    }

    int highestPositional() {
        return highestPositional;
    }

    /** Which bind parameter it is, counting from 1. */
    int number(PlaceholderContext placeholder) {
        int number;
        if (placeholder.NUMBER() == null) {
            number = Collections.binarySearch(questionMarks, placeholder.start.getTokenIndex()) + 1;
        } else if (!questionMarks.isEmpty()) {
            throw invalid(
                    placeholder, "Write every bind parameter of a statement as ?, or every one as :1, :2 and so on.");
        } else if (placeholder.stop.getText().matches("[1-9][0-9]{0,5}")) {
            number = Integer.parseInt(placeholder.stop.getText());
        } else {
            throw invalid(placeholder, "Bind parameters are numbered from :1 to :999999.");
        }
        placeholders.add(placeholder.start.getTokenIndex());
        parameters = Math.max(parameters, number);
        return number;
    }

    /** The block's variable that a placeholder names. */
    Name local(PlaceholderContext placeholder) {
        placeholders.add(placeholder.start.getTokenIndex());
        return new Name(
                Lists.map(placeholder.identifier(), part -> LeafBuilder.fold(part.getText(), position(part))),
                position(placeholder));
    }

    private String localText(PlaceholderContext placeholder) {
        Name name = local(placeholder);
        String value = variables
                .text(":" + name)
                .orElseThrow(() -> new SqlException(
                        ErrorCode.BINDING,
                        ":" + name + " stands for a name, and so must be a block's variable that is not NULL.",
                        name.position()));
        placeholders.remove(placeholder.start.getTokenIndex());
        IntStream.range(placeholder.start.getTokenIndex(), placeholder.stop.getTokenIndex())
                .forEach(index -> substitutions.put(index, ""));
        substitutions.put(placeholder.stop.getTokenIndex(), Quoting.quote(value));
        return value;
    }

    /** How many values the bind parameters read so far take. */
    int parameters() {
        return parameters;
    }

    /** The text inside IDENTIFIER() or TABLE(), which is either the token's or a bind parameter's. */
    String string(@Nullable Token token, @Nullable PlaceholderContext placeholder) {
        if (placeholder == null) {
            return string(Objects.requireNonNull(token));
        }
        if (!placeholder.identifier().isEmpty()) {
            return localText(placeholder);
        }
        int number = number(placeholder);
        String value = variables
                .text(Integer.toString(number))
                .orElseThrow(() -> new SqlException(
                        ErrorCode.BINDING,
                        "Bind parameter " + number + " stands for a name, and so needs one value that is not NULL.",
                        position(placeholder)));
        placeholders.remove(placeholder.start.getTokenIndex());
        substitutions.put(placeholder.start.getTokenIndex(), "");
        substitutions.put(placeholder.stop.getTokenIndex(), Quoting.quote(value));
        return value;
    }

    /** The {@link #text} of an expression that the catalog keeps, where no bind parameter has a value. */
    String storedText(ParserRuleContext rule) {
        Integer first = placeholders.ceiling(rule.start.getTokenIndex());
        if (first != null && first <= rule.stop.getTokenIndex()) {
            throw new SqlException(
                    ErrorCode.BINDING,
                    "A bind parameter cannot stand in a definition. Write the value itself.",
                    position(get(first)));
        }
        return text(rule);
    }

    /** The SQL inside a string, with the position just after the opening quote. */
    SqlText quoted(Token string) {
        Position quote = position(string);
        int width = string.getType() == SnowflakeLexer.DOLLAR_STRING ? 2 : 1;
        return new SqlText(string(string), new Position(quote.line(), quote.column() + width));
    }

    /** The value of a string, or of a session variable that stands for one. */
    String string(Token token) {
        if (token.getType() != SnowflakeLexer.VARIABLE) {
            return Quoting.unquote(token.getText());
        }
        String name = keyword(token).substring(1);
        String value = variables
                .text(name)
                .orElseThrow(() -> new SqlException(
                        ErrorCode.NOT_FOUND,
                        "Session variable '$" + name + "' does not exist. Give it a value with SET.",
                        position(token)));
        substitutions.put(token.getTokenIndex(), Quoting.quote(value));
        return value;
    }

    /** A rule's text, with values in place of the variables read so far, so that it means the same in any session. */
    String text(ParserRuleContext rule) {
        StringBuilder text = new StringBuilder();
        int from = rule.start.getStartIndex();
        for (Map.Entry<Integer, String> substitution : substitutions
                .subMap(rule.start.getTokenIndex(), true, rule.stop.getTokenIndex(), true)
                .entrySet()) {
            Token variable = get(substitution.getKey());
            text.append(characters(from, variable.getStartIndex() - 1)).append(substitution.getValue());
            from = variable.getStopIndex() + 1;
        }
        return text.append(characters(from, rule.stop.getStopIndex())).toString();
    }

    private String characters(int first, int last) {
        return stream.getTokenSource().getInputStream().getText(Interval.of(first, last));
    }

    /** Builds a nested part of the tree, and enforces the depth limit so that no later pass overflows its stack. */
    <T> T nested(ParserRuleContext rule, Supplier<T> building) {
        if (++depth > SqlParser.MAX_DEPTH) {
            throw tooDeep(SqlParser.MAX_DEPTH + " levels", rule.start);
        }
        T built = building.get();
        depth--;
        return built;
    }

    SqlException tooDeep(String limit, Token token) {
        return new SqlException(
                ErrorCode.LIMIT_EXCEEDED,
                "The statement is nested more than " + limit + " deep. Compute a part of it in a table of its own.",
                position(token));
    }

    private static SqlException tooLong(String limit, Position position) {
        return new SqlException(
                ErrorCode.LIMIT_EXCEEDED,
                "The statement is longer than the limit of " + limit + ". Split it, or load its rows with COPY INTO.",
                position);
    }

    SqlException invalid(ParserRuleContext rule, String message) {
        return new SqlException(ErrorCode.SYNTAX, message, position(rule));
    }

    SqlException unsupported(ParserRuleContext rule, String message) {
        return new SqlException(ErrorCode.UNSUPPORTED, message, position(rule));
    }
}
