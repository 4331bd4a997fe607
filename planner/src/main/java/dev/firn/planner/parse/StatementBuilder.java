package dev.firn.planner.parse;

import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.grammar.SnowflakeParser.AccessStatementContext;
import dev.firn.planner.grammar.SnowflakeParser.AlterSessionContext;
import dev.firn.planner.grammar.SnowflakeParser.AlterationStatementContext;
import dev.firn.planner.grammar.SnowflakeParser.AnonymousContext;
import dev.firn.planner.grammar.SnowflakeParser.BeginContext;
import dev.firn.planner.grammar.SnowflakeParser.CallProcedureContext;
import dev.firn.planner.grammar.SnowflakeParser.ColumnListContext;
import dev.firn.planner.grammar.SnowflakeParser.DefinitionStatementContext;
import dev.firn.planner.grammar.SnowflakeParser.DescribeContext;
import dev.firn.planner.grammar.SnowflakeParser.DmlStatementContext;
import dev.firn.planner.grammar.SnowflakeParser.DropContext;
import dev.firn.planner.grammar.SnowflakeParser.EndContext;
import dev.firn.planner.grammar.SnowflakeParser.ExecuteAlertContext;
import dev.firn.planner.grammar.SnowflakeParser.ExecuteImmediateContext;
import dev.firn.planner.grammar.SnowflakeParser.ExecuteTaskContext;
import dev.firn.planner.grammar.SnowflakeParser.ExplainContext;
import dev.firn.planner.grammar.SnowflakeParser.IdentifierContext;
import dev.firn.planner.grammar.SnowflakeParser.IntoContext;
import dev.firn.planner.grammar.SnowflakeParser.QueryStatementContext;
import dev.firn.planner.grammar.SnowflakeParser.SelectTermContext;
import dev.firn.planner.grammar.SnowflakeParser.SetContext;
import dev.firn.planner.grammar.SnowflakeParser.SetTermContext;
import dev.firn.planner.grammar.SnowflakeParser.ShowContext;
import dev.firn.planner.grammar.SnowflakeParser.TermContext;
import dev.firn.planner.grammar.SnowflakeParser.TransferStatementContext;
import dev.firn.planner.grammar.SnowflakeParser.UndropContext;
import dev.firn.planner.grammar.SnowflakeParser.UnsetContext;
import dev.firn.planner.grammar.SnowflakeParser.UseContext;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.syntax.Procedural;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.syntax.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the statements that stand alone, and hands each group of statements to a builder of its own. */
final class StatementBuilder extends TreeBuilder<Statement> {

    StatementBuilder(Tokens tokens) {
        super(tokens);
    }

    @Override
    public Statement visitDefinitionStatement(DefinitionStatementContext c) {
        return new DefinitionBuilder(tokens).visit(c.definition());
    }

    @Override
    public Statement visitAlterationStatement(AlterationStatementContext c) {
        return new AlterBuilder(tokens).visit(c.alteration());
    }

    @Override
    public Statement visitDmlStatement(DmlStatementContext c) {
        return new DmlBuilder(tokens).visit(c.dml());
    }

    @Override
    public Statement visitTransferStatement(TransferStatementContext c) {
        return new TransferBuilder(tokens).visit(c.transfer());
    }

    @Override
    public Statement visitQueryStatement(QueryStatementContext c) {
        Statement select = new Statement.Select(queries().query(c.query()));
        TermContext first = c.query().term();
        while (first instanceof SetTermContext operation) {
            first = operation.term(0);
        }
        return into(
                select,
                c.into() == null && first instanceof SelectTermContext term
                        ? term.select().into()
                        : c.into());
    }

    private Statement into(Statement statement, @Nullable IntoContext c) {
        return c == null ? statement : new Procedural.Into(statement, Lists.map(c.identifier(), words::word));
    }

    @Override
    public Statement visitAnonymous(AnonymousContext c) {
        return new Procedural.Anonymous(new ScriptBuilder(tokens).block(c.block()));
    }

    @Override
    public Statement visitCallProcedure(CallProcedureContext c) {
        return into(new Procedural.Call(new CallBuilder(tokens).call(c.call())), c.into());
    }

    @Override
    public Statement visitExecuteImmediate(ExecuteImmediateContext c) {
        return new Procedural.ExecuteImmediate(
                expressions().visit(c.expression()), expressions().list(c.expressions()));
    }

