package dev.firn.planner.bind.query;

import dev.firn.planner.bind.name.Names;
import dev.firn.planner.bind.name.Scope;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Casts;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Relation;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a name in FROM stands for: a CTE, a metadata view, a view or a stored table. */
public final class TableBinder {
    static final String INFORMATION_SCHEMA = "INFORMATION_SCHEMA";
    private static final List<String> ACCOUNT_USAGE = List.of("SNOWFLAKE", "ACCOUNT_USAGE");

    private final Environment environment;
    private final Names names;

    public TableBinder(Environment environment) {
        this.environment = environment;
        names = environment.names();
    }

    BoundRelation read(Relation.Table table) {
        Name name = table.name();
        Optional<BoundRelation> computed =
                commonTable(name).or(() -> metadata(name)).or(() -> dual(name));
        if (computed.isPresent()) {
            return current(table, computed.get());
        }
        CatalogObject object = names.find(ObjectKind.TABLE, name).orElseThrow(() -> missing(name));
        names.check(Privilege.SELECT, object, name.position());
        List<String> path = environment.catalog().path(object);
        if (object.kind() == ObjectKind.STREAM) {
            Source.Unconsumed stream = new ChangesBinder(environment).stream(object, name.position());
            return current(table, BoundRelation.of(path, ChangesBinder.scan(stream, stream.changed())));
        }
        if (object.definition() instanceof Definition.View view) {
            Plan rows = view(object, view, name.position());
            boolean guarded = environment.isSealed(object, name.position());
            return current(table, BoundRelation.of(path, guarded ? Plans.sealed(rows) : rows));
        }
        if (object.kind() == ObjectKind.MATERIALIZED_VIEW && table.travel() != null) {
            throw BindErrors.unsupported(
                    name + " is a materialized view, which keeps no past. Put AT or BEFORE on its table.",
                    name.position());
        }
        BoundRelation rows =
                BoundRelation.of(path, scan(object, table.travel() == null ? null : instant(table.travel())));
        return object.definition() instanceof DynamicTableDefinition dynamic
                ? withFrozenMark(rows, path, dynamic)
                : rows;
    }

    /** Adds METADATA$IS_FROZEN, under both its spellings. */
    private static BoundRelation withFrozenMark(BoundRelation rows, List<String> path, DynamicTableDefinition table) {
        Expr frozen;
        try {
            frozen = table.frozenWhere()
                    .map(text -> Logic.COALESCE.of(
                            FrozenCondition.bind(
                                    table.query(),
                                    text,
                                    table.fields(),
                                    rows.plan().columns()),
                            Expr.FALSE))
                    .orElse(Expr.FALSE);
        } catch (SqlException brokenByAnInput) {
            // The table's refreshes report the broken condition, and its rows stay readable.
            return rows;
        }
        List<Scope.Entry> marks = Lists.map(
                List.of("METADATA$IS_FROZEN", "METADATA$IS_IMMUTABLE"),
                name -> new Scope.Entry(path, name, frozen, Scope.Reach.BY_NAME));
        return new BoundRelation(rows.plan(), rows.scope().plus(new Scope(marks)));
    }

    public Plan.Scan scan(CatalogObject table, @Nullable Expr asOf) {
        return Plan.Scan.of(
                new Source.Table(table.id(), names.qualified(table), asOf),
                ((Definition.Stored) table.definition()).fields());
    }

    private static BoundRelation current(Relation.Table table, BoundRelation rows) {
        if (table.travel() != null) {
            throw BindErrors.unsupported(
                    table.name() + " stores no rows, so it has no past. Put AT or BEFORE on the tables that it reads.",
                    table.travel().basis().position());
        }
        return rows;
    }

    private Optional<BoundRelation> commonTable(Name name) {
        return Optional.ofNullable(
                        name.qualifier().isEmpty() ? environment.commonTables().get(name.last()) : null)
                .flatMap(Supplier::get)
                .map(plan -> BoundRelation.of(name.parts(), plan));
    }

    private Optional<BoundRelation> dual(Name name) {
        if (!name.parts().equals(List.of("DUAL"))
                || (environment.context().schema().isPresent()
                        && names.find(ObjectKind.TABLE, name).isPresent())) {
            return Optional.empty();
        }
        Plan row = new Plan.Values(
                List.of(Column.fresh("COLUMN1", SqlType.TEXT)), List.of(List.of(Expr.Literal.nullOf(SqlType.TEXT))));
        return Optional.of(BoundRelation.of(name.parts(), row));
    }

    private SqlException missing(Name name) {
        String near = name.qualifier().isEmpty()
                ? Names.suggestion(name.last(), environment.commonTables().keySet())
                : "";
        return near.isEmpty() || environment.commonTables().containsKey(name.last())
                ? names.missing(ObjectKind.TABLE, name)
                : new SqlException(ErrorCode.NOT_FOUND, "Table '" + name + "' does not exist." + near, name.position());
    }

