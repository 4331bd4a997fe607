package dev.firn.planner.parse;

import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.grammar.SnowflakeParser.BackfillOptionContext;
import dev.firn.planner.grammar.SnowflakeParser.ClusterByContext;
import dev.firn.planner.grammar.SnowflakeParser.ColumnDefinitionContext;
import dev.firn.planner.grammar.SnowflakeParser.ColumnTraitContext;
import dev.firn.planner.grammar.SnowflakeParser.CommentTraitContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateFunctionContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateProcedureContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateSequenceContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateStreamContext;
import dev.firn.planner.grammar.SnowflakeParser.CreationContext;
import dev.firn.planner.grammar.SnowflakeParser.DefaultTraitContext;
import dev.firn.planner.grammar.SnowflakeParser.ElementContext;
import dev.firn.planner.grammar.SnowflakeParser.FieldContext;
import dev.firn.planner.grammar.SnowflakeParser.FunctionTraitContext;
import dev.firn.planner.grammar.SnowflakeParser.IdentityTraitContext;
import dev.firn.planner.grammar.SnowflakeParser.IfNotExistsContext;
import dev.firn.planner.grammar.SnowflakeParser.KeyColumnTraitContext;
import dev.firn.planner.grammar.SnowflakeParser.KeyKindContext;
import dev.firn.planner.grammar.SnowflakeParser.NullTraitContext;
import dev.firn.planner.grammar.SnowflakeParser.NumberingContext;
import dev.firn.planner.grammar.SnowflakeParser.OptionContext;
import dev.firn.planner.grammar.SnowflakeParser.ProcedureTraitContext;
import dev.firn.planner.grammar.SnowflakeParser.PropertyContext;
import dev.firn.planner.grammar.SnowflakeParser.StatementContext;
import dev.firn.planner.grammar.SnowflakeParser.TableKeyContext;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.ColumnDefinition;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Excerpt;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Key;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.syntax.Relation;
import dev.firn.planner.type.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Builds CREATE statements and their columns. */
final class DefinitionBuilder {
    private final Tokens tokens;
    private final Words words;
    private final OptionBuilder options;
    private final QueryBuilder queries;

    DefinitionBuilder(Tokens tokens, QueryBuilder queries) {
        this.tokens = tokens;
        this.queries = queries;
        words = new Words(tokens);
        options = new OptionBuilder(tokens);
    }

    Create create(CreateContext c) {
        List<OptionContext> given = c.property().stream()
                .map(PropertyContext::option)
                .filter(Objects::nonNull)
                .toList();
        return create(c, c.creation(), c.ifNotExists(), words.name(c.name(0)), body(c), given);
    }

    private Create.Body body(CreateContext c) {
        ObjectKind kind = words.kind(c.kind());
        if (c.original != null) {
            allow(c.elements(), 0, kind, "column list with CLONE");
            allow(Stream.ofNullable(c.query()).toList(), 0, kind, "query with CLONE");
            allow(
                    Lists.filter(c.property(), property -> property.clusterBy() != null),
                    0,
                    kind,
                    "CLUSTER BY with CLONE");
            return new Create.Clone(kind, new RelationBuilder(tokens, queries).table(c.original, c.travel()));
        }
        List<ClusterByContext> clustering = c.property().stream()
                .map(PropertyContext::clusterBy)
                .filter(Objects::nonNull)
                .toList();
        boolean stored =
                kind == ObjectKind.TABLE || kind == ObjectKind.DYNAMIC_TABLE || kind == ObjectKind.MATERIALIZED_VIEW;
        boolean relation = kind.namespace() == ObjectKind.TABLE;
        allow(clustering, stored ? 1 : 0, kind, "CLUSTER BY");
        allow(c.elements(), relation && c.like == null ? 1 : 0, kind, "column list");
        allow(Stream.ofNullable(c.like).toList(), kind == ObjectKind.TABLE ? 1 : 0, kind, "LIKE");
        allow(Stream.ofNullable(c.query()).toList(), relation && c.like == null ? 1 : 0, kind, "query");
        if (!relation) {
            return new Create.Plain(kind);
        }
        List<Excerpt<Expression>> clusterBy = clustering.isEmpty() ? List.of() : clusterBy(clustering.get(0));
        if (c.like != null) {
            return new Create.TableLike(words.name(c.like), clusterBy);
        }
        List<ElementContext> elements =
                c.elements().isEmpty() ? List.of() : c.elements(0).element();
        List<Key> keys = elements.stream().flatMap(this::keys).toList();
        List<ColumnDefinition> columns = elements.stream()
                .map(ElementContext::columnDefinition)
                .filter(Objects::nonNull)
                .map(column -> column(column, keys, c.query() == null))
                .toList();
        if (c.query() == null) {
            if (kind != ObjectKind.TABLE || columns.isEmpty()) {
                String needed = kind == ObjectKind.TABLE ? "a column list, or AS and a query" : "AS and a query";
                throw tokens.invalid(c, "CREATE " + kind.keyword() + " needs " + needed + ".");
            }
            return new Create.Table(columns, keys, clusterBy, null);
        }
        Excerpt<Query> query = new Excerpt<>(queries.query(c.query()), tokens.text(c.query()));
        return switch (kind) {
            case VIEW -> new Create.View(columns, query);
            case MATERIALIZED_VIEW -> new Create.MaterializedView(columns, clusterBy, query);
            case DYNAMIC_TABLE -> new Create.DynamicTable(columns, clusterBy, backfill(c), query);
            default -> new Create.Table(columns, keys, clusterBy, query);
        };
    }

