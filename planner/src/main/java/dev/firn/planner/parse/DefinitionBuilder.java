package dev.firn.planner.parse;

import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.grammar.SnowflakeParser.BackfillOptionContext;
import dev.firn.planner.grammar.SnowflakeParser.ClusterByContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateAlertContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateFunctionContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateProcedureContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateSequenceContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateStreamContext;
import dev.firn.planner.grammar.SnowflakeParser.CreateTaskContext;
import dev.firn.planner.grammar.SnowflakeParser.CreationContext;
import dev.firn.planner.grammar.SnowflakeParser.DefinitionContext;
import dev.firn.planner.grammar.SnowflakeParser.ElementContext;
import dev.firn.planner.grammar.SnowflakeParser.FunctionTraitContext;
import dev.firn.planner.grammar.SnowflakeParser.IfNotExistsContext;
import dev.firn.planner.grammar.SnowflakeParser.OptionContext;
import dev.firn.planner.grammar.SnowflakeParser.ProcedureTraitContext;
import dev.firn.planner.grammar.SnowflakeParser.PropertyContext;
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
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Builds CREATE statements. */
final class DefinitionBuilder extends TreeBuilder<Create> {
    private final ColumnBuilder columnParts;

    DefinitionBuilder(Tokens tokens) {
        super(tokens);
        columnParts = new ColumnBuilder(tokens);
    }

