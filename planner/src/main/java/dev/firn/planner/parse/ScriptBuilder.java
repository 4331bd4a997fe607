package dev.firn.planner.parse;

import dev.firn.planner.error.Position;
import dev.firn.planner.grammar.SnowflakeParser.AnonymousContext;
import dev.firn.planner.grammar.SnowflakeParser.AssignStepContext;
import dev.firn.planner.grammar.SnowflakeParser.AssignedContext;
import dev.firn.planner.grammar.SnowflakeParser.AtomContext;
import dev.firn.planner.grammar.SnowflakeParser.BlockContext;
import dev.firn.planner.grammar.SnowflakeParser.BranchContext;
import dev.firn.planner.grammar.SnowflakeParser.CaseStepContext;
import dev.firn.planner.grammar.SnowflakeParser.CloseStepContext;
import dev.firn.planner.grammar.SnowflakeParser.CountStepContext;
import dev.firn.planner.grammar.SnowflakeParser.CursorDeclarationContext;
import dev.firn.planner.grammar.SnowflakeParser.EachStepContext;
import dev.firn.planner.grammar.SnowflakeParser.ExceptionDeclarationContext;
import dev.firn.planner.grammar.SnowflakeParser.FetchStepContext;
import dev.firn.planner.grammar.SnowflakeParser.HandlerContext;
import dev.firn.planner.grammar.SnowflakeParser.IdentifierContext;
import dev.firn.planner.grammar.SnowflakeParser.IfStepContext;
import dev.firn.planner.grammar.SnowflakeParser.JumpStepContext;
import dev.firn.planner.grammar.SnowflakeParser.LetStepContext;
import dev.firn.planner.grammar.SnowflakeParser.LoopStepContext;
import dev.firn.planner.grammar.SnowflakeParser.NullStepContext;
import dev.firn.planner.grammar.SnowflakeParser.OpenStepContext;
import dev.firn.planner.grammar.SnowflakeParser.PlainContext;
import dev.firn.planner.grammar.SnowflakeParser.RaiseStepContext;
import dev.firn.planner.grammar.SnowflakeParser.ResultSetDeclarationContext;
import dev.firn.planner.grammar.SnowflakeParser.ReturnStepContext;
import dev.firn.planner.grammar.SnowflakeParser.ReturnTableStepContext;
import dev.firn.planner.grammar.SnowflakeParser.SqlStepContext;
import dev.firn.planner.grammar.SnowflakeParser.StepsContext;
import dev.firn.planner.grammar.SnowflakeParser.SubqueryContext;
import dev.firn.planner.grammar.SnowflakeParser.VariableDeclarationContext;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Script;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Builds scripting blocks. */
final class ScriptBuilder extends TreeBuilder<Script> {
    private static final int LEAST_CODE = -20_999;
    private static final int GREATEST_CODE = -20_000;

    /** The label of each loop around the step being built; an empty one for none. */
    private final Deque<String> loops = new ArrayDeque<>();

    ScriptBuilder(Tokens tokens) {
        super(tokens);
    }

    Script.Block block(BlockContext c) {
        return new Script.Block(
                Lists.map(c.declaration(), this::visit),
                steps(c.steps()),
                Lists.map(c.handler(), this::handler),
                at(c));
    }

    private Script.Handler handler(HandlerContext c) {
        return new Script.Handler(Lists.map(c.identifier(), words::word), c.resumes != null, steps(c.steps()));
    }

    private List<Script> steps(@Nullable StepsContext c) {
        return c == null
                ? List.of()
                : tokens.nested(
                        c,
                        () -> Lists.map(
                                Lists.filter(c.step(), step -> !(step instanceof NullStepContext)), this::visit));
    }

    private Script.Body body(StepsContext steps, @Nullable IdentifierContext label) {
        String name = label == null ? null : words.word(label).last();
        loops.push(Objects.requireNonNullElse(name, ""));
        List<Script> built = steps(steps);
        loops.pop();
        return new Script.Body(built, name);
    }

    private Position at(ParserRuleContext c) {
        return tokens.position(c);
    }

    private Script.Text text(ParserRuleContext c) {
        return new Script.Text(tokens.text(c), at(c));
    }

    private Script.@Nullable Value optional(@Nullable AssignedContext c) {
        return c == null ? null : value(c);
    }

    private Script.Value value(AssignedContext c) {
        if (c.expression() == null) {
            return new Script.Value(null, text(c.statement()));
        }
        return new Script.Value(
                text(c),
                c.expression() instanceof PlainContext plain
                                && plain.value() instanceof AtomContext atom
                                && atom.primary() instanceof SubqueryContext subquery
                        ? text(subquery.query())
                        : null);
    }

