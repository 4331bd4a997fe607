package dev.firn.planner.bind;

import dev.firn.planner.bind.name.BindingContext;
import dev.firn.planner.bind.name.Names;
import dev.firn.planner.bind.name.Scope;
import dev.firn.planner.bind.name.StoredContext;
import dev.firn.planner.bind.query.BindErrors;
import dev.firn.planner.bind.query.BoundCall;
import dev.firn.planner.bind.query.BoundRelation;
import dev.firn.planner.bind.query.ChangesBinder;
import dev.firn.planner.bind.query.Environment;
import dev.firn.planner.bind.query.ExpressionBinder;
import dev.firn.planner.bind.query.QueryBinder;
import dev.firn.planner.bind.query.RelationBinder;
import dev.firn.planner.bind.query.SelectBinder;
import dev.firn.planner.bind.query.SqlFunctions;
import dev.firn.planner.bind.query.TableBinder;
import dev.firn.planner.bind.sequence.NextValue;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.Routine;
import dev.firn.planner.catalog.StoredQuery;
import dev.firn.planner.catalog.StoredTexts;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Types;
import dev.firn.planner.function.library.Functions;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.PlanCopy;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.ColumnDefinition;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.MultiTableInsert;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.syntax.Relation;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Binds statements against a catalog. Every failure is a {@link SqlException}. */
public record Binder(BindingContext context) {
    /** The functions that need a session, which a refresh does not have. AT stands for time travel. */
    private static final List<String> OF_A_SESSION = List.of(
            "AT",
            "CURRENT_ROLE",
            "CURRENT_SESSION",
            "CURRENT_STATEMENT",
            "CURRENT_TRANSACTION",
            "CURRENT_USER",
            "CURRENT_WAREHOUSE",
            "GETVARIABLE",
            "IS_ROLE_IN_SESSION",
            "LAST_QUERY_ID",
            NextValue.NAME);

    /** Binds as a stored query is bound: from its own schema, and without a session. */
    public static Binder of(Catalog catalog, StoredQuery query) {
        return new Binder(BindingContext.of(catalog, query.database(), query.schema(), query.settings()));
    }

    public BoundQuery query(Query query) {
        Environment environment = Environment.of(context);
        Plan plan = QueryBinder.bind(query, environment);
        return new BoundQuery(PlanCopy.withDistinctSubqueries(plan), Map.copyOf(environment.calls()));
    }

    /**
     * The query of a CREATE ... AS, with its columns named and typed by the column list, which may be empty. Refuses
     * repeated names. For a view or a dynamic table, bind in {@link BindingContext#of} its schema.
     */
    public BoundQuery declared(Query query, List<ColumnDefinition> columns) {
        BoundQuery bound = query(query);
        List<Column> outputs = bound.plan().columns();
        if (!columns.isEmpty() && columns.size() != outputs.size()) {
            throw BindErrors.invalid(
                    "The column list has " + columns.size() + " columns, and the query " + outputs.size() + ": "
                            + Lists.join(", ", outputs, Column::name) + ".",
                    columns.get(0).name().position());
        }
        Set<String> names = new HashSet<>();
        List<Assignment> declared = new ArrayList<>();
        for (Column output : outputs) {
            ColumnDefinition column = columns.isEmpty() ? null : columns.get(declared.size());
            Name name = column == null ? Name.of(output.name(), query.position()) : column.name();
            if (!names.add(name.last())) {
                throw new SqlException(
                        ErrorCode.DUPLICATE_NAME,
                        "Duplicate column name '" + name + "'. Give one of them an alias.",
                        name.position());
            }
            SqlType type = column == null || column.type() == null ? Types.storable(output.type()) : column.type();
            Expr cast = type.equals(output.type())
                    ? output
                    : BindErrors.at(name.position(), () -> Casts.assign(context.settings(), output, type, name.last()));
            Expr value = column == null || column.nullable() ? cast : WriteTarget.required(cast, name.toString());
            declared.add(
                    value.equals(output) && name.last().equals(output.name())
                            ? Assignment.keep(output)
                            : Assignment.fresh(name.last(), value));
        }
        Plan plan = new Plan.Project(bound.plan(), declared);
        return plan.columns().equals(outputs) ? bound : new BoundQuery(plan, bound.calls());
    }

