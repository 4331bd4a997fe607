package dev.firn.runtime.session;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.plan.Expr;
import dev.firn.runtime.node.AccountDefaults;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * What a session's statements mean: who runs them, where bare names are looked up, and the parameters and variables. USE,
 * SET and ALTER SESSION replace a session's scope, and a procedure that runs as its owner has one of its own.
 *
 * @param database the name last used. It may have been dropped since, as may the schema and the warehouse
 * @param warehouse empty for a task that runs without one
 * @param lentWarehouse the id of the caller's warehouse, which a procedure may use whatever its owner's rights
 * @param past the results that RESULT_SCAN can read in this scope
 */
public record SessionScope(
        Identity identity,
        Optional<String> database,
        Optional<String> schema,
        String warehouse,
        Optional<String> lentWarehouse,
        SessionParameters parameters,
        PSortedMap<String, Expr.Literal> variables,
        PastStatements past) {
    private static final Optional<String> PUBLIC = Optional.of(AccountDefaults.SCHEMA);

    /** Where a new session starts. */
    static SessionScope of(Identity identity) {
        return new SessionScope(
                identity,
                Optional.of(AccountDefaults.DATABASE),
                PUBLIC,
                AccountDefaults.WAREHOUSE,
                Optional.empty(),
                SessionParameters.DEFAULT,
                TreePMap.empty(),
                new PastStatements());
    }

    /** The same role, schema, warehouse and parameters, without the variables and past results. */
    SessionScope fresh(Optional<String> lent) {
        return new SessionScope(
                identity, database, schema, warehouse, lent, parameters, TreePMap.empty(), new PastStatements());
    }

    public SessionScope as(Identity other) {
        return new SessionScope(other, database, schema, warehouse, lentWarehouse, parameters, variables, past);
    }

    public SessionScope with(SessionParameters changed) {
        return new SessionScope(identity, database, schema, warehouse, lentWarehouse, changed, variables, past);
    }

    public SessionScope withVariables(PSortedMap<String, Expr.Literal> changed) {
        return new SessionScope(identity, database, schema, warehouse, lentWarehouse, parameters, changed, past);
    }

    public SessionScope on(String otherWarehouse) {
        return new SessionScope(identity, database, schema, otherWarehouse, lentWarehouse, parameters, variables, past);
    }

    private SessionScope in(Optional<String> otherDatabase, Optional<String> otherSchema) {
        return new SessionScope(
                identity, otherDatabase, otherSchema, warehouse, lentWarehouse, parameters, variables, past);
    }

    /** Goes by names, which need not exist: what relies on one then fails, as it does after a DROP. */
    public SessionScope startingIn(
            Optional<String> inDatabase, Optional<String> inSchema, Optional<String> onWarehouse) {
        return in(inDatabase.or(this::database), inSchema.or(() -> inDatabase.isPresent() ? PUBLIC : schema))
                .on(onWarehouse.orElse(warehouse));
    }

    /** Makes a database, schema or warehouse current. A database brings its PUBLIC schema, if it has one. */
    public SessionScope using(Catalog catalog, CatalogObject object) {
        return switch (object.kind()) {
            case WAREHOUSE -> on(object.name());
            case DATABASE ->
                in(
                        Optional.of(object.name()),
                        catalog.find(object.id(), ObjectKind.SCHEMA, AccountDefaults.SCHEMA)
                                .map(CatalogObject::name));
            case SCHEMA -> in(Optional.of(catalog.path(object).get(0)), Optional.of(object.name()));
            default -> throw new IllegalArgumentException(object.kind() + " cannot be current");
        };
    }

    /** Keeps the current objects current after one of them has been renamed. */
    public SessionScope following(Catalog before, Catalog after) {
        UnaryOperator<Optional<CatalogObject>> today = found -> found.flatMap(object -> after.byId(object.id()));
        SessionScope followed = in(
                        today.apply(databaseIn(before)).map(CatalogObject::name).or(this::database), schema)
                .on(today.apply(before.find(Catalog.ACCOUNT, ObjectKind.WAREHOUSE, warehouse))
                        .map(CatalogObject::name)
                        .orElse(warehouse))
                .as(identity.withRole(today.apply(before.find(Catalog.ACCOUNT, ObjectKind.ROLE, identity.role()))
                        .map(CatalogObject::name)
                        .orElse(identity.role())));
        return today.apply(schemaIn(before))
                .map(object -> followed.using(after, object))
                .orElse(followed);
    }

    Optional<CatalogObject> databaseIn(Catalog catalog) {
        return database.flatMap(name -> catalog.find(Catalog.ACCOUNT, ObjectKind.DATABASE, name));
    }

    Optional<CatalogObject> schemaIn(Catalog catalog) {
        return databaseIn(catalog)
                .flatMap(parent -> schema.flatMap(name -> catalog.find(parent.id(), ObjectKind.SCHEMA, name)));
    }

    boolean isLent(CatalogObject candidate) {
        return lentWarehouse.filter(candidate.id()::equals).isPresent();
    }
}
