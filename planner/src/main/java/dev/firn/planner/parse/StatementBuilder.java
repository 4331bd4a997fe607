package dev.firn.planner.parse;

import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.grammar.SnowflakeBaseVisitor;
import dev.firn.planner.grammar.SnowflakeParser.AccessStatementContext;
import dev.firn.planner.grammar.SnowflakeParser.AlterAlertContext;
import dev.firn.planner.grammar.SnowflakeParser.AlterContext;
import dev.firn.planner.grammar.SnowflakeParser.AlterSessionContext;
import dev.firn.planner.grammar.SnowflakeParser.AlterTaskContext;
import dev.firn.planner.grammar.SnowflakeParser.AnonymousContext;
import dev.firn.planner.grammar.SnowflakeParser.BeginContext;
import dev.firn.planner.grammar.SnowflakeParser.CallProcedureContext;
import dev.firn.planner.grammar.SnowflakeParser.ColumnListContext;
import dev.firn.planner.grammar.SnowflakeParser.CommentContext;
import dev.firn.planner.grammar.SnowflakeParser.CopyIntoLocationContext;
import dev.firn.planner.grammar.SnowflakeParser.CopyIntoTableContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateAlertContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateFunctionContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateProcedureContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateSequenceContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateStreamContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateTaskContext;
import dev.firn.planner.grammar.SnowflakeParser.DeleteContext;
import dev.firn.planner.grammar.SnowflakeParser.DescribeContext;
import dev.firn.planner.grammar.SnowflakeParser.DropContext;
import dev.firn.planner.grammar.SnowflakeParser.EndContext;
import dev.firn.planner.grammar.SnowflakeParser.ExecuteAlertContext;
import dev.firn.planner.grammar.SnowflakeParser.ExecuteImmediateContext;
import dev.firn.planner.grammar.SnowflakeParser.ExecuteTaskContext;
import dev.firn.planner.grammar.SnowflakeParser.ExplainContext;
import dev.firn.planner.grammar.SnowflakeParser.IdentifierContext;
import dev.firn.planner.grammar.SnowflakeParser.InsertContext;
import dev.firn.planner.grammar.SnowflakeParser.IntoContext;
import dev.firn.planner.grammar.SnowflakeParser.ListFilesContext;
import dev.firn.planner.grammar.SnowflakeParser.MergeClauseContext;
import dev.firn.planner.grammar.SnowflakeParser.MergeContext;
import dev.firn.planner.grammar.SnowflakeParser.OptionContext;
import dev.firn.planner.grammar.SnowflakeParser.PutContext;
import dev.firn.planner.grammar.SnowflakeParser.QueryStatementContext;
import dev.firn.planner.grammar.SnowflakeParser.RefreshContext;
import dev.firn.planner.grammar.SnowflakeParser.RemoveContext;
import dev.firn.planner.grammar.SnowflakeParser.SelectTermContext;
import dev.firn.planner.grammar.SnowflakeParser.SetClausesContext;
import dev.firn.planner.grammar.SnowflakeParser.SetContext;
import dev.firn.planner.grammar.SnowflakeParser.SetTermContext;
import dev.firn.planner.grammar.SnowflakeParser.ShowContext;
import dev.firn.planner.grammar.SnowflakeParser.TaskClauseContext;
import dev.firn.planner.grammar.SnowflakeParser.TermContext;
import dev.firn.planner.grammar.SnowflakeParser.TruncateContext;
import dev.firn.planner.grammar.SnowflakeParser.UndropContext;
import dev.firn.planner.grammar.SnowflakeParser.UnsetContext;
import dev.firn.planner.grammar.SnowflakeParser.UpdateContext;
import dev.firn.planner.grammar.SnowflakeParser.UseContext;
import dev.firn.planner.grammar.SnowflakeParser.WhenDeleteContext;
import dev.firn.planner.grammar.SnowflakeParser.WhenInsertContext;
import dev.firn.planner.grammar.SnowflakeParser.WhenUpdateContext;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Location;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.syntax.Procedural;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.syntax.Relation;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.syntax.Transfer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds statements, handing definitions to {@link DefinitionBuilder}. */
final class StatementBuilder extends SnowflakeBaseVisitor<Statement> {
    private final Tokens tokens;
    private final Words words;
    private final OptionBuilder options;
    private final QueryBuilder queries;
    private final ExpressionBuilder expressions;
    private final DefinitionBuilder definitions;

    StatementBuilder(Tokens tokens) {
        this.tokens = tokens;
        words = new Words(tokens);
        options = new OptionBuilder(tokens);
        queries = new QueryBuilder(tokens);
        expressions = queries.expressions();
        definitions = new DefinitionBuilder(tokens, queries);
    }

    @Override
    public Statement visitQueryStatement(QueryStatementContext c) {
        Statement select = new Statement.Select(queries.query(c.query()));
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
        return into(new Procedural.Call(new CallBuilder(tokens, queries).call(c.call())), c.into());
    }