    /**
     * The stored query of a view or dynamic table as it means today, under the column list of its CREATE. Without such
     * a list, its columns follow the inputs as those change.
     */
    public static BoundQuery stored(Catalog catalog, StoredQuery query, String createText) {
        Binder binder = of(catalog, query);
        Create.Body body = ((Create) SqlParser.statement(createText)).body();
        if (body instanceof Create.View view) {
            return binder.declared(SqlParser.query(query.sql()), view.columns());
        }
        if (body instanceof Create.MaterializedView view) {
            return binder.maintained(SqlParser.query(query.sql()), view.columns());
        }
        return binder.maintained(SqlParser.query(query.sql()), ((Create.DynamicTable) body).columns());
    }

    /** As {@link #declared}, for a dynamic table: it also refuses what only a session can answer. */
    public BoundQuery maintained(Query query, List<ColumnDefinition> columns) {
        BoundQuery bound = declared(query, columns);
        ChangesBinder.refuseMaterialized(context.catalog(), bound.plan(), "A dynamic table", query.position());
        for (String name : OF_A_SESSION) {
            Position position = bound.calls().get(name);
            if (position != null) {
                throw BindErrors.unsupported(
                        "A dynamic table cannot use " + (name.equals("AT") ? "AT or BEFORE" : name)
                                + ". Store the value in a table, and read it from there.",
                        position);
            }
        }
        return bound;
    }

    /** What a stream reads today, or STALE_STREAM. */
    public Source.Unconsumed stream(CatalogObject stream) {
        return new ChangesBinder(Environment.of(context)).stream(stream, new Position(1, 1));
    }

    public Source.Changes changes(Relation.Changes clause) {
        return new ChangesBinder(Environment.of(context)).changes(clause);
    }

    public BoundCall call(Expression.Call call) {
        return new SqlFunctions(ExpressionBinder.over(Scope.EMPTY, Environment.of(context))).procedure(call);
    }

    /** As {@link #maintained}, within the restrictions of a materialized view. */
    public BoundQuery materialized(Query query, List<ColumnDefinition> columns) {
        MaterializedQueries.checkForm(query, new Names(context));
        MaterializedQueries.checkBound(query(query), query.position());
        return maintained(query, columns);
    }

    public BoundInsert insert(Dml.Insert insert) {
        Environment environment = Environment.of(context);
        CatalogObject table = environment.names().changeable(insert.table());
        Plan rows = new WriteTarget(environment, table).insert(insert);
        return new BoundInsert(table, PlanCopy.withDistinctSubqueries(rows));
    }

    /** The rows for each INTO, as written, out of a plan that holds the rows of the statement's query. */
    public List<BoundInsert> route(MultiTableInsert statement, Plan rows) {
        return new InsertRouting(Environment.of(context), rows).bind(statement);
    }

    /**
     * Makes rows fit a table, as INSERT does: casts, defaults and NOT NULL checks.
     *
     * @param given the fields that the plan's columns are for, by place
     */
    public Plan fit(CatalogObject table, List<Field> given, Plan rows) {
        return new WriteTarget(Environment.of(context), table).fit(given, rows);
    }

    /** Makes a program's rows fit the named columns of a table. Text for a column of JSON is parsed, as results give it so. */
    public Plan batch(CatalogObject table, List<Name> columns, Plan rows) {
        Environment environment = Environment.of(context);
        WriteTarget target = new WriteTarget(environment, table);
        List<Field> given = target.fields(columns);
        List<Expr> values = Lists.zip(
                rows.columns(),
                given,
                (column, field) -> target.stored(
                        field.type().holdsJson() && column.type().is(SqlType.Kind.TEXT)
                                ? environment.call("PARSE_JSON", column)
                                : column,
                        field));
        return PlanCopy.withDistinctSubqueries(target.completed(rows, given, values));
    }

    public BoundMutation mutation(Dml.Mutating statement) {
        Environment environment = Environment.of(context);
        WriteTarget target = new WriteTarget(environment, environment.names().changeable(statement.table()));
        return new BoundMutation(
                target.table(),
                BindErrors.at(statement.table().position(), new MutationBinder(environment, statement, target)::bind));
    }

