package dev.firn.runtime.statement.ddl;

import dev.firn.actors.client.Catalogs;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.Grant;
import dev.firn.planner.catalog.Grantees;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.Provenance;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.catalog.StoredQuery;
import dev.firn.planner.consent.OwnershipTransfer;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Option;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.transaction.StreamConsumption;
import dev.firn.runtime.transaction.Transaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One CREATE. The object is built as an invisible draft, and then published in one change of the catalog. */
public final class Creation {
    private static final Set<ObjectKind> MAY_BE_TEMPORARY = Set.of(
            ObjectKind.TABLE,
            ObjectKind.VIEW,
            ObjectKind.STAGE,
            ObjectKind.FILE_FORMAT,
            ObjectKind.FUNCTION,
            ObjectKind.PROCEDURE);
    private static final Set<ObjectKind> MAY_BE_ALTERED = Set.of(
            ObjectKind.TASK,
            ObjectKind.ALERT,
            ObjectKind.DYNAMIC_TABLE,
            ObjectKind.VIEW,
            ObjectKind.WAREHOUSE,
            ObjectKind.DATABASE,
            ObjectKind.SCHEMA);

    private static final Set<ObjectKind> BECOME_CURRENT =
            Set.of(ObjectKind.DATABASE, ObjectKind.SCHEMA, ObjectKind.WAREHOUSE);

    private final Engine engine;
    private final QueryExecutor queries;
    private final OperationContext context;
    private final Create statement;
    private final StatementOptions options;
    private final String parent;
    private final @Nullable CatalogObject existing;
    private final String id;
    private long createdOn;
    private @Nullable String comment;
    private List<Grant> copiedGrants = List.of();
    private @Nullable Provenance carried;
    private final boolean copyGrants;
    private final List<String> remarks = new ArrayList<>();
    private final List<CatalogObject> parts = new ArrayList<>();
    private final Map<String, Catalogs.Draft> drafts = new HashMap<>();

    private Creation(Engine engine, QueryExecutor queries, OperationContext context, Create statement) {
        this.engine = engine;
        this.queries = queries;
        this.context = context;
        this.statement = statement;
        this.createdOn = context.startedAt();
        this.options =
                new StatementOptions(context, "CREATE " + statement.kind().keyword(), statement.options(), List.of());
        this.parent = context.names().parent(statement.kind(), statement.name());
        this.existing = holder(
                temporary()
                        ? context.session().temporaries().objects()
                        : context.view().unguarded());
        this.id = existing != null && keepsIdentity() ? existing.id() : CatalogObject.newId();
        Set<String> copied = options.take("COPY").map(Creation::copied).orElse(Set.of());
        this.comment = options.take("COMMENT")
                .map(Option::text)
                .orElse(existing != null && copied.contains("COMMENTS") ? existing.comment() : null);
        this.copyGrants = options.take("COPY GRANTS").isPresent() || copied.contains("GRANTS");
        if (existing != null && (keepsIdentity() || statement.mode() == Create.Mode.OR_REPLACE)) {
            checkOwner(existing);
        }
    }

    /** What {@code COPY = (...)} carries over from the object that is replaced. */
    private static Set<String> copied(Option option) {
        Set<String> copied = Set.copyOf(Lists.map(option.texts(), text -> text.toUpperCase(Locale.ROOT)));
        if (!Set.of("COMMENTS", "TAGS", "GRANTS").containsAll(copied)) {
            throw option.invalid("some of COMMENTS, TAGS and GRANTS");
        }
        return copied;
    }

    static Rows run(
            Engine engine, QueryExecutor queries, OperationContext context, Create statement, KindHandler handler) {
        context.commit();
        Creation creation = new Creation(engine, queries, context, statement);
        // The streams that a CREATE reads are locked by a transaction of its own, and move with the catalog.
        try (Transaction leases = context.session().newTransaction()) {
            return context.resources().consuming(leases, streams -> creation.create(handler, streams));
        } finally {
            creation.drafts.values().forEach(Catalogs.Draft::close);
        }
    }

    public Create statement() {
        return statement;
    }

    /** The statement's options, less COMMENT. */
    public StatementOptions options() {
        return options;
    }

    /** The id that the object will have. */
    public String id() {
        return id;
    }

    /** The id of the schema or database that will hold it. */
    public String parent() {
        return parent;
    }

    /** The object that keeps its identity and takes a new definition: under OR ALTER, or a function's other overloads. */
    public Optional<CatalogObject> altered() {
        return Optional.ofNullable(existing).filter(object -> keepsIdentity());
    }