    @Override
    public Statement visitExecuteImmediate(ExecuteImmediateContext c) {
        return new Procedural.ExecuteImmediate(expressions.visit(c.expression()), expressions.list(c.expressions()));
    }

    @Override
    public Statement visitCreateProcedure(CreateProcedureContext c) {
        return definitions.procedure(c);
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
        throw tokens.unsupported(c.statement(), "EXPLAIN takes a query, DML, a dynamic table or the CREATE of one.");
    }

    @Override
    public Statement visitCreate(CreateContext c) {
        return definitions.create(c);
    }

    @Override
    public Statement visitCreateSequence(CreateSequenceContext c) {
        return definitions.sequence(c);
    }

    @Override
    public Statement visitCreateStream(CreateStreamContext c) {
        return definitions.stream(c);
    }

    @Override
    public Statement visitCreateTask(CreateTaskContext c) {
        List<OptionContext> given = c.taskClause().stream()
                .map(TaskClauseContext::option)
                .filter(Objects::nonNull)
                .toList();
        return definitions.create(
                c, c.creation(), c.ifNotExists(), words.name(c.name()), new TaskBuilder(tokens).task(c), given);
    }

    @Override
    public Statement visitCreateAlert(CreateAlertContext c) {
        return definitions.create(
                c, c.creation(), c.ifNotExists(), words.name(c.name()), new TaskBuilder(tokens).alert(c), c.option());
    }

    @Override
    public Statement visitAlterTask(AlterTaskContext c) {
        return new Alter(
                ObjectKind.TASK,
                c.ifExists() != null,
                words.name(c.name()),
                null,
                new TaskBuilder(tokens).change(c.taskChange()),
                tokens.position(c.taskChange()));
    }

    @Override
    public Statement visitAlterAlert(AlterAlertContext c) {
        return new Alter(
                ObjectKind.ALERT,
                c.ifExists() != null,
                words.name(c.name()),
                null,
                new TaskBuilder(tokens).change(c.alertChange()),
                tokens.position(c.alertChange()));
    }

