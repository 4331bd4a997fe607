package dev.firn.planner.consent;

import com.google.common.collect.Sets;
import dev.firn.planner.bind.Binder;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Dropped;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.Provenance.Referent;
import dev.firn.planner.catalog.Rights;
import dev.firn.planner.catalog.StoredTexts;
import dev.firn.planner.catalog.Viewer;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Name;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Stops a role from changing which object a name in another role's stored SQL resolves to, unless it has the owners'
 * roles of both the old object and the new. So a table's owner can replace the table under any view, but a role that
 * owns only the schema cannot. A name whose object is gone stays reserved for the last owner.
 */
public final class NameGuard {
    /** The table that every schema seems to have, until one takes its name. */
    private static final Reference DUAL = new Reference(ObjectKind.TABLE, List.of("DUAL"));

    private final Catalog before;
    private final Catalog after;
    private final Rights rights;
    private final Viewer actor;

    /** The objects that the change created, dropped, renamed or moved, with their contents. */
    private final Map<String, CatalogObject> moved = new LinkedHashMap<>();

    /** The ids of the objects in whose SQL the acting role was allowed to point a name at something else. */
    private final Set<String> redirected = new HashSet<>();

    private NameGuard(Catalog before, Catalog after, Viewer actor) {
        this.before = before.unguardedIn(actor.account());
        this.after = after.unguardedIn(actor.account());
        this.rights = before.seenBy(actor).rights();
        this.actor = actor;
    }

    /**
     * Checks a change. In the catalog returned, the names that it freed are reserved, and the procedures that it
     * affected are marked as revised.
     */
    public static Catalog follow(Catalog before, Catalog changed, Viewer actor) {
        return new NameGuard(before, changed, actor).follow(changed);
    }

    private Catalog follow(Catalog changed) {
        Set<String> touched = changed.touchedSince(before);
        for (String id : touched) {
            if (!before.byId(id).map(NameGuard::place).equals(after.byId(id).map(NameGuard::place))) {
                before.byId(id).ifPresent(object -> addMoved(before, object));
                after.byId(id).ifPresent(object -> addMoved(after, object));
            }
        }
        Set<String> names =
                moved.values().stream().map(CatalogObject::name).collect(Collectors.toCollection(HashSet::new));
        moved.keySet().forEach(id -> before.byId(id).ifPresent(object -> names.add(object.name())));
        Set<String> affected = new LinkedHashSet<>(moved.keySet());
        names.forEach(name -> after.mentioning(name).forEach(text -> affected.add(text.id())));

        Catalog catalog = changed;
        for (String id : affected) {
            CatalogObject text = live(id).orElse(null);
            if (text == null) {
                catalog = after.dropped(id)
                        .map(this::reserveNames)
                        .map(catalog::withDropped)
                        .orElse(catalog);
            } else if (existed(id)) {
                CatalogObject checked =
                        checkNames(text, parts -> moved.containsKey(id) || !Collections.disjoint(parts, names));
                catalog = checked.equals(text) ? catalog : catalog.with(checked);
            }
        }
        moved.values().stream()
                .filter(object -> object.kind() == ObjectKind.SCHEMA)
                .forEach(this::redirectMentions);
        for (String id : Sets.union(Sets.union(touched, moved.keySet()), redirected)) {
            if (live(id).filter(this::isRevisedProcedure).isPresent()) {
                CatalogObject procedure = catalog.byId(id).orElseThrow();
                catalog = catalog.with(procedure.with(procedure
                        .provenance()
                        .revised(actor.roles().getOrDefault(actor.role(), ""), before.version() + 1)));
            }
        }
        return catalog;
    }

    /** A procedure that runs as its caller finds a schema in the caller's database, which may be any. */
    private void redirectMentions(CatalogObject schema) {
        if (live(schema.id()).isPresent() && !actor.roles().values().containsAll(owners(after, schema))) {
            after.mentioning(schema.name()).stream()
                    .filter(text -> text.kind() == ObjectKind.PROCEDURE)
                    .forEach(procedure -> redirected.add(procedure.id()));
        }
    }

    private static List<String> place(CatalogObject object) {
        return List.of(object.parent(), object.name());
    }

    private void addMoved(Catalog catalog, CatalogObject object) {
        if (object.kind() != ObjectKind.ACCOUNT) {
            withContents(catalog, object).forEach(each -> moved.put(each.id(), each));
        }
    }

    private static Stream<CatalogObject> withContents(Catalog catalog, CatalogObject object) {
        return Stream.concat(
                Stream.of(object),
                catalog.children(object.id()).stream().flatMap(child -> withContents(catalog, child)));
    }

    /** What a dropped schema held stays in the catalog until the change is committed. */
    private Optional<CatalogObject> live(String id) {
        return after.byId(id)
                .filter(object -> object.parent().equals(actor.account())
                        || live(object.parent()).isPresent());
    }