    /** A view of ACCOUNT_USAGE covers the account, and one of INFORMATION_SCHEMA its database. */
    private Optional<BoundRelation> metadata(Name name) {
        List<String> schema = name.qualifier().isEmpty()
                ? environment.context().schema().stream().toList()
                : name.qualifier();
        Map<String, Expr> arguments = Map.of();
        Optional<VirtualTable> table = VirtualTable.view(name.last());
        if (schema.equals(ACCOUNT_USAGE)) {
            Names.check(environment.catalog(), Privilege.IMPORTED, name.position());
            table = table.or(() -> VirtualTable.function(name.last()));
            arguments = Map.of(VirtualTable.ACCOUNT_USAGE_ARGUMENT, Expr.TRUE);
        } else if (schema.size() <= 2 && schema.lastIndexOf(INFORMATION_SCHEMA) == Math.max(0, schema.size() - 1)) {
            String database = names.parent(ObjectKind.SCHEMA, new Name(schema, name.position()));
            arguments = Map.of(
                    VirtualTable.DATABASE_ARGUMENT,
                    Expr.Literal.text(
                            environment.catalog().byId(database).orElseThrow().name()));
        } else {
            return Optional.empty();
        }
        VirtualTable found = table.orElseThrow(() -> missingMetadata(name));
        Plan rows = environment.metadata(found, arguments, name.position());
        if (schema.equals(ACCOUNT_USAGE) && found.parameters().isEmpty()) {
            // Queries of these views ask for DELETED IS NULL, and dropped objects are not listed.
            rows = Plans.extend(rows, List.of(Assignment.fresh("DELETED", Expr.Literal.nullOf(SqlType.TIMESTAMP_LTZ))));
        }
        return Optional.of(BoundRelation.of(name.parts(), rows));
    }

    private static SqlException missingMetadata(Name name) {
        List<String> views = Stream.of(VirtualTable.values())
                .map(VirtualTable::name)
                .filter(view -> VirtualTable.view(view).isPresent())
                .toList();
        String hint = VirtualTable.function(name.last()).isPresent()
                ? " It is a table function: write TABLE(" + name + "())."
                : Names.suggestion(name.last(), views);
        return new SqlException(
                ErrorCode.NOT_FOUND, "View '" + name + "' does not exist in Firn." + hint, name.position());
    }

    Plan view(CatalogObject object, Definition.View view, Position position) {
        String key = object.id() + environment.context().metadataRole().orElse("");
        Plan known = environment.views().get(key);
        if (known != null) {
            return environment.limits().copy(known).plan();
        }
        String name = names.qualified(object);
        Environment stored = environment.inside(object, view.query());
        Plan plan = environment
                .limits()
                .expanding(
                        name,
                        () -> BindErrors.within("view " + name, () -> {
                            Plan rows = QueryBinder.bind(
                                    SqlParser.query(view.query().sql()), stored);
                            if (rows.columns().size() != view.fields().size()) {
                                throw BindErrors.invalid(
                                        "It was created with " + view.fields().size()
                                                + " columns, and its query now gives "
                                                + rows.columns().size() + ". Create it again.",
                                        null);
                            }
                            return QueryBinder.renamed(rows, Lists.map(view.fields(), Field::name));
                        }));
        environment.calledThrough(stored, position);
        environment.views().put(key, plan);
        return plan;
    }

    /** The last instant whose commits the reader sees. */
    public Expr instant(Relation.TimeTravel travel) {
        Expr value = environment.bind(travel.value());
        Position position = travel.value().position();
        if (!Exprs.isConstant(value) || Exprs.hasSubquery(value)) {
            throw BindErrors.invalid("AT and BEFORE take a constant. Put the value in a session variable.", position);
        }
        environment.calls().putIfAbsent("AT", travel.basis().position());
        Expr instant = BindErrors.at(position, () -> switch (travel.basis().last()) {
            case "TIMESTAMP" -> Casts.explicit(environment.settings(), value, SqlType.TIMESTAMP_LTZ);
            case "OFFSET" -> environment.call("DATEADD", Expr.Literal.text("SECOND"), value, Expr.Now.INSTANT);
            case "STATEMENT" -> commitOf(value);
            case "STREAM" ->
                new Expr.Literal(
                        streamOf(travel)
                                .flatMap(environment.context()::offsetTime)
                                .orElseThrow(() -> BindErrors.unsupported(
                                        "Only a statement can go to a stream's offset, and not a stored query.",
                                        position)),
                        SqlType.TIMESTAMP_LTZ);
            default ->
                throw BindErrors.unsupported(
                        "AT and BEFORE take TIMESTAMP, OFFSET, STATEMENT or STREAM, not " + travel.basis() + ".",
                        travel.basis().position());
        });
        return travel.before()
                ? environment.call("DATEADD", Expr.Literal.text("MICROSECOND"), Expr.Literal.count(-1), instant)
                : instant;
    }

    /** The stream that AT(STREAM => ...) names. */
    Optional<CatalogObject> streamOf(Relation.TimeTravel travel) {
        if (!travel.basis().last().equals("STREAM")) {
            return Optional.empty();
        }
        if (!travel.before()
                && environment.bind(travel.value()) instanceof Expr.Literal literal
                && literal.value() instanceof String name) {
            Name stream = new Name(SqlParser.name(name).parts(), travel.value().position());
            return Optional.of(
                    names.check(Privilege.SELECT, names.require(ObjectKind.STREAM, stream), stream.position()));
        }
        throw BindErrors.invalid(
                "STREAM goes with AT, and takes a name as constant text.",
                travel.value().position());
    }

    private Expr commitOf(Expr statement) {
        if (statement instanceof Expr.Literal literal && literal.value() instanceof String id) {
            return new Expr.Literal(
                    environment
                            .context()
                            .commitTime(id)
                            .orElseThrow(() -> new SqlException(
                                    ErrorCode.NOT_FOUND, "Statement '" + id + "' is not known to this session.")),
                    SqlType.TIMESTAMP_LTZ);
        }
        throw BindErrors.invalid("STATEMENT takes a query id, as constant text.", null);
    }
}
