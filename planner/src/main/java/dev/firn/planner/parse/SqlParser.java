package dev.firn.planner.parse;

import dev.firn.planner.error.Position;
import dev.firn.planner.grammar.SnowflakeParser;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Excerpt;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Location;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.syntax.Script;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Parses Snowflake's SQL. Every failure is a {@link SqlException} with a place. Safe for use by many threads. */
public final class SqlParser {
    /** The most characters in a statement. */
    public static final int MAX_LENGTH = 16 * 1024 * 1024;

    /** The most words, constants and signs in a statement. */
    public static final int MAX_TOKENS = 2_000_000;

    /** The most brackets open at once. */
    public static final int MAX_BRACKETS = 128;

    /** The most levels of operators, calls and subqueries. A chain of AND, OR, {@code ||} or UNION is one level. */
    public static final int MAX_DEPTH = 256;

    private SqlParser() {}

    /** The text of the session's variables by upper-case name, and of bind parameters by number, for IDENTIFIER() and for options. */
    public interface Variables {
        Variables NONE = name -> Optional.empty();

        Optional<String> text(String name);
    }

    /** One statement, with or without its semicolon. */
    public static Statement statement(SqlText text, Variables variables) {
        return parse(text, variables).statement();
    }

    /** A statement, and how many values its bind parameters take. */
    public record Parsed(Statement statement, int parameters) {}

    public static Parsed parse(SqlText text, Variables variables) {
        Tokens tokens = new Tokens(text, variables);
        StatementBuilder builder = new StatementBuilder(tokens);
        List<Statement> statements = Lists.map(
                TreeParser.parse(tokens, SnowflakeParser::wholeStatement).statement(), builder::visit);
        return new Parsed(
                statements.size() == 1 ? statements.get(0) : new Statement.Chain(statements), tokens.parameters());
    }

    public static Statement statement(String sql) {
        return statement(SqlText.of(sql), Variables.NONE);
    }

    public static Query query(String sql) {
        Tokens tokens = new Tokens(SqlText.of(sql), Variables.NONE);
        return new QueryBuilder(tokens)
                .query(TreeParser.parse(tokens, SnowflakeParser::wholeQuery).query());
    }

    /** A query with the text that a definition stores for it, which has no semicolon and no bind parameter. */
    public static Excerpt<Query> storedQuery(String sql) {
        Tokens tokens = new Tokens(SqlText.of(sql), Variables.NONE);
        SnowflakeParser.QueryContext query =
                TreeParser.parse(tokens, SnowflakeParser::wholeQuery).query();
        return new Excerpt<>(new QueryBuilder(tokens).query(query), tokens.storedText(query));
    }

    /** The body of a procedure. */
    public static Script.Block block(SqlText text) {
        Tokens tokens = new Tokens(text, Variables.NONE);
        return new ScriptBuilder(tokens)
                .block(TreeParser.parse(tokens, SnowflakeParser::wholeBlock).block());
    }

    public static Expression expression(String sql) {
        return expression(SqlText.of(sql), Variables.NONE);
    }

    public static Expression expression(SqlText text, Variables variables) {
        Tokens tokens = new Tokens(text, variables);
        return new ExpressionBuilder(tokens)
                .visit(TreeParser.parse(tokens, SnowflakeParser::wholeExpression)
                        .expression());
    }

    /** The body of a SQL function: an expression, or a query, which comes back as a subquery. */
    public static Expression body(String sql) {
        Tokens tokens = new Tokens(SqlText.of(sql), Variables.NONE);
        return Set.of("SELECT", "WITH").contains(tokens.keyword(0))
                ? new Expression.Subquery(query(sql), new Position(1, 1))
                : expression(sql);
    }

    /** A name that was given as a string, as to GET_DDL. */
    public static Name name(String text) {
        return LeafBuilder.nameIn(text, new Position(1, 1));
    }

    /** A stage and a path, or a URL, that was given as a string. */
    public static Location location(String text) {
        return LeafBuilder.locationIn(text, new Position(1, 1));
    }

    /** A type that was given as a string. */
    public static SqlType type(String text) {
        Tokens tokens = new Tokens(SqlText.of(text), Variables.NONE);
        return new LeafBuilder(tokens)
                .type(TreeParser.parse(tokens, SnowflakeParser::wholeType).type());
    }
}
