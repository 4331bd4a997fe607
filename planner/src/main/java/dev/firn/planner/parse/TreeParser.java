package dev.firn.planner.parse;

import dev.firn.planner.grammar.SnowflakeParser;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** The generated parser, stopped at the first error and before its stack can overflow. */
final class TreeParser extends SnowflakeParser {
    /** One level of the tree takes up to this many rules. */
    private static final int RULES_PER_LEVEL = 6;

    private final Tokens tokens;
    private int openRules;

    private TreeParser(Tokens tokens, PredictionMode mode) {
        super(tokens.stream());
        this.tokens = tokens;
        tokens.stream().seek(0);
        removeErrorListeners();
        setErrorHandler(new BailErrorStrategy());
        getInterpreter().setPredictionMode(mode);
    }

    /**
     * Tries ANTLR's fast SLL prediction first, and full LL if that fails. SLL never accepts invalid SQL, but may refuse
     * valid SQL.
     */
    static <T> T parse(Tokens tokens, Function<SnowflakeParser, T> rule) {
        try {
            return rule.apply(new TreeParser(tokens, PredictionMode.SLL));
        } catch (ParseCancellationException fast) {
            try {
                return rule.apply(new TreeParser(tokens, PredictionMode.LL));
            } catch (ParseCancellationException full) {
                throw new SyntaxErrors(tokens).describe(furthest(fast, full));
            }
        }
    }

    private static RecognitionException furthest(ParseCancellationException fast, ParseCancellationException full) {
        return Stream.of(full, fast)
                .map(failure -> (RecognitionException) Objects.requireNonNull(failure.getCause()))
                .max(Comparator.comparingInt(
                        failure -> failure.getOffendingToken().getTokenIndex()))
                .orElseThrow();
    }

    @Override
    public void enterRule(ParserRuleContext rule, int state, int ruleIndex) {
        super.enterRule(rule, state, ruleIndex);
        opened();
    }

    @Override
    public void enterRecursionRule(ParserRuleContext rule, int state, int ruleIndex, int precedence) {
        super.enterRecursionRule(rule, state, ruleIndex, precedence);
        opened();
    }

    @Override
    public void exitRule() {
        super.exitRule();
        openRules--;
    }

    @Override
    public void unrollRecursionContexts(ParserRuleContext parent) {
        super.unrollRecursionContexts(parent);
        openRules--;
    }

    private void opened() {
        if (++openRules > RULES_PER_LEVEL * SqlParser.MAX_DEPTH) {
            throw tokens.tooDeep(SqlParser.MAX_DEPTH + " levels", getCurrentToken());
        }
    }
}
