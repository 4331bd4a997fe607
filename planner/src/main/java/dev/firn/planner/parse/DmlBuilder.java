package dev.firn.planner.parse;

import dev.firn.planner.grammar.SnowflakeParser.DeleteContext;
import dev.firn.planner.grammar.SnowflakeParser.InsertContext;
import dev.firn.planner.grammar.SnowflakeParser.InsertTargetContext;
import dev.firn.planner.grammar.SnowflakeParser.MergeClauseContext;
import dev.firn.planner.grammar.SnowflakeParser.MergeContext;
import dev.firn.planner.grammar.SnowflakeParser.MultiTableInsertContext;
import dev.firn.planner.grammar.SnowflakeParser.SetClausesContext;
import dev.firn.planner.grammar.SnowflakeParser.TruncateContext;
import dev.firn.planner.grammar.SnowflakeParser.UpdateContext;
import dev.firn.planner.grammar.SnowflakeParser.WhenDeleteContext;
import dev.firn.planner.grammar.SnowflakeParser.WhenInsertContext;
import dev.firn.planner.grammar.SnowflakeParser.WhenUpdateContext;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.MultiTableInsert;
import dev.firn.planner.syntax.Statement;
import java.util.List;

/** Builds the statements that change rows. */
final class DmlBuilder extends TreeBuilder<Statement> {

    DmlBuilder(Tokens tokens) {
        super(tokens);
    }

    @Override
    public Statement visitInsert(InsertContext c) {
        return new Dml.Insert(
                words.name(c.name()),
                c.overwrite != null,
                words.columns(c.columnList()),
                queries().query(c.query()));
    }

    @Override
    public Statement visitMultiTableInsert(MultiTableInsertContext c) {
        List<MultiTableInsert.Branch> branches = Lists.map(
                c.insertWhen(),
                when -> new MultiTableInsert.Branch(
                        expressions().visit(when.expression()), Lists.map(when.insertTarget(), this::into)));
        return new MultiTableInsert(
                c.overwrite != null,
                c.how != null && Tokens.keyword(c.how).equals("FIRST"),
                branches,
                Lists.map(c.insertTarget(), this::into),
                queries().query(c.query()));
    }

    private MultiTableInsert.Into into(InsertTargetContext c) {
        return new MultiTableInsert.Into(
                words.name(c.name()),
                words.columns(c.columnList()),
                expressions().list(c.expressions()));
    }

    @Override
    public Statement visitUpdate(UpdateContext c) {
        return new Dml.Update(
                words.name(c.name()),
                words.optional(c.alias()),
                setClauses(c.setClauses()),
                queries().from(c.relations()),
                expressions().optional(c.expression()));
    }

    @Override
    public Statement visitDelete(DeleteContext c) {
        return new Dml.Delete(
                words.name(c.name()),
                words.optional(c.alias()),
                queries().from(c.relations()),
                expressions().optional(c.expression()));
    }

    @Override
    public Statement visitMerge(MergeContext c) {
        return new Dml.Merge(
                words.name(c.name()),
                words.optional(c.alias()),
                new RelationBuilder(tokens).source(c.source()),
                expressions().visit(c.expression()),
                Lists.map(c.mergeClause(), this::when));
    }

    private Dml.When when(MergeClauseContext clause) {
        if (clause instanceof WhenUpdateContext c) {
            return new Dml.WhenUpdate(
                    expressions().optional(c.condition),
                    c.setClauses() == null ? List.of() : setClauses(c.setClauses()));
        }
        if (clause instanceof WhenInsertContext c) {
            return new Dml.WhenInsert(
                    expressions().optional(c.condition),
                    Lists.map(c.name(), words::name),
                    expressions().list(c.expressions()));
        }
        return new Dml.WhenDelete(expressions().optional(((WhenDeleteContext) clause).condition));
    }

    private List<Dml.SetClause> setClauses(SetClausesContext clauses) {
        return Lists.map(
                clauses.setClause(),
                c -> new Dml.SetClause(words.name(c.name()), expressions().visit(c.expression())));
    }

    @Override
    public Statement visitTruncate(TruncateContext c) {
        return new Dml.Truncate(words.name(c.name()), c.ifExists() != null);
    }
}
