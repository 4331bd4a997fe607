package dev.firn.runtime.session;

import dev.firn.planner.bind.name.BindingContext;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Relation;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.Settings;
import dev.firn.runtime.node.AccountDefaults;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers what the parser and the binder ask about one statement and its session. */
public final class SessionBinding implements BindingContext {
    private final Context context;
    private final Session session;
    private BindValues bindings = BindValues.NONE;
    private Locals locals = Locals.NONE;

    SessionBinding(Context context, Session session) {
        this.context = context;
        this.session = session;
    }

    void bind(BindValues values) {
        bindings = values;
    }

    int parameterCount() {
        return bindings.values().size();
    }

    /** Lets the statement read a block's variables. */
    public void see(Locals variables) {
        locals = variables;
    }

    /** What {@link SqlParser.Variables} asks for. */
    public Optional<String> variableText(String name) {
        Optional<? extends Expr> found = name.startsWith(":")
                ? local(SqlParser.name(name.substring(1)), true)
                : Character.isDigit(name.charAt(0)) ? parameter(Integer.parseInt(name)) : variable(name);
        return found.filter(Expr.Literal.class::isInstance)
                .map(Expr.Literal.class::cast)
                .flatMap(literal -> Optional.ofNullable(literal.value())
                        .map(value -> Values.render(value, literal.type(), settings())));
    }

    @Override
    public Catalog catalog() {
        return context.catalog();
    }

    @Override
    public Catalog catalogInside(CatalogObject object) {
        return context.view().inside(object);
    }

    @Override
    public Optional<String> database() {
        return session.database()
                .filter(name -> context.view().currentDatabase().isPresent());
    }

    @Override
    public Optional<String> schema() {
        return session.schema()
                .filter(name -> name.equals(AccountDefaults.INFORMATION_SCHEMA)
                        || context.view().currentSchema().isPresent());
    }

    @Override
    public Settings settings() {
        return context.settings();
    }

    @Override
    public Map<CallContext.Value, String> values() {
        Map<CallContext.Value, String> values = new HashMap<>(BindingContext.super.values());
        values.put(
                CallContext.Value.ROLES,
                Json.write(List.copyOf(
                        context.lastingCatalog().viewer().orElseThrow().roles().keySet())));
        values.put(CallContext.Value.ROLE, context.role());
        values.put(
                CallContext.Value.USER,
                Objects.requireNonNullElse(session.identity().caller(), context.user()));
        values.put(CallContext.Value.SESSION, Long.toString(session.id()));
        values.put(CallContext.Value.STATEMENT, context.sql());
        context.view()
                .currentWarehouse()
                .ifPresent(warehouse -> values.put(CallContext.Value.WAREHOUSE, warehouse.name()));
        session.transaction().ifPresent(open -> values.put(CallContext.Value.TRANSACTION, open.id()));
        return values;
    }

    @Override
    public Optional<Instant> commitTime(String id) {
        return session.past().byId(id).map(past -> Micros.toInstant(past.stamp()));
    }

    @Override
    public Optional<Instant> offsetTime(CatalogObject stream) {
        return Optional.of(
                Micros.toInstant(new StreamReads(context).offset(stream.id()).stamp()));
    }

    @Override
    public Optional<List<List<@Nullable Object>>> rows(Plan query) {
        return Optional.of(context.execution().query(query).values());
    }

    @Override
    public Optional<Expr> parameter(int number) {
        return bindings.value(number);
    }

    @Override
    public Optional<Plan> parameterRows() {
        return bindings.rows();
    }

    @Override
    public Optional<Expr.Literal> local(Name name, boolean marked) {
        return locals.find(name, marked);
    }

    @Override
    public Optional<Expr.Literal> variable(String name) {
        return Optional.ofNullable(session.variables().get(name));
    }

    @Override
    public Optional<Expr> function(String name, List<Expr> arguments) {
        return session.handlers().function(name).map(answer -> answer.of(context, arguments));
    }

    @Override
    public boolean answers(String function) {
        return session.handlers().function(function).isPresent();
    }

    @Override
    public Optional<Plan> tableFunction(String name, List<Expr> arguments) {
        return session.handlers().tableFunction(name).map(answer -> answer.of(context, arguments));
    }

    @Override
    public Plan stagedFiles(Relation.Staged files) {
        return session.handlers().stagedFiles().apply(context, files);
    }
}