    private Relation.@Nullable Table backfill(CreateContext c) {
        return c.property().stream()
                .flatMap(property -> property.getRuleContexts(BackfillOptionContext.class).stream())
                .map(clause -> new RelationBuilder(tokens, queries).table(clause.name(), clause.travel()))
                .findFirst()
                .orElse(null);
    }

    private void allow(List<? extends ParserRuleContext> clauses, int most, ObjectKind kind, String clause) {
        if (clauses.size() > most) {
            throw tokens.invalid(
                    clauses.get(most),
                    "This CREATE " + kind.keyword() + " takes " + (most == 0 ? "no " : "only one ") + clause + ".");
        }
    }

    Create sequence(CreateSequenceContext c) {
        Create.Sequence body = numbering(new Create.Sequence(1, 1), c.numbering(), c);
        return create(c, c.creation(), c.ifNotExists(), words.name(c.name()), body, c.option());
    }

    Create stream(CreateStreamContext c) {
        ObjectKind on = words.kind(c.anyKind());
        if (on != ObjectKind.TABLE && on != ObjectKind.VIEW && on != ObjectKind.DYNAMIC_TABLE) {
            throw tokens.unsupported(
                    c.anyKind(),
                    "A stream ON " + on.keyword() + " is not supported. It takes a TABLE, a VIEW or a DYNAMIC TABLE.");
        }
        Create.Body body = new Create.Stream(on, new RelationBuilder(tokens, queries).table(c.name(1), c.travel()));
        List<OptionContext> given = Lists.concat(
                c.option(), c.optionList() == null ? List.of() : c.optionList().option());
        return create(c, c.creation(), c.ifNotExists(), words.name(c.name(0)), body, given);
    }

    Create function(CreateFunctionContext c) {
        for (FunctionTraitContext trait : c.functionTrait()) {
            requireSql(trait, "function");
            if (trait.strict != null) {
                throw tokens.unsupported(
                        trait, tokens.keywords(trait) + " is not supported by Firn. Test for NULL in the body.");
            }
        }
        if (c.body == null) {
            throw tokens.invalid(c, "CREATE FUNCTION needs AS and a body in quotes.");
        }
        Create.Body body = new Create.SqlFunction(
                fields(c.parameters),
                c.type() == null ? null : words.type(c.type()),
                fields(c.columns),
                tokens.string(c.body));
        List<OptionContext> given = c.functionTrait().stream()
                .map(FunctionTraitContext::option)
                .filter(Objects::nonNull)
                .toList();
        return create(c, c.creation(), c.ifNotExists(), words.name(c.name()), body, given);
    }

    Create procedure(CreateProcedureContext c) {
        Set<Definition.Routine.Trait> traits = EnumSet.noneOf(Definition.Routine.Trait.class);
        List<OptionContext> given = new ArrayList<>();
        for (ProcedureTraitContext clause : c.procedureTrait()) {
            FunctionTraitContext trait = clause.functionTrait();
            String text = tokens.keywords(clause);
            if (text.equals("EXECUTE AS CALLER")) {
                traits.add(Definition.Routine.Trait.CALLERS_RIGHTS);
            } else if (text.equals("NOT NULL")) {
                traits.add(Definition.Routine.Trait.NOT_NULL);
            } else if (trait != null) {
                requireSql(trait, "procedure");
                Optional.ofNullable(trait.strict).ifPresent(word -> traits.add(Definition.Routine.Trait.STRICT));
                Optional.ofNullable(trait.option()).ifPresent(given::add);
            } else if (!text.equals("EXECUTE AS OWNER")) {
                throw tokens.invalid(clause, "A procedure runs with EXECUTE AS OWNER or EXECUTE AS CALLER.");
            }
        }
        Create.SqlFunction routine = new Create.SqlFunction(
                fields(c.parameters), c.table != null ? null : words.type(c.type()), fields(c.columns), checkedBody(c));
        return create(
                c,
                c.creation(),
                c.ifNotExists(),
                words.name(c.name()),
                new Create.Procedure(routine, List.copyOf(traits)),
                given);
    }