    @Override
    public Statement visitExplain(ExplainContext c) {
        if (c.name() != null) {
            return new Statement.ExplainDynamicTable(words.name(c.name()));
        }
        Statement explained = tokens.nested(c, () -> visit(c.statement()));
        if (explained instanceof Statement.Select
                || explained instanceof Dml
                || (explained instanceof Create create && create.kind() == ObjectKind.DYNAMIC_TABLE)) {
            return new Statement.Explain(explained);
        }
        throw tokens.unsupported(
                c.statement(), "EXPLAIN takes a query, DML on one table, a dynamic table or the CREATE of one.");
    }

    @Override
    public Statement visitExecuteTask(ExecuteTaskContext c) {
        Option config = c.option() == null
                ? null
                : options().options(List.of(c.option())).get(0);
        if (config != null && !config.name().equals("CONFIG")) {
            throw tokens.invalid(c.option(), "EXECUTE TASK takes USING CONFIG = '{...}', and no other option.");
        }
        return new Statement.ExecuteTask(
                ObjectKind.TASK, words.name(c.name()), c.retry != null, config, c.await != null);
    }

    @Override
    public Statement visitExecuteAlert(ExecuteAlertContext c) {
        return new Statement.ExecuteTask(ObjectKind.ALERT, words.name(c.name()), false, null, c.await != null);
    }

    @Override
    public Statement visitAlterSession(AlterSessionContext c) {
        return new Statement.AlterSession(
                options().options(c.optionList()),
                c.identifiers() == null ? List.of() : Lists.map(c.identifiers().identifier(), words::word));
    }

    @Override
    public Statement visitDrop(DropContext c) {
        return new Statement.Drop(
                words.kind(c.anyKind()),
                c.ifExists() != null,
                words.name(c.name()),
                words.signature(c.signature()),
                c.restrict != null);
    }

    @Override
    public Statement visitUndrop(UndropContext c) {
        return new Statement.Undrop(words.kind(c.kind()), words.name(c.name()));
    }

    @Override
    public Statement visitUse(UseContext c) {
        Name name = words.name(c.name());
        String what = c.what != null ? Tokens.keyword(c.what) : name.parts().size() > 1 ? "SCHEMA" : "DATABASE";
        return what.equals("ROLE") ? new Statement.UseRole(name) : new Statement.Use(ObjectKind.valueOf(what), name);
    }

    @Override
    public Statement visitAccessStatement(AccessStatementContext c) {
        return new AccessBuilder(tokens).visit(c.access());
    }

    @Override
    public Statement visitShow(ShowContext c) {
        Statement.Show.Scope scope = null;
        if (c.scope() != null) {
            scope = new Statement.Show.Scope(
                    c.scope().what == null
                            ? null
                            : Tokens.keyword(c.scope().what).replace("VIEW", "TABLE"),
                    c.scope().name() == null ? null : words.name(c.scope().name()));
        }
        return new Statement.Show(
                Lists.join(" ", c.shown(), tokens::keywords).replace("NOTIFICATION INTEGRATIONS", "INTEGRATIONS"),
                c.terse != null,
                c.history != null,
                words.optionalString(c.like),
                scope,
                words.optionalString(c.prefix),
                c.NUMBER() == null ? null : words.whole(c.NUMBER().getSymbol()),
                words.optionalString(c.from),
                tokens.position(c.shown(0)));
    }

    @Override
    public Statement visitDescribe(DescribeContext c) {
        return new Statement.Describe(
                c.anyKind() == null ? ObjectKind.TABLE : words.kind(c.anyKind()),
                words.name(c.name()),
                words.signature(c.signature()));
    }

    @Override
    public Statement visitBegin(BeginContext c) {
        return Statement.Transaction.BEGIN;
    }

    @Override
    public Statement visitEnd(EndContext c) {
        return Statement.Transaction.valueOf(Tokens.keyword(c.outcome));
    }

    @Override
    public Statement visitSet(SetContext c) {
        List<Name> names = variables(c.identifier(), c.columnList());
        if (c.query() != null) {
            return new Statement.SetVariables(names, queries().query(c.query()));
        }
        List<Expression> values = c.expression() != null
                ? List.of(expressions().visit(c.expression()))
                : expressions().list(c.expressions());
        if (values.size() != names.size()) {
            throw tokens.invalid(c, "SET has " + names.size() + " names and " + values.size() + " values.");
        }
        List<Query.Item> items = Lists.zip(values, names, (value, name) -> new Query.Item(value, null, name.last()));
        return new Statement.SetVariables(names, Query.Select.of(items, null, tokens.position(c)));
    }

    @Override
    public Statement visitUnset(UnsetContext c) {
        return new Statement.UnsetVariables(variables(c.identifier(), c.columnList()));
    }

    private List<Name> variables(@Nullable IdentifierContext one, @Nullable ColumnListContext several) {
        return one != null ? List.of(words.word(one)) : words.columns(several);
    }
}