    private boolean existed(String id) {
        return before.byId(id).isPresent() || before.dropped(id).isPresent();
    }

    private boolean isRevisedProcedure(CatalogObject object) {
        return object.kind() == ObjectKind.PROCEDURE
                && !rights.allows(Privilege.MANAGE_GRANTS)
                && (moved.containsKey(object.id())
                        || redirected.contains(object.id())
                        || !before.byId(object.id())
                                .map(CatalogObject::definition)
                                .equals(Optional.of(object.definition())));
    }

    /** The schema's owner can undrop the object, and the names in its SQL must then resolve as they did before. */
    private Dropped reserveNames(Dropped dropped) {
        CatalogObject text = dropped.object();
        Map<String, Referent> reserved = new HashMap<>(text.provenance().reserved());
        if (!dropped.wasNamed()) {
            Reference.in(text, parts -> true)
                    .forEach(name -> oldMeaning(text, name).ifPresent(old -> reserved.put(name.key(), old)));
        }
        return dropped.as(text.with(text.provenance().reserving(reserved)));
    }

    private CatalogObject checkNames(CatalogObject text, Predicate<List<String>> wanted) {
        Map<String, Referent> reserved = new HashMap<>(text.provenance().reserved());
        for (Reference name : Reference.in(text, wanted)) {
            Optional<Referent> old = oldMeaning(text, name);
            Optional<CatalogObject> now = name.find(after, StoredTexts.home(after, text));
            if (now.isPresent()) {
                check(text, name, old, now.get());
                reserved.remove(name.key());
            } else {
                old.ifPresent(referent -> reserved.put(name.key(), referent));
            }
        }
        return text.with(text.provenance().reserving(reserved));
    }

    private Optional<Referent> oldMeaning(CatalogObject text, Reference name) {
        return before.byId(text.id())
                .flatMap(earlier -> name.find(before, StoredTexts.home(before, earlier)))
                .map(found -> new Referent(found.id(), owners(before, found)))
                .or(() -> Optional.ofNullable(text.provenance().reserved().get(name.key())));
    }

    /**
     * The owners of the object and its contents, apart from what this change creates. A database's schemas do not
     * count, since a schema has no SQL or rows of its own.
     */
    private Set<String> owners(Catalog catalog, CatalogObject object) {
        Stream<CatalogObject> owned = object.kind().holder() == ObjectKind.SCHEMA
                ? Stream.of(object)
                : withContents(catalog, object).filter(each -> each.equals(object) || isInSchema(catalog, each));
        return owned.filter(each -> existed(each.id()))
                .flatMap(each -> catalog.find(Catalog.ACCOUNT, ObjectKind.ROLE, each.owner()).stream())
                .map(CatalogObject::id)
                .collect(Collectors.toUnmodifiableSet());
    }

    private static boolean isInSchema(Catalog catalog, CatalogObject object) {
        return catalog.byId(object.parent())
                .filter(parent -> parent.kind() == ObjectKind.SCHEMA)
                .isPresent();
    }

    private void check(CatalogObject text, Reference name, Optional<Referent> old, CatalogObject now) {
        if (rights.allows(Privilege.MANAGE_GRANTS)
                || old.filter(same -> same.id().equals(now.id())).isPresent()) {
            return;
        }
        Set<String> affectedOwners = Sets.union(old.map(Referent::owners).orElse(Set.of()), owners(after, now));
        if (actor.roles().values().containsAll(affectedOwners) && !(name.equals(DUAL) && old.isEmpty())) {
            return;
        }
        if (rights.covers(text.owner())) {
            redirected.add(text.id());
        } else if (name.equals(DUAL) || !bindsWithout(text, now)) {
            String role = Name.spell(text.owner());
            throw new SqlException(
                    ErrorCode.INSUFFICIENT_PRIVILEGES,
                    "Insufficient privileges to change what " + Name.spell(after.path(now)) + " stands for. "
                            + (rights.sees(text) ? Name.spell(after.path(text)) : "An object") + " of role " + role
                            + " uses that name, and role " + Name.spell(actor.role())
                            + " does not own both what it stood for and what it would stand for. Choose another name, or"
                            + " have " + role + " or a role with MANAGE GRANTS run this.");
        }
    }

    /**
     * Whether the SQL binds without the object, which shows that the word is only a column or an alias. A block cannot
     * be bound before it runs, so all its words count as names.
     */
    private boolean bindsWithout(CatalogObject text, CatalogObject object) {
        if (StoredTexts.isBlock(text)) {
            return false;
        }
        try {
            Binder.dependsOnRole(after.without(object.id()).seenByOwnerOf(text), text);
            return true;
        } catch (SqlException needed) {
            return false;
        }
    }
}
