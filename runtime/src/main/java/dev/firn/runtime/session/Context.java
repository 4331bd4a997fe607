package dev.firn.runtime.session;

import dev.firn.actors.node.Node;
import dev.firn.actors.protocol.RequestId;
import dev.firn.persistence.arrow.Spool;
import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.stage.Downloads;
import dev.firn.planner.bind.Binder;
import dev.firn.planner.bind.BindingContext;
import dev.firn.planner.bind.Names;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Grantees;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.Undropping;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.parse.Secrets;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Relation;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.syntax.Transfer;
import dev.firn.planner.type.Micros;
import dev.firn.planner.type.Settings;
import dev.firn.runtime.node.Account;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.worker.FollowingColumns;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One running statement: its view of the catalog, its clock, and its way to be cancelled. */
public final class Context implements BindingContext {
    /** A loop could make any number. */
    private static final int MAX_NOTICES = 100;

    private final Session session;
    private final String sql;
    private final String queryId;
    private final Optional<Submission> submission;
    private final Cancellation cancellation = new Cancellation();
    private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
    private final Set<String> notices = new LinkedHashSet<>();
    private final List<CatalogObject> revealed = new ArrayList<>();
    private final Supplied supplied = new Supplied();
    private final List<Runnable> endings = new ArrayList<>();
    private final long startedAt;
    private final Usage usage;
    private Bindings bindings = Bindings.NONE;
    private volatile @Nullable Context inner;
    private Locals locals = Locals.NONE;
    private int depth;
    private volatile String activity = "Running";
    private @Nullable Statement outermost;
    private long stamp;
    private int commits;
    private @Nullable Catalog lasting;
    private @Nullable Catalog seen;
    private @Nullable Statement admitted;
    private @Nullable Consumption consumption;

    public Context(Session session, String sql) {
        this.session = session;
        this.sql = Secrets.masked(sql);
        this.startedAt = session.engine().node().now();
        this.stamp = startedAt;
        this.submission = session.takeExpected();
        this.queryId = submission
                .map(Submission::queryId)
                .orElseGet(() -> UUID.randomUUID().toString());
        submission.ifPresent(sent -> sent.onStart().accept(this));
        this.usage = new Usage(this);
    }

    /** Gives the bind parameters their values. */
    public void bind(Bindings values) {
        bindings = values;
    }

    public SqlParser.Parsed parse(SqlText text) {
        try {
            SqlParser.Parsed parsed = SqlParser.parse(text, this::variableText);
            outermost = Objects.requireNonNullElse(outermost, parsed.statement());
            return parsed;
        } catch (SqlException e) {
            if (e.code() == ErrorCode.SYNTAX && !Secrets.masked(text.sql()).equals(text.sql())) {
                throw new SqlException(
                        ErrorCode.SYNTAX,
                        "Syntax error. The text is not repeated here, as it may hold a password.",
                        e.problem().position());
            }
            throw e;
        }
    }

    public Rows parseAndRun(SqlText text) {
        return timed(() -> {
            SqlParser.Parsed parsed = parse(text);
            Bindings.checkCount(parsed.parameters(), bindings.values().size());
            return run(parsed.statement());
        });
    }

    /** Runs the statement within the session's time limit, and remembers it. */
    public Rows timed(Supplier<Rows> statement) {
        long limit = session.parameters().statementTimeoutSeconds();
        CompletableFuture<Boolean> late =
                new CompletableFuture<Boolean>().completeOnTimeout(true, limit, TimeUnit.SECONDS);
        var unused = late.thenRun(this::cancel);
        Rows result = null;
        Problem problem = null;
        try {
            usage.begin();
            result = statement.get();
            return result;
        } catch (SqlException e) {
            SqlException failure = e.code() == ErrorCode.CANCELLED && late.isDone()
                    ? new SqlException(
                            ErrorCode.TIMEOUT,
                            "The statement was cancelled after " + limit
                                    + " s. Raise STATEMENT_TIMEOUT_IN_SECONDS to let it run.")
                    : e;
            problem = failure.problem();
            throw failure;
        } finally {
            late.cancel(false);
            usage.end(result, problem);
            session.past().add(new PastStatements.Past(queryId, result, stamp));
        }
    }

