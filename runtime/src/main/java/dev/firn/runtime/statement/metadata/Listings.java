package dev.firn.runtime.statement.metadata;

import dev.firn.actors.node.Node;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Dropped;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Key;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.NamePattern;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.session.SessionParameters;
import dev.firn.runtime.session.SessionParameters.Parameter;
import dev.firn.runtime.statement.StatementRunner;
import dev.firn.runtime.statement.ddl.Kinds;
import dev.firn.runtime.statement.ddl.ShowValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SHOW: finds and filters the objects, which the handler of their kind then describes. */
public record Listings(Node node, Kinds kinds) {

    public void register(StatementRunner statements) {
        statements.handle(Statement.Show.class, this::show);
    }

    private Rows show(OperationContext context, Statement.Show show) {
        return switch (show.what()) {
            case "VARIABLES" -> variables(context, show);
            case "NODES" -> NodeListing.of(node, context, name -> matches(show, name));
            case "PARAMETERS" -> parameters(context, show);
            case "COLUMNS" -> TableListings.columns(context, tables(context, show), name -> matches(show, name));
            case "PRIMARY KEYS" -> TableListings.keys(context, tables(context, show), Key.Kind.PRIMARY);
            case "UNIQUE KEYS" -> TableListings.keys(context, tables(context, show), Key.Kind.UNIQUE);
            case "IMPORTED KEYS", "EXPORTED KEYS" -> TableListings.foreignKeys();
            case "OBJECTS" ->
                terse(
                        show,
                        TableListings.objects(node, context, chosen(context, show, ObjectKind::isListedAsTable)),
                        "");
            default -> objects(context, show);
        };
    }

    private Rows objects(OperationContext context, Statement.Show show) {
        ObjectKind kind = ObjectKind.ofPlural(show.what().replaceFirst("^USER ", ""))
                .orElseThrow(() -> new SqlException(
                        ErrorCode.UNSUPPORTED, "SHOW " + show.what() + " is not supported.", show.position()));
        List<CatalogObject> objects = chosen(
                context,
                show,
                found -> found == kind
                        || (kind == ObjectKind.TABLE && found == ObjectKind.DYNAMIC_TABLE)
                        || (kind == ObjectKind.VIEW && found == ObjectKind.MATERIALIZED_VIEW));
        objects = Lists.concat(
                objects, Lists.filter(kinds.of(kind).fromElsewhere(context), other -> matches(show, other.name())));
        Rows rows = kinds.of(kind).show(context, objects);
        return terse(show, show.history() ? withDropped(context, show, kind, rows) : rows, kind.keyword());
    }

    /** Under HISTORY, one more column, and a row for each object that UNDROP could bring back. */
    private static Rows withDropped(OperationContext context, Statement.Show show, ObjectKind kind, Rows living) {
        Catalog catalog = context.catalog();
        String scope =
                kind == ObjectKind.DATABASE ? catalog.account() : scope(context, show, kind == ObjectKind.SCHEMA);
        Set<String> parents = new HashSet<>(Lists.map(within(catalog, scope), CatalogObject::id));
        parents.add(scope.equals(Catalog.ACCOUNT) ? catalog.account() : scope);
        List<Field> columns = Lists.plus(
                living.columns(), Field.of(living.columns().size() + 1, "dropped_on", SqlType.TIMESTAMP_LTZ));
        List<List<@Nullable Object>> rows = new ArrayList<>(
                Lists.map(living.values(), row -> Arrays.asList(Arrays.copyOf(row.toArray(), columns.size()))));
        catalog.dropped().stream()
                .filter(dropped -> dropped.wasNamed()
                        && parents.contains(dropped.object().parent())
                        && catalog.rights().sees(dropped.object()))
                .filter(dropped -> matches(show, dropped.object().name())
                        && (dropped.object().kind() == kind
                                || (kind == ObjectKind.TABLE && dropped.object().kind() == ObjectKind.DYNAMIC_TABLE)))
                .sorted(Comparator.comparingLong(Dropped::at).reversed())
                .forEach(dropped -> rows.add(Lists.map(columns, column -> cell(context, dropped, column.name()))));
        return new Rows(columns, rows);
    }

    private static @Nullable Object cell(OperationContext context, Dropped dropped, String column) {
        CatalogObject object = dropped.object();
        return switch (column) {
            case "created_on" -> Micros.toInstant(object.createdOn());
            case "dropped_on" -> Micros.toInstant(dropped.at());
            case "name" -> object.name();
            case "database_name" -> ShowValues.database(context, object);
            case "schema_name" -> ShowValues.schema(context, object);
            case "owner" -> object.owner();
            case "comment" -> ShowValues.comment(object);
            default -> null;
        };
    }

    /** Under TERSE, only five columns. */
    private static Rows terse(Statement.Show show, Rows full, String kind) {
        if (!show.terse()) {
            return full;
        }
        return new Columns<List<@Nullable Object>>()
                .add("created_on", SqlType.TIMESTAMP_LTZ, row -> full.cell(row, "created_on"))
                .text("name", row -> full.cell(row, "name"))
                .text("kind", row -> Objects.requireNonNullElse(full.cell(row, "kind"), kind))
                .text("database_name", row -> full.cell(row, "database_name"))
                .text("schema_name", row -> full.cell(row, "schema_name"))
                .rows(full.values());
    }

