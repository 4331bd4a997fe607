package dev.firn.runtime.session;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Expr;
import dev.firn.runtime.node.Account;
import dev.firn.runtime.node.Engine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What lasts from one statement of a connection to the next. One thread uses it at a time. */
public final class Session implements AutoCloseable {
    private static final AtomicLong IDS = new AtomicLong(System.currentTimeMillis() * 1000);

    private final long id = IDS.incrementAndGet();
    private final Engine engine;
    private final Handlers handlers;
    private final Temporaries temporaries = new Temporaries();
    private final Parameters parameters = new Parameters();
    private final PastStatements past = new PastStatements();
    private final Map<String, Expr.Literal> variables = new TreeMap<>();
    private @Nullable String database = Account.DATABASE;
    private @Nullable String schema = Account.SCHEMA;
    private String warehouse = Account.WAREHOUSE;
    private @Nullable Transaction transaction;
    private Identity identity;
    private @Nullable Submission expected;

    public Session(Engine engine, Handlers handlers, Identity identity) {
        this.identity = identity;
        this.engine = engine;
        this.handlers = handlers;
        if (identity.origin() == Identity.Origin.LOGIN) {
            identity.userIn(engine.node().catalogs().current())
                    .ifPresent(user -> useDefaults((Definition.User) user.definition()));
        }
    }

    private void useDefaults(Definition.User user) {
        Optional.ofNullable(user.options().get(Definition.User.DEFAULT_WAREHOUSE))
                .ifPresent(name -> warehouse = SqlParser.name(name).last());
        Optional.ofNullable(user.options().get(Definition.User.DEFAULT_NAMESPACE))
                .ifPresent(name -> {
                    List<String> parts = SqlParser.name(name).parts();
                    database = parts.get(0);
                    schema = parts.size() > 1 ? parts.get(1) : Account.SCHEMA;
                });
    }

    public Identity identity() {
        return identity;
    }

    void assume(Identity other) {
        identity = other;
    }

    public long id() {
        return id;
    }

    Engine engine() {
        return engine;
    }

    Handlers handlers() {
        return handlers;
    }

    public Temporaries temporaries() {
        return temporaries;
    }

    public Parameters parameters() {
        return parameters;
    }

    public PastStatements past() {
        return past;
    }

    /** By name, in order. SET and UNSET change this map. */
    public Map<String, Expr.Literal> variables() {
        return variables;
    }

    /** The name last used. The database may have been dropped since, as may the schema and the warehouse. */
    public Optional<String> database() {
        return Optional.ofNullable(database);
    }

    public Optional<String> schema() {
        return Optional.ofNullable(schema);
    }

    public String warehouse() {
        return warehouse;
    }

    /** Makes a database, schema or warehouse current. A database brings its PUBLIC schema, if it has one. */
    public void use(Catalog catalog, CatalogObject object) {
        switch (object.kind()) {
            case WAREHOUSE -> warehouse = object.name();
            case DATABASE -> {
                database = object.name();
                schema = catalog.find(object.id(), ObjectKind.SCHEMA, Account.SCHEMA)
                        .map(CatalogObject::name)
                        .orElse(null);
            }
            case SCHEMA -> {
                database = catalog.path(object).get(0);
                schema = object.name();
            }
            default -> throw new IllegalArgumentException(object.kind() + " cannot be current");
        }
    }

    /** Where a client asked to start. As after a DROP, a name need not exist: what relies on it then fails. */
    public void startIn(Optional<String> inDatabase, Optional<String> inSchema, Optional<String> onWarehouse) {
        database = inDatabase.orElse(database);
        schema = inSchema.orElse(inDatabase.isPresent() ? Account.SCHEMA : schema);
        warehouse = onWarehouse.orElse(warehouse);
    }

    /** Announces the next statement. */
    public void expect(Submission next) {
        expected = next;
    }

    Optional<Submission> takeExpected() {
        Optional<Submission> next = Optional.ofNullable(expected);
        expected = null;
        return next;
    }

    public void useInformationSchema(CatalogObject ofDatabase) {
        database = ofDatabase.name();
        schema = Account.INFORMATION_SCHEMA;
    }

    /** Keeps the current objects current under their new names. */
    public void follow(Catalog before, Catalog after) {
        UnaryOperator<Optional<CatalogObject>> today = found -> found.flatMap(object -> after.byId(object.id()));
        Optional<CatalogObject> oldDatabase =
                database().flatMap(name -> before.find(Catalog.ACCOUNT, ObjectKind.DATABASE, name));
        Optional<CatalogObject> oldSchema = oldDatabase.flatMap(
                parent -> schema().flatMap(name -> before.find(parent.id(), ObjectKind.SCHEMA, name)));
        today.apply(before.find(Catalog.ACCOUNT, ObjectKind.WAREHOUSE, warehouse))
                .ifPresent(object -> use(after, object));
        today.apply(before.find(Catalog.ACCOUNT, ObjectKind.ROLE, identity.role()))
                .ifPresent(role -> identity = identity.withRole(role.name()));
        today.apply(oldDatabase).ifPresent(object -> database = object.name());
        today.apply(oldSchema).ifPresent(object -> use(after, object));
    }

    public Optional<Transaction> transaction() {
        return Optional.ofNullable(transaction);
    }

    /** Does nothing inside a transaction. */
    public void begin() {
        if (transaction == null) {
            transaction = new Transaction(engine);
        }
    }

    /** Commits the open transaction, if there is one, and gives its stamp if it wrote. It ends even if this fails. */
    OptionalLong commit() {
        try (Transaction ending = transaction) {
            transaction = null;
            return ending == null ? OptionalLong.empty() : ending.commit();
        }
    }

    public void rollback() {
        Optional<Transaction> ending = transaction();
        transaction = null;
        ending.ifPresent(Transaction::close);
    }

    @Override
    public void close() {
        try {
            rollback();
        } finally {
            past.clear();
            temporaries.update(catalog -> Catalog.EMPTY);
        }
    }
}