    @Override
    public Create visitCreate(CreateContext c) {
        List<OptionContext> given = optionsIn(c.property());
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
            return new Create.Clone(kind, new RelationBuilder(tokens).table(c.original, c.travel()));
        }
        List<ClusterByContext> clustering = Lists.mapNonNull(c.property(), PropertyContext::clusterBy);
        boolean stored =
                kind == ObjectKind.TABLE || kind == ObjectKind.DYNAMIC_TABLE || kind == ObjectKind.MATERIALIZED_VIEW;
        boolean relation = kind.namespace() == ObjectKind.TABLE;
        allow(clustering, stored ? 1 : 0, kind, "CLUSTER BY");
        allow(c.elements(), relation && c.like == null ? 1 : 0, kind, "column list");
        allow(Stream.ofNullable(c.like).toList(), kind == ObjectKind.TABLE ? 1 : 0, kind, "LIKE");
        allow(Stream.ofNullable(c.query()).toList(), relation && c.like == null ? 1 : 0, kind, "query");
        allow(Stream.ofNullable(c.template()).toList(), kind == ObjectKind.TABLE ? 1 : 0, kind, "USING TEMPLATE");
        if (!relation) {
            return new Create.Plain(kind);
        }
        List<Excerpt<Expression>> clusterBy =
                clustering.isEmpty() ? List.of() : columnParts.clusterBy(clustering.get(0));
        if (c.template() != null) {
            allow(c.elements(), 0, kind, "column list with USING TEMPLATE");
            allow(Stream.ofNullable(c.query()).toList(), 0, kind, "query with USING TEMPLATE");
            return new Create.Template(queries().query(c.template().query()), clusterBy);
        }
        if (c.like != null) {
            return new Create.TableLike(words.name(c.like), clusterBy);
        }
        List<ElementContext> elements =
                c.elements().isEmpty() ? List.of() : c.elements(0).element();
        List<Key> keys = elements.stream().flatMap(columnParts::keys).toList();
        List<ColumnDefinition> columns = Lists.map(
                Lists.mapNonNull(elements, ElementContext::columnDefinition),
                column -> columnParts.column(column, keys, c.query() == null));
        if (c.query() == null) {
            if (kind != ObjectKind.TABLE || columns.isEmpty()) {
                String needed = kind == ObjectKind.TABLE ? "a column list, or AS and a query" : "AS and a query";
                throw tokens.invalid(c, "CREATE " + kind.keyword() + " needs " + needed + ".");
            }
            return new Create.Table(columns, keys, clusterBy, null);
        }
        Excerpt<Query> query = new Excerpt<>(queries().query(c.query()), tokens.text(c.query()));
        return switch (kind) {
            case VIEW ->
                new Create.View(columns, recursion(c.creation()).isPresent() ? recursive(c, columns, query) : query);
            case MATERIALIZED_VIEW -> new Create.MaterializedView(columns, clusterBy, query);
            case DYNAMIC_TABLE -> new Create.DynamicTable(columns, clusterBy, backfill(c), query, false);
            default -> new Create.Table(columns, keys, clusterBy, query);
        };
    }

    private static Optional<Token> recursion(CreationContext c) {
        return Lists.find(c.modifiers, word -> Tokens.keyword(word).equals("RECURSIVE"));
    }

    /** The query of a RECURSIVE VIEW, as a recursive CTE of the view's name. */
    private Excerpt<Query> recursive(CreateContext c, List<ColumnDefinition> columns, Excerpt<Query> query) {
        Name name = Name.of(words.name(c.name(0)).last(), tokens.position(c.name(0)));
        List<Name> names = Lists.map(columns, ColumnDefinition::name);
        Query all = Query.Select.of(
                List.of(Query.Item.star(name.position())), new Relation.Table(name, null), name.position());
        String list = names.isEmpty() ? "" : " (" + Lists.join(", ", names, DefinitionBuilder::quoted) + ")";
        return new Excerpt<>(
                new Query.With(List.of(new Query.CommonTable(name, names, query.tree())), all, name.position()),
                "WITH RECURSIVE " + quoted(name) + list + " AS (" + query.sql() + ") SELECT * FROM " + quoted(name));
    }

    private static String quoted(Name name) {
        return '"' + name.last().replace("\"", "\"\"") + '"';
    }

    private Relation.@Nullable Table backfill(CreateContext c) {
        return c.property().stream()
                .flatMap(property -> property.getRuleContexts(BackfillOptionContext.class).stream())
                .map(clause -> new RelationBuilder(tokens).table(clause.name(), clause.travel()))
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

    @Override
    public Create visitCreateSequence(CreateSequenceContext c) {
        Create.Sequence body = columnParts.numbering(new Create.Sequence(1, 1), c.numbering(), c);
        return create(c, c.creation(), c.ifNotExists(), words.name(c.name()), body, c.option());
    }

    @Override
    public Create visitCreateStream(CreateStreamContext c) {
        ObjectKind on = words.kind(c.anyKind());
        if (on != ObjectKind.TABLE && on != ObjectKind.VIEW && on != ObjectKind.DYNAMIC_TABLE) {
            throw tokens.unsupported(
                    c.anyKind(),
                    "A stream ON " + on.keyword() + " is not supported. It takes a TABLE, a VIEW or a DYNAMIC TABLE.");
        }
        Create.Body body = new Create.Stream(on, new RelationBuilder(tokens).table(c.name(1), c.travel()));
        List<OptionContext> given = Lists.concat(
                c.option(), c.optionList() == null ? List.of() : c.optionList().option());
        return create(c, c.creation(), c.ifNotExists(), words.name(c.name(0)), body, given);
    }

    @Override
    public Create visitCreateFunction(CreateFunctionContext c) {
        Create.Body body = new RoutineBuilder(tokens).function(c);
        return create(c, c.creation(), c.ifNotExists(), words.name(c.name()), body, optionsIn(c.functionTrait()));
    }

    @Override
    public Create visitCreateProcedure(CreateProcedureContext c) {
        Create.Body body = new RoutineBuilder(tokens).procedure(c);
        List<FunctionTraitContext> traits = Lists.mapNonNull(c.procedureTrait(), ProcedureTraitContext::functionTrait);
        return create(c, c.creation(), c.ifNotExists(), words.name(c.name()), body, optionsIn(traits));
    }

    @Override
    public Create visitCreateTask(CreateTaskContext c) {
        List<OptionContext> given = optionsIn(c.taskClause());
        return create(c, c.creation(), c.ifNotExists(), words.name(c.name()), new TaskBuilder(tokens).task(c), given);
    }

    @Override
    public Create visitCreateAlert(CreateAlertContext c) {
        return create(
                c, c.creation(), c.ifNotExists(), words.name(c.name()), new TaskBuilder(tokens).alert(c), c.option());
    }

    private static List<OptionContext> optionsIn(List<? extends ParserRuleContext> clauses) {
        return Lists.flatMap(clauses, clause -> clause.getRuleContexts(OptionContext.class));
    }

    private Create create(
            DefinitionContext statement,
            CreationContext creation,
            @Nullable IfNotExistsContext ifNotExists,
            Name name,
            Create.Body body,
            List<OptionContext> given) {
        Create.Mode mode = ifNotExists == null ? Create.Mode.NEW : Create.Mode.IF_NOT_EXISTS;
        if (creation.or != null || creation.define != null) {
            // DEFINE states what an object is to be, whether or not it exists.
            String clause = creation.or == null ? "DEFINE" : "OR " + Tokens.keyword(creation.or);
            if (ifNotExists != null) {
                throw tokens.invalid(ifNotExists, "IF NOT EXISTS and " + clause + " exclude each other.");
            }
            mode = clause.equals("OR REPLACE") ? Create.Mode.OR_REPLACE : Create.Mode.OR_ALTER;
        }
        if (recursion(creation).isPresent() && !(body instanceof Create.View)) {
            throw tokens.invalid(creation, "Only a view can be RECURSIVE.");
        }
        List<String> modifiers = Lists.map(creation.modifiers, Tokens::keyword);
        Create.Lifetime lifetime = Collections.disjoint(modifiers, List.of("TEMP", "TEMPORARY", "VOLATILE"))
                ? modifiers.contains("TRANSIENT") ? Create.Lifetime.TRANSIENT : Create.Lifetime.PERMANENT
                : Create.Lifetime.TEMPORARY;
        List<Option> all = options().options(given);
        if (modifiers.contains("SECURE")) {
            all = Lists.plus(all, OptionBuilder.flag("SECURE", tokens.position(creation)));
        }
        return new Create(mode, lifetime, name, body, all, tokens.text(statement));
    }
}
