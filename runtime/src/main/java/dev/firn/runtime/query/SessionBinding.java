package dev.firn.runtime.query;

import dev.firn.planner.bind.name.BindingContext;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Relation;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.Settings;
import dev.firn.runtime.session.OperationContext;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers what the binder asks about one operation and its session. */
record SessionBinding(QueryExecutor queries, OperationContext context) implements BindingContext {
    @Override
    public Catalog catalog() {
        return context.catalog();
    }

    @Override
    public Catalog catalogInside(CatalogObject object) {
        return context.view().catalogInside(object);
    }

    @Override
    public Optional<String> database() {
        return context.view().database();
    }

    @Override
    public Optional<String> schema() {
        return context.view().schema();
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
                        context.view().lasting().viewer().orElseThrow().roles().keySet())));
        values.put(CallContext.Value.ROLE, context.role());
        values.put(
                CallContext.Value.USER,
                Objects.requireNonNullElse(
                        context.session().identity().caller(), context.view().user()));
        values.put(CallContext.Value.SESSION, Long.toString(context.session().id()));
        values.put(CallContext.Value.STATEMENT, context.sql());
        context.view()
                .currentWarehouse()
                .ifPresent(warehouse -> values.put(CallContext.Value.WAREHOUSE, warehouse.name()));
        context.session().transaction().ifPresent(open -> values.put(CallContext.Value.TRANSACTION, open.id()));
        return values;
    }

    @Override
    public Optional<Instant> commitTime(String id) {
        return context.session().past().byId(id).map(past -> Micros.toInstant(past.stamp()));
    }

    @Override
    public Optional<Instant> offsetTime(CatalogObject stream) {
        return Optional.of(
                Micros.toInstant(queries.streams(context).offset(stream.id()).stamp()));
    }

    @Override
    public Optional<List<List<@Nullable Object>>> rows(Plan query) {
        return Optional.of(queries.query(context, query).values());
    }

    @Override
    public Optional<Expr> parameter(int number) {
        return context.values().value(number);
    }

    @Override
    public Optional<Plan> parameterRows() {
        return context.values().rows();
    }

    @Override
    public Optional<Expr.Literal> local(Name name, boolean marked) {
        return context.values().locals().find(name, marked);
    }

    @Override
    public Optional<Expr.Literal> variable(String name) {
        return Optional.ofNullable(context.session().scope().variables().get(name));
    }

    @Override
    public Optional<Expr> function(String name, List<Expr> arguments) {
        return queries.functions().function(name).map(answer -> answer.of(context, arguments));
    }

    @Override
    public boolean answers(String function) {
        return queries.functions().function(function).isPresent();
    }

    @Override
    public Optional<Plan> tableFunction(String name, List<Expr> arguments) {
        return queries.functions().tableFunction(name).map(answer -> answer.of(context, arguments));
    }

    @Override
    public Plan stagedFiles(Relation.Staged files) {
        return queries.functions().stagedFiles().apply(context, files);
    }
}