    /** The object that OR REPLACE is about to drop. */
    public Optional<CatalogObject> replaced() {
        return Optional.ofNullable(existing).filter(object -> !keepsIdentity());
    }

    /** Dates the object and the statement by a commit, rather than by the statement's start. */
    public void createdAt(long stamp) {
        createdOn = stamp;
        context.progress().committedAt(stamp);
    }

    /** The object as it will be published. */
    public CatalogObject object(Definition definition) {
        String owner = altered().map(CatalogObject::owner).orElse(context.role());
        List<Grant> grants = existing != null && (keepsIdentity() || copyGrants) ? existing.grants() : copiedGrants;
        return new CatalogObject(
                id,
                parent,
                statement.name().last(),
                altered().map(CatalogObject::createdOn).orElse(createdOn),
                owner,
                comment,
                definition,
                grants,
                Objects.requireNonNullElse(carried, Provenance.NONE));
    }

    /**
     * The catalog as the object's stored SQL will see it: with its owner's rights alone, whoever runs this statement.
     */
    public Catalog seenByOwner(Catalog catalog) {
        String owner = altered().map(CatalogObject::owner).orElse(context.role());
        return context.session()
                .identity()
                .withRole(owner)
                .withSecondaryRoles(false)
                .view(catalog);
    }

    /** The query as it is stored: its names are looked up from the object's own schema. */
    public StoredQuery stored(String sql) {
        List<String> path =
                context.catalog().path(context.catalog().byId(parent).orElseThrow());
        return new StoredQuery(sql, path.get(0), path.get(1), context.settings());
    }

    /** The options that the object starts with: it is transient if it says so, or if what holds it is. */
    public StoredOptions inheritedOptions() {
        boolean isTransient = statement.lifetime() == Create.Lifetime.TRANSIENT
                || context.catalog()
                        .byId(parent)
                        .filter(CatalogObject::isTransient)
                        .isPresent();
        return isTransient ? StoredOptions.NONE.with(OptionKey.TRANSIENT, true) : StoredOptions.NONE;
    }

    /** Whether no object has had the name until now, so that nothing can read it yet. */
    public boolean isFirstOfItsName() {
        return existing == null;
    }

    /**
     * Notes that some of the object's SQL comes from another object or its own earlier version, not from this
     * statement.
     */
    public void copyTextOf(CatalogObject source) {
        String owner = altered().map(CatalogObject::owner).orElse(context.role());
        carried = source.owner().equals(owner) && !context.catalog().rights().isForeign(source)
                ? source.provenance()
                : new OwnershipTransfer(context.view().lasting(), owner)
                        .provenanceOfCopy(source, parent)
                        .takenFrom(null);
    }

    /** Adds a sentence to the statement's answer. */
    public void remark(String sentence) {
        remarks.add(sentence);
    }

    /** Reads a statement without running it, as EXPLAIN does. */
    public static Creation dryRun(Engine engine, QueryExecutor queries, OperationContext context, Create statement) {
        return new Creation(engine, queries, context, statement);
    }

    /** Adds an object that the new one holds, to be published with it. */
    public void addPart(CatalogObject part) {
        parts.add(part.ownedBy(context.role()));
    }

    /** Adds an object whose owner and grants are already set. It may be the new object itself. */
    public void addWhole(CatalogObject part) {
        parts.add(part);
    }

    /** Takes a clone's comment from its source, and under COPY GRANTS its grants. */
    void inherit(CatalogObject source) {
        comment = comment == null ? source.comment() : comment;
        copyTextOf(source);
        copiedGrants = copyGrants ? Cloning.grantsToRoles(context, source) : List.of();
    }

    /** Registers one part as an invisible draft. */
    void draftPart(CatalogObject part) {
        drafts.computeIfAbsent(part.id(), key -> engine.node().catalogs().draft(part));
    }

    /**
     * Registers the object and its parts as invisible drafts, so that rows can be written. Every option must have been
     * taken.
     */
    public CatalogObject draft(Definition definition) {
        options.finish();
        CatalogObject object = object(definition);
        Lists.concat(List.of(object), parts).forEach(this::draftPart);
        parts.forEach(context.view()::reveal);
        return object;
    }

