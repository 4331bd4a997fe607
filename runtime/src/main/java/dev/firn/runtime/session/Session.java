package dev.firn.runtime.session;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.consent.CallStack;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Expr;
import dev.firn.runtime.node.AccountDefaults;
import dev.firn.runtime.node.Engine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What lasts from one statement of a connection to the next. One thread uses it at a time. */
public final class Session implements AutoCloseable {
    private static final AtomicLong IDS = new AtomicLong(System.currentTimeMillis() * 1000);

    private final long id = IDS.incrementAndGet();
    private final Engine engine;
    private final Handlers handlers;
    private final Temporaries temporaries = new Temporaries();
    private SessionParameters parameters = new SessionParameters();
    private final RepeatedStatement repeated = new RepeatedStatement();
    private PastStatements past = new PastStatements();
    private Map<String, Expr.Literal> variables = new TreeMap<>();
    private @Nullable String database = AccountDefaults.DATABASE;
    private @Nullable String schema = AccountDefaults.SCHEMA;
    private String warehouse = AccountDefaults.WAREHOUSE;
    private @Nullable Transaction transaction;
    /** While a procedure runs, the transaction that its caller had open. */
    private @Nullable Transaction callers;

    private Identity identity;
    private volatile boolean recorded = true;
    private @Nullable Submission expected;
    private @Nullable String lent;
    private @Nullable RunningTask task;
    private CallStack calls = CallStack.EMPTY;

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
        user.options()
                .get(OptionKey.DEFAULT_WAREHOUSE)
                .ifPresent(name -> warehouse = SqlParser.name(name).last());
        user.options().get(OptionKey.DEFAULT_NAMESPACE).ifPresent(name -> {
            List<String> parts = SqlParser.name(name).parts();
            database = parts.get(0);
            schema = parts.size() > 1 ? parts.get(1) : AccountDefaults.SCHEMA;
        });
    }

    /** A new session with this one's role, schema, warehouse and parameters. */
    public Session copy() {
        Session copy = new Session(engine, handlers, identity);
        copy.database = database;
        copy.schema = schema;
        copy.warehouse = warehouse;
        copy.parameters = parameters.copy();
        return copy;
    }

    /** Whether the statements from now on go into the query history. They do unless this says otherwise. */
    public void recordInHistory(boolean record) {
        recorded = record;
    }

    boolean isRecorded() {
        return recorded;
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

    /** Makes this the session of a task, which without a warehouse runs on none. There is no run while only its WHEN is tested. */
    public void serve(CatalogObject object, @Nullable RunningTask run, Optional<String> onWarehouse) {
        calls = CallStack.of(object);
        task = run;
        warehouse = onWarehouse.orElse("");
    }

    public Optional<RunningTask> task() {
        return Optional.ofNullable(task);
    }

    boolean isServerless() {
        return warehouse.isEmpty();
    }

    public Temporaries temporaries() {
        return temporaries;
    }

    public SessionParameters parameters() {
        return parameters;
    }

    RepeatedStatement repeated() {
        return repeated;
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
                schema = catalog.find(object.id(), ObjectKind.SCHEMA, AccountDefaults.SCHEMA)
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
        schema = inSchema.orElse(inDatabase.isPresent() ? AccountDefaults.SCHEMA : schema);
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
        schema = AccountDefaults.INFORMATION_SCHEMA;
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

    /** Does nothing inside a transaction, unless that is a caller's: a procedure's own stands beside it. */
    public void begin() {
        if (!hasOwnTransaction()) {
            transaction = new Transaction(engine, callers);
        }
    }

    private boolean hasOwnTransaction() {
        return transaction != null && !transaction.equals(callers);
    }

    /** Takes the transaction that is to end. */
    private @Nullable Transaction ending() {
        if (callers != null && !hasOwnTransaction()) {
            throw new SqlException(
                    ErrorCode.TRANSACTION_SCOPE,
                    "The open transaction began outside this procedure, so COMMIT, ROLLBACK and DDL cannot end it here. End it before the CALL.");
        }
        Transaction own = transaction;
        transaction = callers;
        return own;
    }

    public CallStack calls() {
        return calls;
    }

    /** Runs a procedure, which must end the transactions that it begins, and cannot end its caller's. */
    public <T> T inOwnScope(CallStack inside, Supplier<T> procedure) {
        CallStack outside = calls;
        calls = inside;
        Transaction outer = callers;
        callers = transaction;
        try {
            T result = procedure.get();
            if (hasOwnTransaction()) {
                throw new SqlException(
                        ErrorCode.TRANSACTION_SCOPE,
                        "It left its transaction open, which was rolled back. End it with COMMIT.");
            }
            return result;
        } finally {
            Transaction left = hasOwnTransaction() ? transaction : null;
            transaction = callers;
            callers = outer;
            calls = outside;
            Optional.ofNullable(left).ifPresent(Transaction::close);
        }
    }

    /** The id of the caller's warehouse, which a procedure may use whatever its owner's rights. */
    Optional<String> lentWarehouse() {
        return Optional.ofNullable(lent);
    }

    boolean lends(CatalogObject candidate) {
        return candidate.id().equals(lent);
    }

    /** Does work in an object's own schema, with variables and past results of its own. What it uses or alters is undone. */
    <T> T apart(Catalog catalog, CatalogObject object, Optional<CatalogObject> lending, Supplier<T> work) {
        String oldLent = lent;
        PastStatements oldPast = past;
        String oldDatabase = database;
        String oldSchema = schema;
        String oldWarehouse = warehouse;
        SessionParameters oldParameters = parameters;
        Map<String, Expr.Literal> oldVariables = variables;
        use(catalog, catalog.byId(object.parent()).orElseThrow());
        parameters = parameters.copy();
        variables = new TreeMap<>();
        past = new PastStatements();
        lent = lending.map(CatalogObject::id).orElse(null);
        try {
            return work.get();
        } finally {
            past.clear();
            past = oldPast;
            lent = oldLent;
            database = oldDatabase;
            schema = oldSchema;
            warehouse = oldWarehouse;
            parameters = oldParameters;
            variables = oldVariables;
        }
    }

    /** Commits the open transaction in the given way, if there is one. It ends even if this fails. */
    void commit(Consumer<Transaction> commit) {
        try (Transaction ending = ending()) {
            Optional.ofNullable(ending).ifPresent(commit);
        }
    }

    public void rollback() {
        Optional.ofNullable(ending()).ifPresent(Transaction::close);
    }

    @Override
    public void close() {
        try {
            rollback();
        } finally {
            past.clear();
            temporaries.update(catalog -> Catalog.EMPTY, identity);
        }
    }
}