    private static List<CatalogObject> chosen(
            OperationContext context, Statement.Show show, Predicate<ObjectKind> wanted) {
        boolean global =
                Stream.of(ObjectKind.values()).filter(wanted).anyMatch(kind -> kind.holder() == ObjectKind.ACCOUNT);
        String scope = global ? Catalog.ACCOUNT : scope(context, show, wanted.test(ObjectKind.SCHEMA));
        return within(context.catalog(), wanted.test(ObjectKind.ACCOUNT) ? Catalog.DEPLOYMENT : scope).stream()
                .filter(object -> wanted.test(object.kind()) && matches(show, object.name()))
                .filter(object -> show.from() == null || object.name().compareTo(show.from()) > 0)
                .limit(show.limit() == null ? Long.MAX_VALUE : show.limit())
                .toList();
    }

    /** All that a container holds at any depth, by database, schema and name. Tables' own sequences are left out. */
    public static List<CatalogObject> within(Catalog catalog, String container) {
        List<CatalogObject> found = new ArrayList<>();
        for (CatalogObject child : catalog.children(container)) {
            found.add(child);
            if (child.kind() == ObjectKind.DATABASE || child.kind() == ObjectKind.SCHEMA) {
                found.addAll(within(catalog, child.id()));
            }
        }
        return found;
    }

    /** The id of what the IN clause names. Without one, it is the current database, or else the account. */
    private static String scope(OperationContext context, Statement.Show show, boolean ofSchemas) {
        Statement.Show.Scope scope = show.scope();
        if (scope == null) {
            return context.view().currentDatabase().map(CatalogObject::id).orElse(Catalog.ACCOUNT);
        }
        String word = Objects.requireNonNullElse(scope.kind(), ofSchemas ? "DATABASE" : "SCHEMA");
        if (word.equals("ACCOUNT")) {
            return Catalog.ACCOUNT;
        } else if (!word.equals("DATABASE") && !word.equals("SCHEMA")) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "SHOW " + show.what() + " cannot be IN " + word + ". Use IN ACCOUNT, DATABASE or SCHEMA.",
                    show.position());
        }
        ObjectKind kind = ObjectKind.valueOf(word);
        Name name = scope.name();
        if (name == null) {
            return (kind == ObjectKind.SCHEMA
                            ? context.view().currentSchema()
                            : context.view().currentDatabase())
                    .orElseThrow(() -> new SqlException(
                            ErrorCode.NO_CURRENT_OBJECT,
                            "This session does not have a current " + word + ". Name one.",
                            show.position()))
                    .id();
        }
        boolean onlyDatabase = scope.kind() == null
                && name.parts().size() == 1
                && context.names().find(ObjectKind.DATABASE, name).isPresent()
                && context.view()
                        .currentDatabase()
                        .flatMap(current -> context.names().find(kind, name))
                        .isEmpty();
        try {
            return context.names()
                    .require(onlyDatabase ? ObjectKind.DATABASE : kind, name)
                    .id();
        } catch (SqlException e) {
            throw e.code() == ErrorCode.NOT_FOUND
                    ? new SqlException(
                            ErrorCode.NOTHING_TO_LIST,
                            e.problem().message(),
                            e.problem().position())
                    : e;
        }
    }

    private static List<CatalogObject> tables(OperationContext context, Statement.Show show) {
        Statement.Show.Scope scope = show.scope();
        if (scope != null
                && scope.name() != null
                && (scope.kind() == null || scope.kind().equals("TABLE"))) {
            return List.of(context.names().requireAny(ObjectKind.TABLE, scope.name()));
        }
        return within(context.catalog(), scope(context, show, false));
    }

    private static boolean matches(Statement.Show show, String name) {
        return (show.startsWith() == null || name.startsWith(show.startsWith()))
                && (show.like() == null || new NamePattern(show.like()).matches(name));
    }

    private static Rows variables(OperationContext context, Statement.Show show) {
        return new Columns<Map.Entry<String, Expr.Literal>>()
                .integer("session_id", variable -> context.session().id())
                .text("name", Map.Entry::getKey)
                .text(
                        "value",
                        Map.Entry::getValue,
                        literal -> literal.value() == null
                                ? null
                                : Values.render(literal.value(), literal.type(), context.settings()))
                .text("type", Map.Entry::getValue, Expr.Literal::type)
                .rows(Lists.filter(
                        context.session().scope().variables().entrySet(),
                        variable -> matches(show, variable.getKey())));
    }

    private static Rows parameters(OperationContext context, Statement.Show show) {
        if (show.scope() != null && !"SESSION".equals(show.scope().kind())) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED, "SHOW PARAMETERS is supported for the session only.", show.position());
        }
        SessionParameters values = context.session().parameters();
        return new Columns<Parameter>()
                .text("key", Parameter::name)
                .text("value", values::get)
                .text("default", Parameter::standard)
                .text("level", parameter -> values.isSet(parameter) ? "SESSION" : "")
                .text("description", Parameter::description)
                .rows(Lists.filter(List.of(Parameter.values()), parameter -> matches(show, parameter.name())));
    }
}
