package dev.firn.planner.parse;

import dev.firn.planner.grammar.SnowflakeParser.ClusterByContext;
import dev.firn.planner.grammar.SnowflakeParser.ColumnDefinitionContext;
import dev.firn.planner.grammar.SnowflakeParser.ColumnTraitContext;
import dev.firn.planner.grammar.SnowflakeParser.CommentTraitContext;
import dev.firn.planner.grammar.SnowflakeParser.DefaultTraitContext;
import dev.firn.planner.grammar.SnowflakeParser.ElementContext;
import dev.firn.planner.grammar.SnowflakeParser.IdentityTraitContext;
import dev.firn.planner.grammar.SnowflakeParser.KeyColumnTraitContext;
import dev.firn.planner.grammar.SnowflakeParser.KeyKindContext;
import dev.firn.planner.grammar.SnowflakeParser.NullTraitContext;
import dev.firn.planner.grammar.SnowflakeParser.NumberingContext;
import dev.firn.planner.grammar.SnowflakeParser.TableKeyContext;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.ColumnDefinition;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Excerpt;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Key;
import dev.firn.planner.syntax.Name;
import java.util.List;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Builds a table's columns and keys, for CREATE and ALTER alike. */
final class ColumnBuilder extends TreeBuilder<Void> {

    ColumnBuilder(Tokens tokens) {
        super(tokens);
    }

    ColumnDefinition column(ColumnDefinitionContext c, List<Key> keys, boolean needsType) {
        Name name = words.word(c.identifier());
        if (needsType && c.type() == null) {
            throw tokens.invalid(c, "Column " + name + " needs a type.");
        }
        boolean nullable = keys.stream()
                .filter(key -> key.kind() == Key.Kind.PRIMARY)
                .flatMap(key -> key.columns().stream())
                .noneMatch(column -> column.parts().equals(name.parts()));
        Excerpt<Expression> fallback = null;
        Create.Sequence identity = null;
        String comment = null;
        for (ColumnTraitContext trait : c.columnTrait()) {
            if (trait instanceof NullTraitContext nulls) {
                nullable &= nulls.not == null;
            } else if (trait instanceof DefaultTraitContext given) {
                fallback = queries().excerpt(given.value());
            } else if (trait instanceof IdentityTraitContext given) {
                Create.Sequence base = given.first == null
                        ? new Create.Sequence(1, 1)
                        : new Create.Sequence(words.integer(given.first), words.integer(given.stride));
                identity = numbering(base, given.numbering(), given);
            } else if (trait instanceof CommentTraitContext given) {
                comment = given.string() != null
                        ? words.string(given.string())
                        : LeafBuilder.unquote(trait.stop.getText());
            }
        }
        if (fallback != null && identity != null) {
            throw tokens.invalid(c, "Column " + name + " cannot have both DEFAULT and AUTOINCREMENT.");
        }
        return new ColumnDefinition(
                name, c.type() == null ? null : words.type(c.type()), nullable, fallback, identity, comment);
    }

    Create.Sequence numbering(Create.Sequence base, List<NumberingContext> clauses, ParserRuleContext place) {
        long start = base.start();
        long increment = base.increment();
        for (NumberingContext clause : clauses) {
            start = clause.first == null ? start : words.integer(clause.first);
            increment = clause.stride == null ? increment : words.integer(clause.stride);
        }
        if (increment == 0) {
            throw tokens.invalid(place, "A sequence's INCREMENT cannot be 0.");
        }
        return new Create.Sequence(start, increment);
    }

    Stream<Key> keys(ElementContext element) {
        if (element.tableKey() != null) {
            TableKeyContext key = element.tableKey();
            return Stream.of(new Key(keyKind(key.keyKind()), words.columns(key.columnList())));
        }
        ColumnDefinitionContext column = element.columnDefinition();
        return column.getRuleContexts(KeyColumnTraitContext.class).stream()
                .map(trait -> new Key(keyKind(trait.keyKind()), List.of(words.word(column.identifier()))));
    }

    private static Key.Kind keyKind(@Nullable KeyKindContext kind) {
        return kind == null ? Key.Kind.FOREIGN : Key.Kind.valueOf(Tokens.keyword(kind.start));
    }

    List<Excerpt<Expression>> clusterBy(ClusterByContext c) {
        return Lists.map(c.expressions().expression(), queries()::excerpt);
    }
}
