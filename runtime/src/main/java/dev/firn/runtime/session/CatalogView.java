package dev.firn.runtime.session;

import dev.firn.actors.node.Node;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The catalog as one statement sees it: under its role, and as of its start, its own last change or its last wait. */
public final class CatalogView {
    private final Session session;
    private final Consumer<String> notices;
    private final List<CatalogObject> revealed = new ArrayList<>();
    private @Nullable Catalog lasting;
    private @Nullable Catalog seen;
    /** What the statement's last change gave. Asking for it again could fail a statement that has taken effect. */
    private @Nullable Catalog published;

    CatalogView(Session session, Consumer<String> notices) {
        this.notices = notices;
        this.session = session;
    }

    Catalog lasting() {
        if (lasting == null) {
            lasting = session.identity()
                    .view(
                            published != null
                                    ? published
                                    : session.engine().node().catalogs().current());
        }
        return lasting;
    }

    Catalog seen() {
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
    Catalog inside(CatalogObject object) {
        boolean own = object.owner().equals(role()) && !seen().rights().isForeign(object);
        return (own || session.temporaries().holds(object.id()) ? seen() : lasting()).seenByOwnerOf(object);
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

    /** Makes the session act for another identity from now on. */
    public void assume(Identity identity) {
        session.assume(identity);
        forget();
    }

    /** Does some work for another identity. */
    <T> T actingAs(Identity other, Supplier<T> work) {
        Identity own = session.identity();
        assume(other);
        try {
            return work.get();
        } finally {
            assume(own);
        }
    }

    /** Looks at the catalog afresh from now on. */
    void forget() {
        published = null;
        lasting = null;
        seen = null;
    }

    /** As {@link Context#change}, even if the statement has been cancelled. */
    public void change(boolean temporary, UnaryOperator<Catalog> change) {
        if (temporary) {
            session.temporaries().update(change, session.identity());
        } else {
            Node node = session.engine().node();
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
            notices.accept(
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
        return session.database().flatMap(name -> seen().find(Catalog.ACCOUNT, ObjectKind.DATABASE, name));
    }

    public Optional<CatalogObject> currentSchema() {
        return currentDatabase()
                .flatMap(database ->
                        session.schema().flatMap(name -> seen().find(database.id(), ObjectKind.SCHEMA, name)));
    }

    Optional<CatalogObject> currentWarehouse() {
        return seen().find(Catalog.ACCOUNT, ObjectKind.WAREHOUSE, session.warehouse())
                .or(() -> session.lentWarehouse().flatMap(seen()::byId));
    }

    /** The current warehouse, if the statement may use it. */
    public CatalogObject requireWarehouse() {
        CatalogObject warehouse = currentWarehouse()
                .orElseThrow(() -> new SqlException(
                        ErrorCode.NO_WAREHOUSE,
                        "No active warehouse: " + Name.spell(session.warehouse())
                                + " does not exist or not authorized. Select another with USE WAREHOUSE."));
        if (!session.lends(warehouse)) {
            Names.check(seen(), Privilege.USAGE, warehouse, null);
        }
        return warehouse;
    }

    /** Any role of the user will do, since the files would be one USE ROLE away. */
    public void checkHostFiles(Position position) {
        Names.check(session.identity().withSecondaryRoles(true).view(seen()), Privilege.HOST_FILES, position);
    }
}
