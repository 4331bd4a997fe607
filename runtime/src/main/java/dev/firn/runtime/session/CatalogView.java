package dev.firn.runtime.session;

import dev.firn.actors.node.Node;
import dev.firn.planner.bind.name.BindingContext;
import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Grantees;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.Undropping;
import dev.firn.planner.catalog.Viewer;
import dev.firn.planner.consent.NameGuard;
import dev.firn.planner.consent.OwnershipTransfer;
import dev.firn.planner.definition.Redefinitions;
import dev.firn.planner.definition.SchemaEvolution;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Settings;
import dev.firn.runtime.node.AccountDefaults;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The catalog as one statement sees it: under its role, and as of its start, its own last change or its last wait. */
public final class CatalogView implements BindingContext {
    private final Session session;
    private final Progress progress;
    private final List<CatalogObject> revealed = new ArrayList<>();
    private @Nullable Catalog lasting;
    private @Nullable Catalog seen;
    private Runnable authorization = () -> {};
    /** What the statement's last change gave. Asking for it again could fail a statement that has taken effect. */
    private @Nullable Catalog published;

    CatalogView(Session session, Progress progress) {
        this.progress = progress;
        this.session = session;
    }

    /** What the role sees without the session's temporary objects. */
    public Catalog lasting() {
        if (lasting == null) {
            lasting = session.view(
                    published != null ? published : session.node().catalogs().current());
        }
        return lasting;
    }

    /** What the role sees, with the session's temporary objects. */
    @Override
    public Catalog catalog() {
        if (seen == null) {
            Catalog catalog = session.temporaries().over(lasting(), session.identity());
            for (CatalogObject object : revealed) {
                catalog = catalog.with(object);
            }
            seen = catalog;
        }
        return seen;
    }

    /** For an object's stored text. A session's temporary objects cannot stand in for what another role's text reads. */
    @Override
    public Catalog catalogInside(CatalogObject object) {
        boolean own = object.owner().equals(role()) && !catalog().rights().isForeign(object);
        return (own || session.temporaries().holds(object.id()) ? catalog() : lasting()).seenByOwnerOf(object);
    }

    /** The account's lasting objects, hidden ones included. Nothing found here may be shown or used unchecked. */
    public Catalog unguarded() {
        return lasting().unguardedIn(session.identity().account());
    }

    @Override
    public Optional<String> database() {
        return session.scope().database().filter(name -> currentDatabase().isPresent());
    }

    @Override
    public Optional<String> schema() {
        return session.scope()
                .schema()
                .filter(name -> name.equals(AccountDefaults.INFORMATION_SCHEMA)
                        || currentSchema().isPresent());
    }

    @Override
    public Settings settings() {
        return session.parameters().settings();
    }

    public String user() {
        return session.identity().userName(lasting());
    }

    String role() {
        return lasting().viewer().orElseThrow().role();
    }

    /** A problem as the role may see it. */
    public Problem shown(Problem problem) {
        return problem.shownTo(table -> lasting()
                .byId(table)
                .filter(object -> lasting().rights().allows(Privilege.SELECT, object))
                .isPresent());
    }

    /** Lets this statement alone see an object that is not published yet. */
    public void reveal(CatalogObject object) {
        revealed.add(object);
        seen = null;
    }

    /** Checks the operation's privileges now, and keeps the check for {@link #authorizeAgain}. */
    public void authorize(Runnable check) {
        check.run();
        authorization = check;
    }

    /** Checks them against today's catalog, after a wait in which the operation's names may have moved. */
    public void authorizeAgain() {
        forget();
        authorization.run();
    }

    /** Makes the session act for another identity from now on. */
    public void assume(Identity identity) {
        session.change(scope -> scope.as(identity));
        forget();
    }

    /** Does work in another scope. What the work uses, sets or alters there is undone afterwards. */
    public <T> T within(SessionScope inner, Supplier<T> work) {
        SessionScope outer = session.scope();
        session.change(scope -> inner);
        forget();
        try {
            return work.get();
        } finally {
            session.change(scope -> outer);
            forget();
        }
    }