    private String checkedBody(CreateProcedureContext c) {
        if (c.block() != null) {
            new ScriptBuilder(tokens).block(c.block());
            return tokens.text(c.block());
        }
        if (c.string() == null) {
            throw tokens.invalid(c, "CREATE PROCEDURE needs AS and a block.");
        }
        SqlText body = tokens.quoted(c.string().start);
        SqlParser.block(body);
        return body.sql();
    }

    private void requireSql(FunctionTraitContext trait, String noun) {
        if (trait.language != null && !tokens.keywords(trait.language).equals("SQL")) {
            throw tokens.unsupported(
                    trait, tokens.keywords(trait) + " is not supported by Firn. Write the " + noun + " in SQL.");
        }
    }

    private List<Field> fields(List<FieldContext> contexts) {
        List<Field> fields = new ArrayList<>();
        for (FieldContext c : contexts) {
            String name = words.word(c.identifier()).last();
            if (fields.stream().anyMatch(field -> field.name().equals(name))) {
                throw tokens.invalid(c, Name.spell(name) + " is declared twice.");
            }
            String fallback =
                    c.expression() == null ? null : excerpt(c.expression()).sql();
            fields.add(new Field(fields.size() + 1, name, words.type(c.type()), true, fallback, null, null));
        }
        return List.copyOf(fields);
    }

    Create create(
            StatementContext statement,
            CreationContext creation,
            @Nullable IfNotExistsContext ifNotExists,
            Name name,
            Create.Body body,
            List<OptionContext> given) {
        Create.Mode mode = ifNotExists == null ? Create.Mode.NEW : Create.Mode.IF_NOT_EXISTS;
        if (creation.or != null) {
            if (ifNotExists != null) {
                throw tokens.invalid(
                        ifNotExists, "IF NOT EXISTS and OR " + Tokens.keyword(creation.or) + " exclude each other.");
            }
            mode = Create.Mode.valueOf("OR_" + Tokens.keyword(creation.or));
        }
        List<String> modifiers = Lists.map(creation.modifiers, Tokens::keyword);
        Create.Lifetime lifetime = Collections.disjoint(modifiers, List.of("TEMP", "TEMPORARY", "VOLATILE"))
                ? modifiers.contains("TRANSIENT") ? Create.Lifetime.TRANSIENT : Create.Lifetime.PERMANENT
                : Create.Lifetime.TEMPORARY;
        List<Option> all = options.options(given);
        if (modifiers.contains("SECURE")) {
            all = Lists.plus(all, OptionBuilder.flag("SECURE", tokens.position(creation)));
        }
        return new Create(mode, lifetime, name, body, all, tokens.text(statement));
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
                fallback = excerpt(given.value());
            } else if (trait instanceof IdentityTraitContext given) {
                Create.Sequence base = given.first == null
                        ? new Create.Sequence(1, 1)
                        : new Create.Sequence(words.integer(given.first), words.integer(given.stride));
                identity = numbering(base, given.numbering(), given);
            } else if (trait instanceof CommentTraitContext given) {
                comment = given.string() != null ? words.string(given.string()) : Words.unquote(trait.stop.getText());
            }
        }
        if (fallback != null && identity != null) {
            throw tokens.invalid(c, "Column " + name + " cannot have both DEFAULT and AUTOINCREMENT.");
        }
        return new ColumnDefinition(
                name, c.type() == null ? null : words.type(c.type()), nullable, fallback, identity, comment);
    }

    private Create.Sequence numbering(Create.Sequence base, List<NumberingContext> clauses, ParserRuleContext place) {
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

    private Stream<Key> keys(ElementContext element) {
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
        return Lists.map(c.expressions().expression(), this::excerpt);
    }

    Excerpt<Expression> excerpt(ParserRuleContext expression) {
        return new Excerpt<>(queries.expressions().visit(expression), tokens.storedText(expression));
    }
}
