package dev.firn.planner.parse;

import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.Position;
import dev.firn.planner.grammar.SnowflakeParser.AlterAlertContext;
import dev.firn.planner.grammar.SnowflakeParser.AlterContext;
import dev.firn.planner.grammar.SnowflakeParser.AlterTaskContext;
import dev.firn.planner.grammar.SnowflakeParser.CommentContext;
import dev.firn.planner.grammar.SnowflakeParser.RefreshContext;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.syntax.Statement;
import java.util.List;

/** Builds ALTER and COMMENT statements. {@link ActionBuilder} builds what an ALTER does. */
final class AlterBuilder extends TreeBuilder<Statement> {

    AlterBuilder(Tokens tokens) {
        super(tokens);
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
                new ActionBuilder(tokens).visit(c.action()),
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
                            + (kind == ObjectKind.MATERIALIZED_VIEW || kind == ObjectKind.STAGE
                                    ? "It is always current when read."
                                    : "Use ALTER DYNAMIC TABLE."));
        }
        return new Statement.Refresh(c.ifExists() != null, Lists.map(c.name(), words::name));
    }
}