    private Rows create(KindHandler handler, StreamConsumption consumption) {
        checkForm();
        String name = statement.name().last();
        Rows skipped = Rows.status(name + " already exists, statement succeeded.");
        if (existing != null && !mayReplace(existing)) {
            return skipped;
        }
        Definition definition = statement.body() instanceof Create.Clone clone
                ? new Cloning(engine, queries, context, this, clone).define(handler)
                : handler.define(context, this);
        options.finish();
        CatalogObject object =
                temporary() && definition instanceof Definition.Stored ? draft(definition) : object(definition);
        if (temporary()) {
            consumption.commit();
        }
        context.view().change(temporary(), catalog -> {
            Catalog published = publish(catalog, object);
            return published.byId(id).isPresent() ? consumption.into(published) : published;
        });
        if (temporary()) {
            drafts.forEach(context.session().temporaries()::keep);
            drafts.clear();
        }
        if (BECOME_CURRENT.contains(statement.kind())) {
            context.catalog()
                    .byId(id)
                    .ifPresent(created -> context.session().change(scope -> scope.using(context.catalog(), created)));
        }
        String kind = statement.kind().keyword();
        boolean wasThere = altered().isPresent() && statement.mode() == Create.Mode.OR_ALTER;
        remarks.add(
                0,
                kind.charAt(0) + kind.substring(1).toLowerCase(Locale.ROOT) + " " + name + " successfully "
                        + (wasThere ? "altered." : "created."));
        return Rows.status(String.join(" ", remarks));
    }

    private void checkForm() {
        String refused = temporary() && !MAY_BE_TEMPORARY.contains(statement.kind())
                ? "CREATE TEMPORARY "
                : statement.mode() == Create.Mode.OR_ALTER && !MAY_BE_ALTERED.contains(statement.kind())
                        ? "CREATE OR ALTER "
                        : null;
        if (refused != null) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    refused + statement.kind().keyword() + " is not supported.",
                    statement.name().position());
        }
        Alterations.checkName(statement.kind(), statement.name());
    }

    /** Repeats the checks made at the start, since another session may have changed the catalog meanwhile. */
    private Catalog publish(Catalog catalog, CatalogObject object) {
        CatalogObject holder = holder(catalog);
        boolean orphan = !temporary()
                && !parent.equals(Catalog.DEPLOYMENT)
                && catalog.byId(parent).isEmpty();
        if (orphan || (keepsIdentity() && !Objects.equals(holder, existing))) {
            throw new SqlException(
                    ErrorCode.CONFLICT,
                    "Another statement changed " + statement.name() + " or what holds it. Run this one again.");
        }
        if (holder != null && !mayReplace(holder)) {
            return catalog;
        }
        if (holder != null) {
            checkOwner(holder);
        }
        boolean inherits = !temporary() && altered().isEmpty() && !(copyGrants && existing != null);
        CatalogObject written = carried != null
                ? object
                : object.with(altered()
                        .map(CatalogObject::provenance)
                        .orElse(Provenance.NONE)
                        .chosen(catalog.version() + 1));
        Catalog changed = catalog.with(inherits ? withFutureGrants(catalog, written) : written);
        for (CatalogObject part : parts) {
            changed = changed.with(part);
        }
        return changed;
    }

    private static CatalogObject withFutureGrants(Catalog catalog, CatalogObject object) {
        CatalogObject granted = Grantees.withFutureGrants(catalog, object);
        return new OwnershipTransfer(catalog, granted.owner()).passed(granted.ownedBy(object.owner()));
    }

    /** If an object that the role cannot see has the name, the error reveals nothing else about it. */
    private void checkOwner(CatalogObject holder) {
        if (!context.catalog().rights().sees(holder)) {
            throw CatalogEdits.taken(context.catalog(), holder, statement.name().position());
        }
        context.names().check(Privilege.OWNERSHIP, holder, statement.name().position());
    }

    /** False if the existing object stays and the statement still succeeds, as under IF NOT EXISTS. */
    private boolean mayReplace(CatalogObject holder) {
        if (holder.kind() != statement.kind() || (statement.mode() == Create.Mode.NEW && !keepsIdentity())) {
            throw CatalogEdits.taken(context.catalog(), holder, statement.name().position());
        }
        return statement.mode() != Create.Mode.IF_NOT_EXISTS || keepsIdentity();
    }

    private @Nullable CatalogObject holder(Catalog catalog) {
        return catalog.find(parent, statement.kind(), statement.name().last()).orElse(null);
    }

    private boolean keepsIdentity() {
        return statement.mode() == Create.Mode.OR_ALTER
                || statement.kind() == ObjectKind.FUNCTION
                || statement.kind() == ObjectKind.PROCEDURE;
    }

    private boolean temporary() {
        return statement.lifetime() == Create.Lifetime.TEMPORARY;
    }
}
