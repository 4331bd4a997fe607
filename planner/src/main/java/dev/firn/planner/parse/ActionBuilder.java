package dev.firn.planner.parse;

import dev.firn.planner.error.Position;
import dev.firn.planner.grammar.SnowflakeParser.AddColumnsContext;
import dev.firn.planner.grammar.SnowflakeParser.AdvisoryContext;
import dev.firn.planner.grammar.SnowflakeParser.AlterColumnsContext;
import dev.firn.planner.grammar.SnowflakeParser.ColumnChangeContext;
import dev.firn.planner.grammar.SnowflakeParser.CommandContext;
import dev.firn.planner.grammar.SnowflakeParser.DropColumnsContext;
import dev.firn.planner.grammar.SnowflakeParser.ManagedContext;
import dev.firn.planner.grammar.SnowflakeParser.ReclusterContext;
import dev.firn.planner.grammar.SnowflakeParser.RenameColumnContext;
import dev.firn.planner.grammar.SnowflakeParser.RenameContext;
import dev.firn.planner.grammar.SnowflakeParser.SearchContext;
import dev.firn.planner.grammar.SnowflakeParser.SecureContext;
import dev.firn.planner.grammar.SnowflakeParser.SetOptionsContext;
import dev.firn.planner.grammar.SnowflakeParser.ShareWithContext;
import dev.firn.planner.grammar.SnowflakeParser.SortContext;
import dev.firn.planner.grammar.SnowflakeParser.SwapContext;
import dev.firn.planner.grammar.SnowflakeParser.TagContext;
import dev.firn.planner.grammar.SnowflakeParser.UnsetOptionsContext;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.Name;
import java.util.List;

/** Builds what an ALTER does. */
final class ActionBuilder extends TreeBuilder<Alter.Action> {
    private final ColumnBuilder columns;

    ActionBuilder(Tokens tokens) {
        super(tokens);
        columns = new ColumnBuilder(tokens);
    }

    @Override
    public Alter.Action visitSetOptions(SetOptionsContext c) {
        return new Alter.SetOptions(options().options(c.optionList()));
    }

    @Override
    public Alter.Action visitUnsetOptions(UnsetOptionsContext c) {

        return new Alter.UnsetOptions(Lists.map(
                c.optionName(),
                name -> name.frozen == null ? words.word(name) : Name.of("FROZEN WHERE", tokens.position(name))));
    }

    @Override
    public Alter.Action visitTag(TagContext c) {
        return new Alter.Advisory(c.string().isEmpty() ? "UNSET TAG" : "SET TAG");
    }

    @Override
    public Alter.Action visitShareWith(ShareWithContext c) {
        return new Alter.ShareWith(
                Alter.ShareWith.Verb.valueOf(Tokens.keyword(c.verb)), Lists.map(c.name(), words::name));
    }

    @Override
    public Alter.Action visitSecure(SecureContext c) {
        return flag("SECURE", Tokens.keyword(c.verb).equals("SET"), tokens.position(c));
    }

    @Override
    public Alter.Action visitManaged(ManagedContext c) {
        return flag("MANAGED ACCESS", Tokens.keyword(c.verb).equals("ENABLE"), tokens.position(c));
    }

    private static Alter.Action flag(String name, boolean set, Position position) {
        return set
                ? new Alter.SetOptions(List.of(OptionBuilder.flag(name, position)))
                : new Alter.UnsetOptions(List.of(Name.of(name, position)));
    }

    @Override
    public Alter.Action visitRename(RenameContext c) {
        return new Alter.Rename(words.name(c.name()));
    }

    @Override
    public Alter.Action visitSwap(SwapContext c) {
        return new Alter.Swap(words.name(c.name()));
    }

    @Override
    public Alter.Action visitRenameColumn(RenameColumnContext c) {
        return new Alter.RenameColumn(words.word(c.identifier(0)), words.word(c.identifier(1)));
    }

    @Override
    public Alter.Action visitAdvisory(AdvisoryContext c) {
        String verb = Tokens.keyword(c.start);
        String object = tokens.keyword(c.start.getTokenIndex() + 1);
        return new Alter.Advisory(verb + " "
                + switch (object) {
                    case "PRIMARY", "FOREIGN" -> object + " KEY";
                    default -> object;
                });
    }

    @Override
    public Alter.Action visitSearch(SearchContext c) {
        return new Alter.Search(
                Tokens.keyword(c.verb).equals("ADD"),
                c.expressions() == null
                        ? List.of()
                        : Lists.map(
                                c.expressions().expression(),
                                target -> queries().excerpt(target).tree()));
    }

    @Override
    public Alter.Action visitSort(SortContext c) {
        return new Alter.Recluster();
    }

    @Override
    public Alter.Action visitRecluster(ReclusterContext c) {
        return new Alter.ClusterBy(c.clusterBy() == null ? List.of() : columns.clusterBy(c.clusterBy()));
    }

    @Override
    public Alter.Action visitAddColumns(AddColumnsContext c) {
        if (c.first == null && !c.again.isEmpty()) {
            throw tokens.invalid(c.again.get(0), "IF NOT EXISTS holds for all the columns. Write it before the first.");
        }
        return new Alter.AddColumns(
                Lists.map(c.columnDefinition(), column -> columns.column(column, List.of(), true)), c.first != null);
    }

    @Override
    public Alter.Action visitDropColumns(DropColumnsContext c) {
        return new Alter.DropColumns(
                Lists.concat(Lists.map(c.identifier(), words::word), words.columns(c.columnList())),
                c.ifExists() != null);
    }

    @Override
    public Alter.Action visitAlterColumns(AlterColumnsContext c) {
        return new Alter.AlterColumns(Lists.map(c.columnChange(), this::change));
    }

    private Alter.ColumnChange change(ColumnChangeContext c) {
        Name column = words.word(c.identifier());
        if (c.nullability != null) {
            return new Alter.SetNullable(column, c.removal != null);
        }
        if (c.fallback != null) {
            return new Alter.SetDefault(
                    column, c.value() == null ? null : queries().excerpt(c.value()));
        }
        return c.remark != null
                ? new Alter.SetComment(column, words.optionalString(c.string()))
                : new Alter.SetType(column, words.type(c.type()));
    }

    @Override
    public Alter.Action visitCommand(CommandContext c) {
        Alter.Command command = Alter.Command.valueOf(Tokens.keyword(c.verb));
        if (c.suspended != null && command != Alter.Command.RESUME) {
            throw tokens.invalid(c, "IF SUSPENDED goes with RESUME only.");
        }
        return c.suspended != null ? Alter.Command.RESUME_IF_SUSPENDED : command;
    }
}
