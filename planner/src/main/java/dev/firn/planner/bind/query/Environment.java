package dev.firn.planner.bind.query;

import dev.firn.planner.bind.name.BindingContext;
import dev.firn.planner.bind.name.Names;
import dev.firn.planner.bind.name.Namespace;
import dev.firn.planner.bind.name.Scope;
import dev.firn.planner.bind.name.StoredContext;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Rights;
import dev.firn.planner.catalog.StoredQuery;
import dev.firn.planner.catalog.StoredTexts;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.error.Position;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.library.Functions;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.type.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * What a query can see besides its own FROM.
 *
 * @param commonTables the CTEs in force: each gives a plan for one reading, or nothing to let a table of its name through
 * @param parameters those of the SQL function and the lambdas being bound
 * @param outer the names of the queries around this one
 * @param calls collects where each function is first called
 * @param views those already bound for this statement, by id and the role whose metadata they show
 */
public record Environment(
        BindingContext context,
        ExpansionLimit limits,
        PMap<String, Supplier<Optional<Plan>>> commonTables,
        PMap<String, Expr> parameters,
        @Nullable Namespace outer,
        Map<String, Position> calls,
        Map<String, Plan> views) {

    /**
     * Recorded in {@code calls} when the query reads metadata or a secure object, and so depends on the reader's role.
     */
    public static final String ROLE_DEPENDENT = "(role dependent)";

    public static Environment of(BindingContext context) {
        return new Environment(
                context,
                new ExpansionLimit(),
                HashTreePMap.empty(),
                HashTreePMap.empty(),
                null,
                new HashMap<>(),
                new HashMap<>());
    }

    /** For the stored text of an object, which sees nothing of the query that uses it. */
    public Environment inside(CatalogObject object, StoredQuery text) {
        return new Environment(
                new StoredContext(context, text, context.catalogInside(object)),
                limits,
                HashTreePMap.empty(),
                HashTreePMap.empty(),
                null,
                new HashMap<>(),
                views);
    }

    /** For the defaults and clustering keys of a table, which follow the settings of whoever writes to it. */
    public Environment inside(CatalogObject table) {
        List<String> home = StoredTexts.home(context.catalogInside(table), table);
        return inside(table, new StoredQuery("", home.get(0), home.get(1), settings()));
    }

    /** Whether the role may not see inside a secure object, so that its filters must stay outside. */
    boolean isSealed(CatalogObject object, Position position) {
        Rights rights = context.catalog().rights();
        boolean sealed = !rights.showsDefinition(object);
        if (sealed && !rights.isForeign(object)) {
            calls.putIfAbsent(ROLE_DEPENDENT, position);
        }
        return sealed;
    }

    /** A scan of metadata. */
    Plan metadata(VirtualTable table, Map<String, Expr> arguments, Position position) {
        calls.putIfAbsent(ROLE_DEPENDENT, position);
        Map<String, Expr> all = new TreeMap<>(arguments);
        context.metadataRole().ifPresent(role -> all.put(VirtualTable.ROLE_ARGUMENT, Expr.Literal.text(role)));
        return Plan.Scan.of(new Source.Virtual(table.name(), all), table.columns());
    }

    /** Records the calls of a view or function as made at the place where it is used. */
    void calledThrough(Environment stored, Position position) {
        stored.calls.keySet().forEach(name -> calls.putIfAbsent(name, position));
    }

    Environment withTable(String name, Supplier<Optional<Plan>> table) {
        return new Environment(context, limits, commonTables.plus(name, table), parameters, outer, calls, views);
    }

    Environment withParameter(String name, Expr value) {
        return new Environment(context, limits, commonTables, parameters.plus(name, value), outer, calls, views);
    }

    public Environment within(Namespace enclosing) {
        return new Environment(context, limits, commonTables, parameters, enclosing, calls, views);
    }

    public Catalog catalog() {
        return context.catalog();
    }

    /** Binds an expression outside any FROM clause. */
    public Expr bind(Expression expression) {
        return ExpressionBinder.over(Scope.EMPTY, this).bind(expression);
    }

    public Names names() {
        return new Names(context);
    }

    public Settings settings() {
        return context.settings();
    }

    CallContext callContext() {
        Map<CallContext.Value, String> values = new HashMap<>(context.values());
        context.database().ifPresent(name -> values.put(CallContext.Value.DATABASE, name));
        context.schema().ifPresent(name -> values.put(CallContext.Value.SCHEMA, name));
        return new CallContext(settings(), values, null);
    }

    /** Applies a built-in scalar function. */
    public Expr call(String function, Expr... arguments) {
        return Functions.call(callContext(), function, List.of(arguments));
    }
}
