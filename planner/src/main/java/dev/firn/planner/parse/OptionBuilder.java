package dev.firn.planner.parse;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.grammar.SnowflakeLexer;
import dev.firn.planner.grammar.SnowflakeParser.BackfillOptionContext;
import dev.firn.planner.grammar.SnowflakeParser.FrozenOptionContext;
import dev.firn.planner.grammar.SnowflakeParser.OptionContext;
import dev.firn.planner.grammar.SnowflakeParser.OptionListContext;
import dev.firn.planner.grammar.SnowflakeParser.OptionValueContext;
import dev.firn.planner.grammar.SnowflakeParser.ShareOptionContext;
import dev.firn.planner.grammar.SnowflakeParser.TagOptionContext;
import dev.firn.planner.grammar.SnowflakeParser.ValueOptionContext;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds lists of options. */
final class OptionBuilder extends TreeBuilder<Void> {

    OptionBuilder(Tokens tokens) {
        super(tokens);
    }

    List<Option> options(@Nullable OptionListContext list) {
        return list == null ? List.of() : options(list.option());
    }

    List<Option> options(List<OptionContext> contexts) {
        List<Option> options = Lists.map(contexts, this::option);
        Set<String> seen = new HashSet<>();
        for (Option option : options) {
            if (!seen.add(option.name())) {
                throw new SqlException(
                        ErrorCode.INVALID_OPTION, option.name() + " is given twice. Keep one.", option.position());
            }
        }
        return options;
    }

    static Option flag(String name, Position position) {
        return new Option(name, new Option.Word(Name.of("TRUE", position)), position);
    }

    private Option option(OptionContext option) {
        Position position = tokens.position(option);
        if (option instanceof ValueOptionContext pair) {
            String name =
                    Lists.join(".", pair.anyWord(), word -> words.word(word).last());
            return new Option(name.toUpperCase(Locale.ROOT), value(pair.optionValue()), position);
        }
        if (option instanceof TagOptionContext tag) {
            List<Option> tags = tag.name() == null
                    ? options(tag.optionList())
                    : List.of(new Option(
                            words.name(tag.name()).toString(), new Option.Text(words.string(tag.string())), position));
            return new Option("TAG", new Option.Nested(tags), position);
        }
        if (option instanceof FrozenOptionContext frozen) {
            return new Option("FROZEN WHERE", new Option.Text(tokens.text(frozen.expression())), position);
        }
        if (option instanceof ShareOptionContext share) {
            return new Option("FROM SHARE", new Option.Word(words.name(share.name())), position);
        }
        if (option instanceof BackfillOptionContext backfill) {
            return new Option("BACKFILL FROM", new Option.Word(words.name(backfill.name())), position);
        }
        return flag(tokens.keywords(option), position);
    }

    private Option.Value value(OptionValueContext value) {
        if (value.string() != null || value.VARIABLE() != null) {
            return new Option.Text(tokens.string(value.start));
        }
        if (value.NUMBER() != null) {
            BigDecimal number = words.number(value.stop);
            return new Option.Numeral(value.minus == null ? number : number.negate());
        }
        if (value.start == value.stop && value.start.getType() == SnowflakeLexer.QUOTED) {
            // Comments come in double quotes too, and are not bound by the length of a name.
            return new Option.Word(Name.of(LeafBuilder.unquote(value.start.getText()), tokens.position(value)));
        }
        if (value.word != null || value.name() != null) {
            return new Option.Word(value.word != null ? words.word(value) : words.name(value.name()));
        }
        if (!value.namedText().isEmpty()) {
            return new Option.Nested(Lists.map(
                    value.namedText(),
                    pair -> new Option(
                            words.string(pair.string(0)),
                            new Option.Text(words.string(pair.string(1))),
                            tokens.position(pair))));
        }
        return value.optionList() != null
                ? new Option.Nested(options(value.optionList()))
                : new Option.Items(Lists.map(value.optionValue(), this::value));
    }
}
