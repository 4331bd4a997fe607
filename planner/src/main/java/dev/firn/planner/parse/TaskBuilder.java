package dev.firn.planner.parse;

import dev.firn.planner.grammar.SnowflakeParser.AlertChangeContext;
import dev.firn.planner.grammar.SnowflakeParser.AnonymousContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateAlertContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateTaskContext;
import dev.firn.planner.grammar.SnowflakeParser.ExpressionContext;
import dev.firn.planner.grammar.SnowflakeParser.StatementContext;
import dev.firn.planner.grammar.SnowflakeParser.TaskChangeContext;
import dev.firn.planner.grammar.SnowflakeParser.TaskClauseContext;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;

/** Builds the parts of tasks and alerts. Their statements and conditions are kept as text. */
final class TaskBuilder extends TreeBuilder<Void> {

    TaskBuilder(Tokens tokens) {
        super(tokens);
    }

    Create.Task task(CreateTaskContext c) {
        List<Name> after = new ArrayList<>();
        String condition = null;
        for (TaskClauseContext clause : c.taskClause()) {
            after.addAll(Lists.map(clause.name(), words::name));
            if (clause.expression() != null && condition != null) {
                throw tokens.invalid(clause, "A task takes one WHEN. Join the conditions with AND.");
            }
            condition = clause.expression() == null ? condition : condition(clause.expression());
        }
        return new Create.Task(
                false, after, condition, c.statement() != null ? body(c.statement()) : quotedBlock(c.stop));
    }

    private String quotedBlock(Token quoted) {
        SqlParser.block(tokens.quoted(quoted));
        return tokens.string(quoted).strip().replaceFirst(";$", "");
    }

    Create.Task alert(CreateAlertContext c) {
        return new Create.Task(true, List.of(), body(c.statement(0)), body(c.statement(1)));
    }

    Alter.TaskChange change(TaskChangeContext c) {
        if (!c.name().isEmpty()) {
            return new Alter.Relink(Tokens.keyword(c.start).equals("ADD"), Lists.map(c.name(), words::name));
        }
        return c.statement() != null
                ? new Alter.SetBody(body(c.statement()))
                : new Alter.SetCondition(c.expression() == null ? null : condition(c.expression()));
    }

    Alter.TaskChange change(AlertChangeContext c) {
        return c.test != null ? new Alter.SetCondition(body(c.test)) : new Alter.SetBody(body(c.statement()));
    }

    private String body(StatementContext c) {
        if (c instanceof AnonymousContext anonymous) {
            new ScriptBuilder(tokens).block(anonymous.block());
        }
        return tokens.text(c);
    }

    private String condition(ExpressionContext c) {
        if (hasQuery(c)) {
            throw tokens.unsupported(
                    c,
                    "WHEN is evaluated without a warehouse, so it cannot hold a query. Use IF in a block, or an alert.");
        }
        return tokens.text(c);
    }

    private boolean hasQuery(ExpressionContext c) {
        return IntStream.rangeClosed(c.start.getTokenIndex(), c.stop.getTokenIndex())
                .anyMatch(index -> tokens.keyword(index).equals("SELECT"));
    }
}
