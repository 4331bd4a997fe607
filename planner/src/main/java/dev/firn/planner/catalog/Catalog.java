package dev.firn.planner.catalog;

import com.google.common.collect.Sets;
import dev.firn.planner.plan.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * Every object of a deployment at one version. Immutable; a changed copy shares almost all its structure.
 *
 * <p>A catalog can be {@linkplain #seenBy seen by} a role. Names and listings then lead only to what {@link Rights}
 * shows that role, so a hidden object is a missing one. An id still leads to any object: a view's plan has those of
 * tables that its reader cannot see.
 */
public final class Catalog {
    /** The parent of accounts. */
    public static final String DEPLOYMENT = "deployment";

    /** The id of the first account. In a look-up it stands for the account from which the catalog is seen. */
    public static final String ACCOUNT = "account";

    public static final Catalog EMPTY = new Catalog(
            0,
            HashTreePMap.empty(),
            HashTreePMap.empty(),
            HashTreePMap.empty(),
            WordIndex.NONE,
            HashTreePMap.empty(),
            ACCOUNT,
            null,
            new Trail(),
            null);

    private record Name(ObjectKind namespace, String name) {
        static Name of(CatalogObject object) {
            return new Name(object.kind().namespace(), object.name());
        }
    }

    /** The ids that have been added or removed since the version was set, the latest first. Links are told apart by identity. */
    private static final class Trail {
        final String id;
        final @Nullable Trail earlier;

        Trail() {
            this("", null);
        }

        Trail(String id, @Nullable Trail earlier) {
            this.id = id;
            this.earlier = earlier;
        }
    }

    private final long version;
    private final PMap<String, CatalogObject> objects;
    private final PMap<String, PMap<Name, CatalogObject>> children;
    private final PMap<ObjectKind, PMap<String, CatalogObject>> byKind;
    private final WordIndex mentions;
    private final PMap<String, Dropped> dropped;
    private final String account;
    private final @Nullable Viewer viewer;
    private final Trail trail;
    private final @Nullable Lookups lookups;

    private Catalog(
            long version,
            PMap<String, CatalogObject> objects,
            PMap<String, PMap<Name, CatalogObject>> children,
            PMap<ObjectKind, PMap<String, CatalogObject>> byKind,
            WordIndex mentions,
            PMap<String, Dropped> dropped,
            String account,
            @Nullable Viewer viewer,
            Trail trail,
            @Nullable Lookups lookups) {
        this.lookups = lookups;
        this.trail = trail;
        this.version = version;
        this.objects = objects;
        this.children = children;
        this.byKind = byKind;
        this.mentions = mentions;
        this.dropped = dropped;
        this.account = account;
        this.viewer = viewer;
    }

    /** The same catalog, which notes every look-up made in it or in a view of it. */
    public Catalog recording(@Nullable Lookups into) {
        return new Catalog(version, objects, children, byKind, mentions, dropped, account, viewer, trail, into);
    }

    /** Every read of the contents passes through here, so that a recording misses none. */
    private <T> T lookUp(List<?> key, Function<Catalog, T> question) {
        return lookups == null ? question.apply(this) : lookups.record(key, question, question.apply(recording(null)));
    }

    /** This catalog, for work that any change at all may affect. */
    private Catalog whole() {
        lookUp(List.of("whole"), catalog -> catalog.trail);
        return this;
    }

    public long version() {
        return whole().version;
    }

    public Catalog atVersion(long number) {
        return new Catalog(number, objects, children, byKind, mentions, dropped, account, viewer, new Trail(), lookups);
    }

    public Catalog seenBy(Viewer who) {
        return new Catalog(version, objects, children, byKind, mentions, dropped, who.account(), who, trail, lookups);
    }

    /**
     * As the stored text of an object sees it: a view's query, a dynamic table's refresh, a task's statement. It refuses
     * text that the owner has yet to approve.
     */
    public Catalog seenByOwnerOf(CatalogObject object) {
        StoredTexts.checkApproved(this, object);
        String home = accountOf(object);
        String owner = object.owner();
        return seenBy(lookUp(List.of("roles", home, owner), catalog -> Viewer.of(catalog, home, owner)));
    }

    /** With nothing hidden and everything allowed, from the account with that id. */
    public Catalog unguardedIn(String home) {
        return new Catalog(version, objects, children, byKind, mentions, dropped, home, null, trail, lookups);
    }

    public Optional<Viewer> viewer() {
        return Optional.ofNullable(viewer);
    }

    public Rights rights() {
        return new Rights(this, viewer);
    }

    /** The id of the account from which the catalog is seen. */
    public String account() {
        return account;
    }

    /** The id of the account that an object belongs to. */
    public String accountOf(CatalogObject object) {
        return object.kind() == ObjectKind.ACCOUNT
                ? object.id()
                : byId(object.parent()).map(this::accountOf).orElse(ACCOUNT);
    }

    public Optional<CatalogObject> byId(String id) {
        return lookUp(List.of("id", id), catalog -> Optional.ofNullable(catalog.objects.get(id)));
    }

    /** The object of that name in the kind's {@link ObjectKind#namespace}, which may be of another kind. */
    public Optional<CatalogObject> find(String parent, ObjectKind kind, String name) {
        String holder = standsFor(parent);
        Name wanted = new Name(kind.namespace(), name);
        return lookUp(
                        List.of(holder, wanted),
                        catalog -> Optional.ofNullable(catalog.within(holder).get(wanted)))
                .filter(rights()::sees);
    }

    /** What a schema, a database or the account holds directly, by name. */
    public List<CatalogObject> children(String parent) {
        return held(standsFor(parent)).stream()
                .filter(rights()::sees)
                .sorted(Comparator.comparing(CatalogObject::name).thenComparing(CatalogObject::kind))
                .toList();
    }

    public Collection<CatalogObject> objects() {
        Collection<CatalogObject> all = whole().objects.values();
        return viewer == null ? all : all.stream().filter(rights()::sees).toList();
    }

    /** Those of one kind, at a cost that does not grow with the others. */
    public List<CatalogObject> objects(ObjectKind kind) {
        return lookUp(List.of(kind), catalog -> catalog.ofKind(kind)).values().stream()
                .filter(rights()::sees)
                .toList();
    }

    /** The objects whose stored text may name an object of this name, whoever looks. */
    public List<CatalogObject> mentioning(String name) {
        return whole().mentions.of(name, objects);
    }

    private PMap<String, CatalogObject> ofKind(ObjectKind kind) {
        return byKind.getOrDefault(kind, HashTreePMap.empty());
    }

    /** The names from the database down to the object, which need not be in the catalog itself. */
    public List<String> path(CatalogObject object) {
        List<String> path = new ArrayList<>(byId(object.parent())
                .filter(parent -> parent.kind() != ObjectKind.ACCOUNT)
                .map(this::path)
                .orElse(List.of()));
        boolean shared = object.kind() == ObjectKind.DATABASE && rights().isForeign(object);
        path.add((shared ? Shares.importOf(this, account, object).orElse(object) : object).name());
        return path;
    }

    /** Adds the object, in place of any with its id or its name. */
    public Catalog with(CatalogObject object) {
        Catalog base = without(object.id());
        CatalogObject namesake = base.within(object.parent()).get(Name.of(object));
        base = namesake == null ? base : base.without(namesake.id());
        return new Catalog(
                version,
                base.objects.plus(object.id(), object),
                base.children.plus(object.parent(), base.within(object.parent()).plus(Name.of(object), object)),
                base.byKind.plus(object.kind(), base.ofKind(object.kind()).plus(object.id(), object)),
                base.mentions.with(object),
                dropped,
                account,
                viewer,
                new Trail(object.id(), base.trail),
                lookups);
    }

    /** Removes the one object, and not what it holds. */
    public Catalog without(String id) {
        CatalogObject object = whole().objects.get(id);
        if (object == null) {
            return this;
        }
        PMap<Name, CatalogObject> siblings = within(object.parent()).minus(Name.of(object));
        return new Catalog(
                version,
                objects.minus(id),
                siblings.isEmpty() ? children.minus(object.parent()) : children.plus(object.parent(), siblings),
                byKind.plus(object.kind(), ofKind(object.kind()).minus(id)),
                mentions.without(object),
                dropped,
                account,
                viewer,
                new Trail(id, trail),
                lookups);
    }

    /**
     * The ids of all objects that may differ from those of an earlier catalog, with all that lay beneath those removed.
     * If this one was made from it, the cost follows the change and not the catalog.
     */
    public Set<String> touchedSince(Catalog before) {
        Set<String> touched = new LinkedHashSet<>();
        Trail link = whole().trail;
        for (; link != null && !link.equals(before.trail); link = link.earlier) {
            touched.add(link.id);
        }
        if (link == null) {
            return Sets.union(objects.keySet(), before.objects.keySet());
        }
        Deque<String> removed = new ArrayDeque<>(
                touched.stream().filter(id -> !objects.containsKey(id)).toList());
        while (!removed.isEmpty()) {
            before.held(removed.remove()).forEach(child -> {
                touched.add(child.id());
                removed.add(child.id());
            });
        }
        return touched;
    }

    /** What UNDROP could bring back, in every account and whoever looks. */
    public Collection<Dropped> dropped() {
        return whole().dropped.values();
    }

    public Optional<Dropped> dropped(String id) {
        return lookUp(List.of("dropped", id), catalog -> Optional.ofNullable(catalog.dropped.get(id)));
    }

    public Catalog withDropped(Dropped kept) {
        return new Catalog(
                version,
                objects,
                children,
                byKind,
                mentions,
                whole().dropped.plus(kept.object().id(), kept),
                account,
                viewer,
                trail,
                lookups);
    }

    public Catalog withoutDropped(String id) {
        return new Catalog(
                version,
                objects,
                children,
                byKind,
                mentions,
                whole().dropped.minus(id),
                account,
                viewer,
                trail,
                lookups);
    }

    /** Changes each object of an account in place, the dropped ones too. */
    public Catalog withEach(String home, UnaryOperator<CatalogObject> change) {
        Catalog catalog = whole();
        for (CatalogObject object :
                Lists.filter(objects.values(), each -> accountOf(each).equals(home))) {
            CatalogObject changed = change.apply(object);
            catalog = changed.equals(object) ? catalog : catalog.with(changed);
        }
        for (Dropped kept :
                Lists.filter(dropped.values(), each -> each.account().equals(home))) {
            catalog = catalog.withDropped(kept.as(change.apply(kept.object())));
        }
        return catalog;
    }

    /** All that has exactly this parent, whoever looks. */
    Collection<CatalogObject> held(String parent) {
        return lookUp(List.of("held", parent), catalog -> catalog.within(parent))
                .values();
    }

    /** Where a look-up really goes: to the viewer's own account, or through a share to the provider's database. */
    private String standsFor(String parent) {
        if (parent.equals(ACCOUNT)) {
            return account;
        }
        return byId(parent)
                .filter(database -> viewer != null)
                .flatMap(database -> Shares.behind(this, database))
                .flatMap(share -> Shares.database(this, share))
                .map(CatalogObject::id)
                .orElse(parent);
    }

    private PMap<Name, CatalogObject> within(String parent) {
        return children.getOrDefault(parent, HashTreePMap.empty());
    }
}