    /** The SELECT of a COPY over the rows of its files, whose columns are as {@link BindingContext#stagedFiles} says. */
    public Plan transform(Query select, Plan files) {
        Query.Select query = (Query.Select) select;
        BoundRelation from = RelationBinder.aliased(RelationBinder.staged(files), Objects.requireNonNull(query.from()));
        return PlanCopy.withDistinctSubqueries(
                new SelectBinder(Environment.of(context), query, from).bind(List.of(), 0, null));
    }

    /** An expression over some columns or none. */
    public Expr expression(Expression expression, List<Column> columns) {
        return ExpressionBinder.over(Scope.of(List.of(), columns), Environment.of(context))
                .bind(expression);
    }

    /**
     * Binds a DEFAULT or a clustering key. It must not call session functions, which would run with each writer's
     * rights.
     */
    public Expr kept(Expression expression, List<Column> columns) {
        Environment environment = Environment.of(context);
        Expr bound =
                ExpressionBinder.over(Scope.of(List.of(), columns), environment).bind(expression);
        environment.calls().forEach((name, position) -> {
            if (context.answers(name) && Functions.find(name).isEmpty()) {
                throw BindErrors.unsupported("A DEFAULT or a clustering key cannot call " + name + ".", position);
            }
        });
        return bound;
    }

    /** A binder for a table's defaults and clustering keys: with its owner's rights, and in its schema. */
    public Binder inside(CatalogObject table) {
        return new Binder(Environment.of(context).inside(table).context());
    }

    /** The last instant whose commits a reader at that point sees, as an expression without columns. */
    public Expr instant(Relation.TimeTravel point) {
        return new TableBinder(Environment.of(context)).instant(point);
    }

    /** A column's DEFAULT, cast to the column's type. */
    public Expr defaultValue(Expression expression, SqlType type) {
        Expr value = kept(expression, List.of());
        if (Exprs.hasSubquery(value)) {
            throw BindErrors.invalid("A DEFAULT cannot hold a subquery.", expression.position());
        }
        return BindErrors.at(expression.position(), () -> Casts.assign(context.settings(), value, type, "DEFAULT"));
    }

    /** Refuses a SQL function whose body does not bind or does not give what it declares. */
    public void check(Routine.Overload function) {
        Environment environment = Environment.of(new StoredContext(context, function.body(), context.catalog()));
        BindErrors.within("the function's body", () -> {
            SqlFunctions.check(function, environment);
            return function;
        });
    }

    /** Binds all the text of a view, a function or a table of any kind, and says whether that reads metadata or a secure object. */
    public static boolean dependsOnRole(Catalog catalog, CatalogObject object) {
        List<Map<String, Position>> calls = new ArrayList<>();
        Function<StoredQuery, Environment> inside = text -> {
            Environment environment =
                    Environment.of(BindingContext.of(catalog, text.database(), text.schema(), text.settings()));
            calls.add(environment.calls());
            return environment;
        };
        if (object.definition() instanceof Definition.View view) {
            QueryBinder.bind(SqlParser.query(view.query().sql()), inside.apply(view.query()));
        } else if (object.definition() instanceof DynamicTableDefinition table) {
            QueryBinder.bind(SqlParser.query(table.query().sql()), inside.apply(table.query()));
        } else if (object.definition() instanceof Routine.SqlFunction function) {
            function.overloads().forEach(overload -> SqlFunctions.check(overload, inside.apply(overload.body())));
        } else if (object.definition() instanceof Definition.Table table) {
            List<String> home = StoredTexts.home(catalog, object);
            ExpressionBinder defaults = ExpressionBinder.over(
                    Scope.EMPTY, inside.apply(new StoredQuery("", home.get(0), home.get(1), Settings.DEFAULT)));
            table.fields().stream()
                    .flatMap(field -> Stream.ofNullable(field.defaultSql()))
                    .forEach(sql -> defaults.bind(SqlParser.expression(sql)));
        }
        return calls.stream().anyMatch(made -> made.containsKey(Environment.ROLE_DEPENDENT));
    }
}