    public Rows run(Statement statement) {
        cancellation.check();
        usage.runs(statement);
        admit(statement);
        admitted = statement;
        if (!session.parameters().autocommit()
                && (statement instanceof Dml || statement instanceof Transfer.CopyIntoTable)) {
            session.begin();
        }

        return session.handlers().run(this, statement);
    }

    /** Refuses a statement that the role may not run. */
    public void admit(Statement statement) {
        session.handlers().guard().admit(this, statement);
    }

    /** Checks the running statement against today's catalog, after a wait in which its names may have moved. */
    void admitAgain() {
        forgetCatalog();
        if (admitted != null) {
            session.handlers().guard().admit(this, admitted);
        }
    }

    /** Makes the session act for another identity from now on. */
    public void assume(Identity identity) {
        session.assume(identity);
        forgetCatalog();
    }

    /** Runs a procedure with its owner's rights, on the caller's warehouse, and apart from the rest of the session. */
    public <T> T apart(CatalogObject procedure, Supplier<T> work) {
        Optional<CatalogObject> warehouse = currentWarehouse()
                .filter(found -> session.lends(found) || catalog().rights().allows(Privilege.USAGE, found));
        return asOwnerOf(procedure, () -> session.apart(catalog(), procedure, warehouse, work));
    }

    /** Does work with the rights of an object's owner, and then goes back to the caller's. */
    public <T> T asOwnerOf(CatalogObject object, Supplier<T> work) {
        Identity caller = session.identity();
        assume(Identity.ownerOf(catalog(), object).calledBy(Objects.requireNonNullElse(caller.caller(), user())));
        try {
            return work.get();
        } finally {
            assume(caller);
        }
    }

    /** The name of the role in use. */
    public String role() {
        return lastingCatalog().viewer().orElseThrow().role();
    }

    public String user() {
        return session.identity().userName(lastingCatalog());
    }

    /** Any role of the user will do, since the files would be one USE ROLE away. */
    public void checkHostFiles(Position position) {
        Names.check(session.identity().withSecondaryRoles(true).view(catalog()), Privilege.HOST_FILES, position);
    }

    /** What an ALTER is about, which for a warehouse or a user may be left out. */
    public Name nameOrCurrent(Alter alter) {
        return alter.name() != null
                ? alter.name()
                : Name.of(alter.kind() == ObjectKind.USER ? user() : session.warehouse(), alter.position());
    }

    /** Runs a part of this statement that has a result of its own, which later parts can scan. */
    public void runPart(Statement statement) {
        Rows result = run(statement);
        session.past().add(new PastStatements.Past(UUID.randomUUID().toString(), result, stamp));
    }

    /** Runs a statement within this one, as a block does. It has its own clock and catalog, and is cancelled with this one. */
    public <T> T nested(String text, Function<Context, T> statement) {
        Context nested = new Context(session, text);
        nested.depth = depth + 1;
        inner = nested;
        try {
            cancellation.check();
            return statement.apply(nested);
        } finally {
            inner = null;
            nested.end();
            nested.notices.stream()
                    .limit(Math.max(0, MAX_NOTICES - notices.size()))
                    .forEach(notices::add);
            stamp = Math.max(stamp, nested.stamp);
            forgetCatalog();
        }
    }

    /** How many statements this one runs within. */
    public int depth() {
        return depth;
    }

