package dev.firn.planner.parse;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Spelling;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.grammar.SnowflakeLexer;
import dev.firn.planner.grammar.SnowflakeParser;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.ATN;
import org.antlr.v4.runtime.atn.ATNConfig;
import org.antlr.v4.runtime.atn.Transition;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Turns a parser's failure into a message for the person who wrote the statement. */
record SyntaxErrors(Tokens tokens) {
    private static final int MOST_LISTED = 4;
    private static final int LONGEST_SHOWN = 40;
    private static final ATN GRAMMAR = SnowflakeParser._ATN;

    /** Keywords that come where any name could, so that the parser cannot tell which was meant. */
    private static final List<String> CLAUSES = List.of(
            "SELECT",
            "DISTINCT",
            "FROM",
            "WHERE",
            "GROUP",
            "HAVING",
            "QUALIFY",
            "ORDER",
            "LIMIT",
            "JOIN",
            "INNER",
            "UNION",
            "VALUES",
            "BETWEEN",
            "PARTITION");

    SqlException describe(RecognitionException failure) {
        Token token = failure.getOffendingToken();
        return Refusals.near(tokens, token.getTokenIndex())
                .orElseGet(() -> new SqlException(
                        ErrorCode.SYNTAX,
                        "Syntax error: " + problem(token, expected(failure)),
                        tokens.position(token)));
    }

    private String problem(Token token, IntervalSet expected) {
        String text = token.getText();
        return switch (text) {
            case "'" -> "this string has no closing quote.";
            case "\"" -> "this name has no closing double quote.";
            case "/*" -> "this comment has no closing */.";
            case "`" -> "unexpected '`'. Names are quoted with double quotes.";
            default -> {
                if (text.equals("$")
                        && tokens.keyword(token.getTokenIndex() + 1).startsWith("$")) {
                    yield "this string has no closing $$.";
                }
                String shown = text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
                String found = token.getType() == Token.EOF ? "end of the statement" : "'" + shown + "'";
                yield "unexpected " + found + "." + hint(token, expected);
            }
        };
    }

    private String hint(Token token, IntervalSet expected) {
        List<String> literals = expected.toList().stream()
                .map(SnowflakeParser.VOCABULARY::getLiteralName)
                .filter(Objects::nonNull)
                .map(literal -> literal.substring(1, literal.length() - 1))
                .toList();
        boolean takesName = expected.contains(SnowflakeLexer.WORD);
        Optional<String> meant = misspelt(token, takesName ? CLAUSES : literals);
        // A misspelt keyword often passes for an alias, and the parser stops only at the next token.
        for (int back = 1; back <= 2 && meant.isEmpty() && token.getTokenIndex() >= back; back++) {
            meant = misspelt(tokens.get(token.getTokenIndex() - back), CLAUSES);
        }
        if (meant.isPresent()) {
            return meant.get();
        }
        if (takesName) {
            String wanted = expected.contains(SnowflakeLexer.NUMBER) ? "an expression" : "a name";
            return isReserved(token)
                    ? " Expected " + wanted + "; a name spelt " + Tokens.keyword(token) + " needs double quotes."
                    : token.getType() == Token.EOF ? " Expected " + wanted + "." : "";
        }
        return literals.isEmpty() || literals.size() > MOST_LISTED
                ? ""
                : " Expected '" + String.join("' or '", literals) + "'.";
    }

    private static Optional<String> misspelt(Token token, List<String> keywords) {
        return token.getType() == SnowflakeLexer.WORD && token.getText().length() > 2
                ? Spelling.nearest(token.getText(), keywords)
                        .map(keyword -> " Did you mean " + keyword + " for '" + token.getText() + "'?")
                : Optional.empty();
    }

    private static boolean isReserved(Token token) {
        return GRAMMAR.nextTokens(GRAMMAR.ruleToStartState[SnowflakeParser.RULE_reservedWord])
                .contains(token.getType());
    }

    /** What could have stood at the offending token, which may be far beyond where the parser had to choose. */
    private static IntervalSet expected(RecognitionException failure) {
        if (!(failure instanceof NoViableAltException choice) || choice.getDeadEndConfigs() == null) {
            return failure.getExpectedTokens();
        }
        IntervalSet expected = new IntervalSet();
        for (ATNConfig config : choice.getDeadEndConfigs()) {
            for (Transition transition : config.state.getTransitions()) {
                expected.addAll(transition.label());
            }
        }
        return expected;
    }
}