    @Override
    public Statement visitExecuteTask(ExecuteTaskContext c) {
        Option config =
                c.option() == null ? null : options.options(List.of(c.option())).get(0);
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
    public Statement visitCreateFunction(CreateFunctionContext c) {
        return definitions.function(c);
    }

    @Override
    public Statement visitAlter(AlterContext c) {
        ObjectKind kind = words.kind(c.anyKind());
        if (c.name() == null && kind == ObjectKind.ACCOUNT) {
            throw tokens.unsupported(c.action(), "Account parameters are not supported by Firn. Use ALTER SESSION.");
        }
        if (c.name() == null && kind != ObjectKind.WAREHOUSE && kind != ObjectKind.USER) {
            throw tokens.invalid(c.action(), "ALTER " + kind.keyword() + " needs a name before this.");
        }
        return new Alter(
                kind,
                c.ifExists() != null,
                c.name() == null ? null : words.name(c.name()),
                words.signature(c.signature()),
                new ActionBuilder(tokens, definitions).visit(c.action()),
                tokens.position(c.action()));
    }

    @Override
    public Statement visitComment(CommentContext c) {
        Name name = words.name(c.name());
        String comment = words.string(c.string());
        Position position = tokens.position(c);
        boolean ifExists = c.ifExists() != null;
        if (c.anyKind() != null) {
            Alter.Action set = new Alter.SetOptions(List.of(new Option("COMMENT", new Option.Text(comment), position)));
            return new Alter(words.kind(c.anyKind()), ifExists, name, words.signature(c.signature()), set, position);
        }
        if (name.qualifier().isEmpty()) {
            throw tokens.invalid(c.name(), "Name the column with its table, as in ORDERS." + name + ".");
        }
        Alter.Action set =
                new Alter.AlterColumns(List.of(new Alter.SetComment(Name.of(name.last(), name.position()), comment)));
        return new Alter(ObjectKind.TABLE, ifExists, new Name(name.qualifier(), name.position()), null, set, position);
    }

    @Override
    public Statement visitRefresh(RefreshContext c) {
        ObjectKind kind = words.kind(c.anyKind());
        if (kind != ObjectKind.DYNAMIC_TABLE) {
            throw tokens.unsupported(
                    c,
                    "ALTER " + kind.keyword() + " ... REFRESH is not supported. "
                            + (kind == ObjectKind.MATERIALIZED_VIEW
                                    ? "It is always current when read."
                                    : "Use ALTER DYNAMIC TABLE."));
        }
        return new Statement.Refresh(c.ifExists() != null, Lists.map(c.name(), words::name));
    }

    @Override
    public Statement visitAlterSession(AlterSessionContext c) {
        return new Statement.AlterSession(
                options.options(c.optionList()),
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
                String.join(" ", Lists.map(c.plainWord(), tokens::keywords))
                        .replace("NOTIFICATION INTEGRATIONS", "INTEGRATIONS"),
                c.terse != null,
                c.history != null,
                words.optionalString(c.like),
                scope,
                words.optionalString(c.prefix),
                c.NUMBER() == null ? null : words.whole(c.NUMBER().getSymbol()),
                words.optionalString(c.from),
                tokens.position(c.plainWord(0)));
    }

    @Override
    public Statement visitDescribe(DescribeContext c) {
        return new Statement.Describe(
                c.anyKind() == null ? ObjectKind.TABLE : words.kind(c.anyKind()),
                words.name(c.name()),
                words.signature(c.signature()));
    }

    @Override
    public Statement visitInsert(InsertContext c) {
        return new Dml.Insert(
                words.name(c.name()), c.overwrite != null, words.columns(c.columnList()), queries.query(c.query()));
    }

    @Override
    public Statement visitUpdate(UpdateContext c) {
        return new Dml.Update(
                words.name(c.name()),
                words.optional(c.alias()),
                setClauses(c.setClauses()),
                queries.from(c.relations()),
                expressions.optional(c.expression()));
    }

    @Override
    public Statement visitDelete(DeleteContext c) {
        return new Dml.Delete(
                words.name(c.name()),
                words.optional(c.alias()),
                queries.from(c.relations()),
                expressions.optional(c.expression()));
    }

    @Override
    public Statement visitMerge(MergeContext c) {
        return new Dml.Merge(
                words.name(c.name()),
                words.optional(c.alias()),
                new RelationBuilder(tokens, queries).source(c.source()),
                expressions.visit(c.expression()),
                Lists.map(c.mergeClause(), this::when));
    }

    private Dml.When when(MergeClauseContext clause) {
        if (clause instanceof WhenUpdateContext c) {
            return new Dml.WhenUpdate(
                    expressions.optional(c.condition), c.setClauses() == null ? List.of() : setClauses(c.setClauses()));
        }
        if (clause instanceof WhenInsertContext c) {
            return new Dml.WhenInsert(
                    expressions.optional(c.condition),
                    Lists.map(c.name(), words::name),
                    expressions.list(c.expressions()));
        }
        return new Dml.WhenDelete(expressions.optional(((WhenDeleteContext) clause).condition));
    }

    private List<Dml.SetClause> setClauses(SetClausesContext clauses) {
        return Lists.map(
                clauses.setClause(), c -> new Dml.SetClause(words.name(c.name()), expressions.visit(c.expression())));
    }

    @Override
    public Statement visitTruncate(TruncateContext c) {
        return new Dml.Truncate(words.name(c.name()), c.ifExists() != null);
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
            return new Statement.SetVariables(names, queries.query(c.query()));
        }
        List<Expression> values =
                c.expression() != null ? List.of(expressions.visit(c.expression())) : expressions.list(c.expressions());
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

    @Override
    public Statement visitCopyIntoTable(CopyIntoTableContext c) {
        Name table = words.name(c.name());
        Query transform = c.query() == null ? null : queries.query(c.query());
        Location from = c.location() == null
                ? new Location(Location.Kind.TABLE, table, "", table.position())
                : words.location(c.location());
        List<Option> given = options.options(c.optionList());
        if (transform != null) {
            Relation.Staged files = stagedIn(transform);
            from = files.location();
            given = Lists.concat(given, files.options());
        }
        return new Transfer.CopyIntoTable(
                table, words.columns(c.columnList()), from, transform, tokens.highestPositional(), given);
    }

    private static Relation.Staged stagedIn(Query transform) {
        Relation from = transform instanceof Query.Select select ? select.from() : null;
        if ((from instanceof Relation.Aliased aliased ? aliased.input() : from) instanceof Relation.Staged staged) {
            return staged;
        }
        throw new SqlException(
                ErrorCode.UNSUPPORTED,
                "The query of COPY INTO must be one SELECT from one stage, without joins, ORDER BY or LIMIT."
                        + " To copy between tables, use INSERT ... SELECT.",
                transform.position());
    }

    @Override
    public Statement visitCopyIntoLocation(CopyIntoLocationContext c) {
        Query query = c.query() != null
                ? queries.query(c.query())
                : Query.Select.of(
                        List.of(Query.Item.star(tokens.position(c))),
                        new Relation.Table(words.name(c.name()), null),
                        tokens.position(c));
        return new Transfer.CopyIntoLocation(words.location(c.location()), query, options.options(c.optionList()));
    }

    @Override
    public Statement visitListFiles(ListFilesContext c) {
        return new Transfer.ListFiles(words.location(c.location()), options.options(c.optionList()));
    }

    @Override
    public Statement visitRemove(RemoveContext c) {
        return new Transfer.Remove(words.location(c.location()), options.options(c.optionList()));
    }

    @Override
    public Statement visitPut(PutContext c) {
        return new Transfer.Put(
                c.STRING() == null ? c.file.getText() : tokens.string(c.file),
                words.location(c.location()),
                options.options(c.optionList()));
    }
}
