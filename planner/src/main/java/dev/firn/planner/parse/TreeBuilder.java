package dev.firn.planner.parse;

import dev.firn.planner.grammar.SnowflakeBaseVisitor;

/** Builds one family of syntax trees from the parser's tree of a statement. It holds what all such builders need. */
abstract class TreeBuilder<T> extends SnowflakeBaseVisitor<T> {
    final Tokens tokens;
    final LeafBuilder words;

    TreeBuilder(Tokens tokens) {
        this.tokens = tokens;
        words = new LeafBuilder(tokens);
    }

    QueryBuilder queries() {
        return new QueryBuilder(tokens);
    }

    ExpressionBuilder expressions() {
        return new ExpressionBuilder(tokens);
    }

    OptionBuilder options() {
        return new OptionBuilder(tokens);
    }
}