    /** False while the statement is only described or explained. */
    boolean takesEffect() {
        return admitted == null ? depth > 0 : !(admitted instanceof Statement.Explain);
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

    /** Takes over a holder's duty to close a spool. */
    public void closeAtEnd(Spool spool) {
        endings.add(spool::close);
    }

    /** For the local copies of staged objects, which last as long as this statement. */
    public Downloads newDownloads() {
        Downloads downloads = new Downloads(engine().deployment().local().resolve("scratch"));
        endings.add(downloads::close);
        return downloads;
    }

    /** Frees the results that nobody else holds. */
    public void end() {
        endings.forEach(Runnable::run);
        endings.clear();
    }

    public Session session() {
        return session;
    }

    public Engine engine() {
        return session.engine();
    }

    public Node node() {
        return engine().node();
    }

    /** The statement's text, without any password that it sets. */
    public String sql() {
        return sql;
    }

    /** None until the text has been parsed. */
    public Optional<Statement> statement() {
        return Optional.ofNullable(outermost);
    }

    /** None unless the statement came from a server's client. */
    public Optional<Submission> submission() {
        return submission;
    }

    public String queryId() {
        return queryId;
    }

    /** The statement's clock. */
    public long startedAt() {
        return startedAt;
    }

    public void cancel() {
        cancellation.cancel();
        cancelled.complete(true);
        Optional.ofNullable(inner).ifPresent(Context::cancel);
    }

    /** For executor work. */
    public Cancellation cancellation() {
        return cancellation;
    }

    /** For waits on actors. */
    public CompletionStage<?> cancelled() {
        return cancelled;
    }

    /** Tells the user something that is no failure. */
    public void notice(String notice) {
        notices.add(notice);
    }

    public List<String> notices() {
        return List.copyOf(notices);
    }

    /** Says what the statement is doing now, in a few words for a progress line. */
    public void activity(String words) {
        activity = words;
    }

    public String activity() {
        Context running = inner;
        return running == null ? activity : running.activity();
    }

    /** The account's lasting objects, hidden ones included. Nothing found here may be shown or used unchecked. */
    public Catalog unguardedCatalog() {
        return lastingCatalog().unguardedIn(session.identity().account());
    }

    /** A session's temporary objects cannot stand in for what another role's text reads. */
    @Override
    public Catalog catalogInside(CatalogObject object) {
        boolean own = object.owner().equals(role()) && !catalog().rights().isForeign(object);
        return (own || session.temporaries().holds(object.id()) ? catalog() : lastingCatalog()).seenByOwnerOf(object);
    }

    /** What the role sees without the session's temporary objects. */
    public Catalog lastingCatalog() {
        if (lasting == null) {
            lasting = session.identity().view(node().catalogs().current());
        }
        return lasting;
    }

    /** What the role sees, as of the statement's start, or its own last change or wait for a lease. */
    @Override
    public Catalog catalog() {
        if (seen == null) {
            Catalog catalog = session.temporaries().over(lastingCatalog(), session.identity());
            for (CatalogObject object : revealed) {
                catalog = catalog.with(object);
            }
            seen = catalog;
        }
        return seen;
    }

    /** Lets this statement alone see an object that is not published yet. */
    public void reveal(CatalogObject object) {
        revealed.add(object);
        seen = null;
    }

    /** Looks at the catalog afresh from now on. */
    void forgetCatalog() {
        lasting = null;
        seen = null;
    }

    /** Changes the session's temporary objects, or else the account's catalog. The function may run twice. */
    public void change(boolean temporary, UnaryOperator<Catalog> change) {
        cancellation.check();
        if (temporary) {
            session.temporaries().update(change);
        } else {
            String account = session.identity().account();
            String heir = role();
            node().catalogs().update(catalog -> {
                Catalog changed = change.apply(catalog.unguardedIn(account)).unguardedIn(Catalog.ACCOUNT);
                Catalog kept = Undropping.follow(catalog, changed, node().now());
                return FollowingColumns.follow(catalog, Grantees.follow(catalog, kept, account, heir));
            });
            lasting = null;
        }
        seen = null;
    }

    /** Commits the session's transaction if one is open, as COMMIT and every DDL statement do. */
    public void commit() {
        session.commit(this::commit);
    }

    /** A client's request commits once, however often and to whichever nodes it is sent. */
    void commit(Transaction transaction) {
        int ordinal = commits++;
        try {
            transaction
                    .commit(submission.map(sent -> sent.retryKey(ordinal)).orElse(RequestId.NO_KEY))
                    .ifPresent(this::committedAt);
        } catch (SqlException e) {
            if (e.code() != ErrorCode.ALREADY_APPLIED) {
                throw e;
            }
            notice(e.getMessage() + " Nothing more was written; the counts are those of the repetition.");
        }
    }

    /** Of the statement's commit, or else of its start. */
    public long stamp() {
        return stamp;
    }

    void committedAt(long commitStamp) {
        stamp = commitStamp;
    }

    /** Present while the statement writes, and so consumes the streams that it reads. */
    Optional<Consumption> consumption() {
        return Optional.ofNullable(consumption);
    }

    void consumption(@Nullable Consumption current) {
        consumption = current;
    }

    public Usage usage() {
        return usage;
    }

    public Supplied supplied() {
        return supplied;
    }

    public Binder binder() {
        return new Binder(this);
    }

    public Names names() {
        return new Names(this);
    }

    /** Runs plans. */
    public Execution execution() {
        return new Execution(this);
    }

    @Override
    public Optional<String> database() {
        return session.database().filter(name -> currentDatabase().isPresent());
    }

    @Override
    public Optional<String> schema() {
        return session.schema()
                .filter(name -> name.equals(Account.INFORMATION_SCHEMA)
                        || currentSchema().isPresent());
    }

    public Optional<CatalogObject> currentDatabase() {
        return session.database().flatMap(name -> catalog().find(Catalog.ACCOUNT, ObjectKind.DATABASE, name));
    }

    public Optional<CatalogObject> currentSchema() {
        return currentDatabase()
                .flatMap(database ->
                        session.schema().flatMap(name -> catalog().find(database.id(), ObjectKind.SCHEMA, name)));
    }

    public Optional<CatalogObject> currentWarehouse() {
        return catalog()
                .find(Catalog.ACCOUNT, ObjectKind.WAREHOUSE, session.warehouse())
                .or(() -> session.lentWarehouse().flatMap(catalog()::byId));
    }

    public CatalogObject requireWarehouse() {
        return currentWarehouse()
                .map(warehouse ->
                        session.lends(warehouse) ? warehouse : names().check(Privilege.USAGE, warehouse, null))
                .orElseThrow(() -> new SqlException(
                        ErrorCode.NO_WAREHOUSE,
                        "No active warehouse: " + Name.spell(session.warehouse())
                                + " does not exist or not authorized. Select another with USE WAREHOUSE."));
    }

    @Override
    public Settings settings() {
        return session.parameters().settings();
    }

    @Override
    public Map<CallContext.Value, String> values() {
        Map<CallContext.Value, String> values = new HashMap<>(BindingContext.super.values());
        values.put(
                CallContext.Value.ROLES,
                Json.write(List.copyOf(
                        lastingCatalog().viewer().orElseThrow().roles().keySet())));
        values.put(CallContext.Value.ROLE, role());
        values.put(
                CallContext.Value.USER,
                Objects.requireNonNullElse(session.identity().caller(), user()));
        values.put(CallContext.Value.SESSION, Long.toString(session.id()));
        values.put(CallContext.Value.STATEMENT, sql);
        currentWarehouse().ifPresent(warehouse -> values.put(CallContext.Value.WAREHOUSE, warehouse.name()));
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
                Micros.toInstant(new StreamReads(this).offset(stream.id()).stamp()));
    }

    @Override
    public Optional<List<List<@Nullable Object>>> rows(Plan query) {
        return Optional.of(execution().query(query).values());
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
        return session.handlers().function(name).map(answer -> answer.of(this, arguments));
    }

    @Override
    public Optional<Plan> tableFunction(String name, List<Expr> arguments) {
        return session.handlers().tableFunction(name).map(answer -> answer.of(this, arguments));
    }

    @Override
    public Plan stagedFiles(Relation.Staged files) {
        return session.handlers()
                .stagedFiles()
                .map(reader -> reader.apply(this, files))
                .orElseGet(() -> BindingContext.super.stagedFiles(files));
    }
}
