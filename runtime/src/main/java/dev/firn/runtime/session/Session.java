package dev.firn.runtime.session;

import dev.firn.actors.node.Node;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.consent.CallStack;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.transaction.Transaction;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What lasts from one statement of a connection to the next. One thread uses it at a time. */
public final class Session implements AutoCloseable {
    private static final AtomicLong IDS = new AtomicLong(System.currentTimeMillis() * 1000);

    private record Sight(Catalog whole, Identity identity, Catalog seen) {}

    private final long id = IDS.incrementAndGet();
    private final Engine engine;
    private final Temporaries temporaries = new Temporaries();
    private final RepeatedStatement repeated = new RepeatedStatement();
    private volatile SessionScope scope;
    private volatile boolean recorded = true;
    private @Nullable Sight sight;
    private @Nullable Transaction transaction;

    /** While a procedure runs, the transaction that its caller had open. */
    private @Nullable Transaction callers;

    private @Nullable RunningTask task;
    private CallStack calls = CallStack.EMPTY;

    private Session(Engine engine, SessionScope scope) {
        this.engine = engine;
        this.scope = scope;
    }

    /** A user who has logged in starts in their default namespace, and on their default warehouse. */
    public static Session open(Engine engine, Identity identity) {
        Optional<CatalogObject> user = identity.origin() == Identity.Origin.LOGIN
                ? identity.userIn(engine.node().catalogs().current())
                : Optional.empty();
        Function<OptionKey<String>, Optional<Name>> chosen = key -> user.flatMap(found ->
                        ((Definition.User) found.definition()).options().get(key))
                .map(SqlParser::name);
        Optional<List<String>> namespace =
                chosen.apply(OptionKey.DEFAULT_NAMESPACE).map(Name::parts);
        return new Session(
                engine,
                SessionScope.of(identity)
                        .startingIn(
                                namespace.map(parts -> parts.get(0)),
                                namespace.flatMap(
                                        parts -> parts.stream().skip(1).findFirst()),
                                chosen.apply(OptionKey.DEFAULT_WAREHOUSE).map(Name::last)));
    }

    /**
     * The session of a task or an alert: as its owner, in its schema, and on its warehouse or on none.
     *
     * @param run none while only its WHEN is tested
     */
    public static Session ofTask(
            Engine engine, Catalog catalog, CatalogObject task, Optional<String> warehouse, @Nullable RunningTask run) {
        Session session = new Session(
                engine,
                SessionScope.of(Identity.ownerOf(catalog, task))
                        .using(catalog, catalog.byId(task.parent()).orElseThrow())
                        .on(warehouse.orElse("")));
        session.calls = CallStack.of(task);
        session.task = run;
        return session;
    }

    /** A new session with this one's role, schema, warehouse and parameters. */
    public Session copy() {
        return new Session(engine, scope.fresh(Optional.empty()));
    }

    public long id() {
        return id;
    }

    Node node() {
        return engine.node();
    }

    public SessionScope scope() {
        return scope;
    }

    public void change(UnaryOperator<SessionScope> change) {
        scope = change.apply(scope);
    }

    public Identity identity() {
        return scope.identity();
    }

    /** The catalog as the session's identity sees it. It is worked out again only when either has changed. */
    Catalog view(Catalog whole) {
        Sight last = sight;
        Identity identity = identity();
        if (last == null || !last.whole().equals(whole) || !last.identity().equals(identity)) {
            last = new Sight(whole, identity, identity.view(whole));
            sight = last;
        }
        return last.seen();
    }

    public SessionParameters parameters() {
        return scope.parameters();
    }

    public PastStatements past() {
        return scope.past();
    }

    /** Whether the statements from now on go into the query history. They do unless this says otherwise. */
    public void recordInHistory(boolean record) {
        recorded = record;
    }

    boolean isRecorded() {
        return recorded;
    }

    public Optional<RunningTask> task() {
        return Optional.ofNullable(task);
    }

    public Temporaries temporaries() {
        return temporaries;
    }

    public RepeatedStatement repeated() {
        return repeated;
    }

    public Optional<Transaction> transaction() {
        return Optional.ofNullable(transaction);
    }

    /** A transaction for one operation alone, which must close it. */
    public Transaction newTransaction() {
        return new Transaction(engine, null);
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
            past().clear();
            temporaries.update(catalog -> Catalog.EMPTY, identity());
        }
    }
}
