package dev.firn.runtime.session;

import dev.firn.actors.node.Node;
import dev.firn.persistence.executor.Cancellation;
import dev.firn.planner.bind.Binder;
import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.Secrets;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.MultiTableInsert;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.syntax.Transfer;
import dev.firn.planner.type.Settings;
import dev.firn.runtime.node.Engine;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One running statement: its course from text to result, and the parts that its handler works with. */
public final class Context {
    /** A loop could make any number. */
    private static final int MAX_NOTICES = 100;

    private final Session session;
    private final String sql;
    private final String queryId;
    private final Optional<Submission> submission;
    private final Cancellation cancellation = new Cancellation();
    private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
    private final Set<String> notices = new LinkedHashSet<>();
    private final ExternalRows supplied = new ExternalRows();
    private final List<Runnable> endings = new ArrayList<>();
    private final long startedAt;
    private final StatementMetrics usage;
    private final CatalogView view;
    private final SessionBinding binding;
    private volatile @Nullable Context inner;
    private int depth;
    private volatile String activity = "Running";
    private @Nullable Statement outermost;
    private long stamp;

    private @Nullable Statement admitted;
    private @Nullable Consumption consumption;

    public Context(Session session, String sql) {
        this.session = session;
        this.view = new CatalogView(session, notices::add);
        this.binding = new SessionBinding(this, session);
        this.sql = Secrets.masked(sql);
        this.startedAt = session.engine().node().now();
        this.stamp = startedAt;
        this.submission = session.takeExpected();
        this.queryId = submission
                .map(Submission::queryId)
                .orElseGet(() -> UUID.randomUUID().toString());
        submission.ifPresent(sent -> sent.onStart().accept(this));
        this.usage = new StatementMetrics(this);
    }

    /** Gives the bind parameters their values. */
    public void bind(BindValues values) {
        binding.bind(values);
    }

    public SqlParser.Parsed parse(SqlText text) {
        try {
            SqlParser.Parsed parsed = session.repeated().parse(text, binding::variableText);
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
            BindValues.checkCount(parsed.parameters(), binding.parameterCount());
            return run(parsed.statement());
        });
    }

    /** Runs the statement within the session's time limit, and remembers it. */
    public Rows timed(Supplier<Rows> statement) {
        Rows result = null;
        Problem problem = null;
        try {
            usage.begin();
            result = TimeLimit.within(
                    this,
                    session.parameters().statementTimeoutSeconds(),
                    "Raise STATEMENT_TIMEOUT_IN_SECONDS to let it run.",
                    () -> cancellation.scope().run(statement));
            return result;
        } catch (SqlException e) {
            problem = e.problem();
            throw e;
        } finally {
            usage.end(result, problem);
            session.past().add(queryId, result, stamp);
        }
    }

    public Rows run(Statement statement) {
        cancellation.check();
        usage.runs(statement);
        admit(statement);
        admitted = statement;
        if (!session.parameters().autocommit()
                && (statement instanceof Dml
                        || statement instanceof MultiTableInsert
                        || statement instanceof Transfer.CopyIntoTable)) {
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
        view.forget();
        if (admitted != null) {
            session.handlers().guard().admit(this, admitted);
        }
    }

    /** The name of the role in use. */
    public String role() {
        return view.role();
    }

    public String user() {
        return session.identity().userName(lastingCatalog());
    }

    /** Runs a part of this statement that has a result of its own, which later parts can scan. */
    public void runPart(Statement statement) {
        Rows result = run(statement);
        session.past().add(UUID.randomUUID().toString(), result, stamp);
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
            view.forget();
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

    /** Takes over the duty to free something, such as a spool, when the statement ends. */
    public void atEnd(Runnable release) {
        endings.add(release);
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

    /** What the role sees without the session's temporary objects. */
    public Catalog lastingCatalog() {
        return view.lasting();
    }

    /** What the role sees, as of the statement's start, or its own last change or wait for a lease. */
    public Catalog catalog() {
        return view.seen();
    }

    /** Changes the session's temporary objects, or else the account's catalog. The function may run twice. */
    public void change(boolean temporary, UnaryOperator<Catalog> change) {
        cancellation.check();
        view.change(temporary, change);
    }

    /** Commits the session's transaction if one is open, as COMMIT and every DDL statement do. */
    public void commit() {
        session.commit(this::commit);
    }

    /** Commits a transaction for this statement. */
    void commit(Transaction transaction) {
        transaction.commit().ifPresent(this::committedAt);
        transaction.notices().forEach(this::notice);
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

    public CatalogView view() {
        return view;
    }

    public SessionBinding binding() {
        return binding;
    }

    public StatementMetrics usage() {
        return usage;
    }

    public ExternalRows supplied() {
        return supplied;
    }

    public Binder binder() {
        return new Binder(binding);
    }

    public Names names() {
        return new Names(binding);
    }

    /** Runs plans. */
    public Execution execution() {
        return new Execution(this);
    }

    public Settings settings() {
        return session.parameters().settings();
    }
}
