package dev.firn.planner.parse;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.grammar.SnowflakeParser.CopyIntoLocationContext;
import dev.firn.planner.grammar.SnowflakeParser.CopyIntoTableContext;
import dev.firn.planner.grammar.SnowflakeParser.ListFilesContext;
import dev.firn.planner.grammar.SnowflakeParser.PutContext;
import dev.firn.planner.grammar.SnowflakeParser.RemoveContext;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Location;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.syntax.Relation;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.syntax.Transfer;
import java.util.List;

/** Builds the statements that move or list files. */
final class TransferBuilder extends TreeBuilder<Statement> {

    TransferBuilder(Tokens tokens) {
        super(tokens);
    }

    @Override
    public Statement visitCopyIntoTable(CopyIntoTableContext c) {
        Name table = words.name(c.name());
        Query transform = c.query() == null ? null : queries().query(c.query());
        Location from = c.location() == null
                ? new Location(Location.Kind.TABLE, table, "", table.position())
                : words.location(c.location());
        List<Option> given = options().options(c.optionList());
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
                ? queries().query(c.query())
                : Query.Select.of(
                        List.of(Query.Item.star(tokens.position(c))),
                        new Relation.Table(words.name(c.name()), null),
                        tokens.position(c));
        return new Transfer.CopyIntoLocation(
                words.location(c.location()), query, options().options(c.optionList()));
    }

    @Override
    public Statement visitListFiles(ListFilesContext c) {
        return new Transfer.ListFiles(words.location(c.location()), options().options(c.optionList()));
    }

    @Override
    public Statement visitRemove(RemoveContext c) {
        return new Transfer.Remove(words.location(c.location()), options().options(c.optionList()));
    }

    @Override
    public Statement visitPut(PutContext c) {
        return new Transfer.Put(
                c.STRING() == null ? c.file.getText() : tokens.string(c.file),
                words.location(c.location()),
                options().options(c.optionList()));
    }
}