    /** Runs a procedure as its owner, in its own schema, on its caller's warehouse, and without the caller's variables. */
    public <T> T asOwnerOf(CatalogObject procedure, Supplier<T> body) {
        SessionScope caller = session.scope();
        Optional<String> lent = currentWarehouse()
                .filter(found -> caller.isLent(found) || catalog().rights().allows(Privilege.USAGE, found))
                .map(CatalogObject::id);
        Identity owner = Identity.ownerOf(catalog(), procedure)
                .calledBy(Objects.requireNonNullElse(caller.identity().caller(), user()));
        SessionScope own = caller.fresh(lent)
                .as(owner)
                .using(catalog(), catalog().byId(procedure.parent()).orElseThrow());
        try {
            return within(own, body);
        } finally {
            own.past().clear();
        }
    }

    /** Looks at the catalog afresh from now on. */
    void forget() {
        published = null;
        lasting = null;
        seen = null;
    }

    /** Changes the session's temporary objects, or else the account's catalog. The function may run twice. */
    public void change(boolean temporary, UnaryOperator<Catalog> change) {
        progress.cancellation().check();
        changeEvenIfCancelled(temporary, change);
    }

    public void changeEvenIfCancelled(boolean temporary, UnaryOperator<Catalog> change) {
        if (temporary) {
            session.temporaries().update(change, session.identity());
        } else {
            Node node = session.node();
            String account = session.identity().account();
            String heir = role();
            AtomicReference<List<CatalogObject>> unapproved = new AtomicReference<>(List.of());
            published = node.catalogs().update(catalog -> {
                Viewer actor = session.identity().view(catalog).viewer().orElseThrow();
                Catalog changed = change.apply(catalog.unguardedIn(account)).unguardedIn(Catalog.ACCOUNT);
                Catalog kept = NameGuard.follow(catalog, Undropping.follow(catalog, changed, node.now()), actor);
                OwnershipTransfer handover = new OwnershipTransfer(catalog.unguardedIn(account), heir);
                Catalog followed =
                        SchemaEvolution.follow(catalog, Grantees.follow(catalog, kept, actor, handover::passed));
                unapproved.set(newlyUnapproved(catalog, followed));
                return Redefinitions.stamp(catalog, followed, node.now());
            });
            lasting = null;
            announce(Objects.requireNonNull(unapproved.get()));
        }
        seen = null;
    }

    private static List<CatalogObject> newlyUnapproved(Catalog before, Catalog after) {
        Predicate<CatalogObject> awaits = object -> object.provenance().awaitsApproval();
        return after.touchedSince(before).stream()
                .filter(id -> before.byId(id).filter(awaits).isEmpty())
                .flatMap(id -> after.byId(id).filter(awaits).stream())
                .toList();
    }

    private void announce(List<CatalogObject> unapproved) {
        if (!unapproved.isEmpty()) {
            progress.notice(
                    "These hold SQL that their new owner did not write. It runs with the owner's rights only after"
                            + " ALTER ... SET APPROVED = TRUE: "
                            + unapproved.stream()
                                    .map(object -> object.kind().keyword() + " "
                                            + Name.spell(lasting().path(object)))
                                    .sorted()
                                    .collect(Collectors.joining(", "))
                            + ".");
        }
    }

    public Optional<CatalogObject> currentDatabase() {
        return session.scope().databaseIn(catalog());
    }

    public Optional<CatalogObject> currentSchema() {
        return session.scope().schemaIn(catalog());
    }

    public Optional<CatalogObject> currentWarehouse() {
        return catalog()
                .find(Catalog.ACCOUNT, ObjectKind.WAREHOUSE, session.scope().warehouse())
                .or(() -> session.scope().lentWarehouse().flatMap(catalog()::byId));
    }

    /** The current warehouse, if the statement may use it. */
    public CatalogObject requireWarehouse() {
        CatalogObject warehouse = currentWarehouse()
                .orElseThrow(() -> new SqlException(
                        ErrorCode.NO_WAREHOUSE,
                        "No active warehouse: " + Name.spell(session.scope().warehouse())
                                + " does not exist or not authorized. Select another with USE WAREHOUSE."));
        if (!session.scope().isLent(warehouse)) {
            Names.check(catalog(), Privilege.USAGE, warehouse, null);
        }
        return warehouse;
    }

    /** Any role of the user will do, since the files would be one USE ROLE away. */
    public void checkHostFiles(Position position) {
        Names.check(session.identity().withSecondaryRoles(true).view(catalog()), Privilege.HOST_FILES, position);
    }
}