    @Override
    public Script visitVariableDeclaration(VariableDeclarationContext c) {
        Name name = words.word(c.identifier());
        if (c.type() == null && c.assigned() == null) {
            throw tokens.invalid(c, "Variable " + name + " needs a type or a value.");
        }
        return new Script.DeclareVariable(
                name, c.type() == null ? null : words.type(c.type()), optional(c.assigned()), at(c));
    }

    @Override
    public Script visitResultSetDeclaration(ResultSetDeclarationContext c) {
        return new Script.DeclareResultSet(words.word(c.identifier()), optional(c.assigned()), at(c));
    }

    @Override
    public Script visitCursorDeclaration(CursorDeclarationContext c) {
        return new Script.DeclareCursor(
                words.word(c.identifier(0)),
                c.query() == null ? null : text(c.query()),
                words.optional(c.identifier(1)),
                at(c));
    }

    @Override
    public Script visitExceptionDeclaration(ExceptionDeclarationContext c) {
        long code = c.integer() == null ? GREATEST_CODE : words.integer(c.integer());
        if (code < LEAST_CODE || code > GREATEST_CODE) {
            throw tokens.invalid(
                    c.integer(), "An exception's number must be from " + LEAST_CODE + " to " + GREATEST_CODE + ".");
        }
        return new Script.DeclareException(
                words.word(c.identifier()), (int) code, c.string() == null ? "" : words.string(c.string()), at(c));
    }

    @Override
    public Script visitLetStep(LetStepContext c) {
        return visit(c.declaration());
    }

    @Override
    public Script visitAssignStep(AssignStepContext c) {
        return new Script.Assign(words.word(c.identifier()), value(c.assigned()), at(c));
    }

    @Override
    public Script visitSqlStep(SqlStepContext c) {
        return c.statement().size() == 1 && c.statement(0) instanceof AnonymousContext nested
                ? block(nested.block())
                : new Script.Sql(text(c), at(c));
    }

    @Override
    public Script visitIfStep(IfStepContext c) {
        return new Script.Choice(null, Lists.map(c.branch(), this::branch), steps(c.steps()), at(c));
    }

    @Override
    public Script visitCaseStep(CaseStepContext c) {
        return new Script.Choice(
                c.expression() == null ? null : text(c.expression()),
                Lists.map(c.branch(), this::branch),
                steps(c.steps()),
                at(c));
    }

    private Script.Branch branch(BranchContext c) {
        return new Script.Branch(text(c.expression()), steps(c.steps()));
    }

    @Override
    public Script visitLoopStep(LoopStepContext c) {
        return new Script.Loop(
                c.entry == null ? null : text(c.entry),
                body(c.steps(), c.identifier()),
                c.last == null ? null : text(c.last),
                at(c));
    }

    @Override
    public Script visitCountStep(CountStepContext c) {
        return new Script.Count(
                words.word(c.identifier(0)),
                c.reverse != null,
                text(c.expression(0)),
                text(c.expression(1)),
                body(c.steps(), c.identifier(1)),
                at(c));
    }

    @Override
    public Script visitEachStep(EachStepContext c) {
        return new Script.Each(
                words.word(c.identifier(0)),
                words.optional(c.rows),
                c.query() == null ? null : text(c.query()),
                body(c.steps(), c.label),
                at(c));
    }

    @Override
    public Script visitJumpStep(JumpStepContext c) {
        String verb = Tokens.keyword(c.start);
        String label =
                c.identifier() == null ? null : words.word(c.identifier()).last();
        if (label == null ? loops.isEmpty() : !loops.contains(label)) {
            throw tokens.invalid(
                    c,
                    verb + " stands outside any loop"
                            + (label == null ? "." : " whose END has the label " + Name.spell(label) + "."));
        }
        return new Script.Jump(verb.equals("BREAK") || verb.equals("EXIT"), label, at(c));
    }

    @Override
    public Script visitReturnStep(ReturnStepContext c) {
        return new Script.Return(optional(c.assigned()), at(c));
    }

    @Override
    public Script visitReturnTableStep(ReturnTableStepContext c) {
        return new Script.ReturnTable(words.word(c.identifier()), at(c));
    }

    @Override
    public Script visitRaiseStep(RaiseStepContext c) {
        return new Script.Raise(words.optional(c.identifier()), at(c));
    }

    @Override
    public Script visitOpenStep(OpenStepContext c) {
        return new Script.Open(
                words.word(c.identifier()),
                c.expressions() == null ? List.of() : Lists.map(c.expressions().expression(), this::text),
                at(c));
    }

    @Override
    public Script visitFetchStep(FetchStepContext c) {
        return new Script.Fetch(words.word(c.identifier()), Lists.map(c.into().identifier(), words::word), at(c));
    }

    @Override
    public Script visitCloseStep(CloseStepContext c) {
        return new Script.Close(words.word(c.identifier()), at(c));
    }
}
