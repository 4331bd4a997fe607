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
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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

    public static final Catalog EMPTY = new Catalog(Contents.NONE, ACCOUNT, null, null);

    private record Name(ObjectKind namespace, String name) {
        static Name of(CatalogObject object) {
            return new Name(object.kind().namespace(), object.name());
        }
    }

    /** A list of the ids that were added or removed since the version was set, the latest first. Nodes compare by identity. */
    private static final class Touched {
        final String id;
        final @Nullable Touched earlier;

        Touched(String id, @Nullable Touched earlier) {
            this.id = id;
            this.earlier = earlier;
        }
    }

    /** The objects and their indexes, which are the same for every viewer. */
    private record Contents(
            long version,
            PMap<String, CatalogObject> objects,
            PMap<String, PMap<Name, CatalogObject>> children,
            PMap<ObjectKind, PMap<String, CatalogObject>> byKind,
            WordIndex mentions,
            PMap<String, Dropped> dropped,
            Touched touched) {
        static final Contents NONE = new Contents(
                0,
                HashTreePMap.empty(),
                HashTreePMap.empty(),
                HashTreePMap.empty(),
                WordIndex.NONE,
                HashTreePMap.empty(),
                new Touched("", null));

        PMap<Name, CatalogObject> within(String parent) {
            return children.getOrDefault(parent, HashTreePMap.empty());
        }

        PMap<String, CatalogObject> ofKind(ObjectKind kind) {
            return byKind.getOrDefault(kind, HashTreePMap.empty());
        }

        Contents plus(CatalogObject object) {
            return new Contents(
                    version,
                    objects.plus(object.id(), object),
                    children.plus(object.parent(), within(object.parent()).plus(Name.of(object), object)),
                    byKind.plus(object.kind(), ofKind(object.kind()).plus(object.id(), object)),
                    mentions.with(object),
                    dropped,
                    new Touched(object.id(), touched));
        }

        Contents minus(@Nullable CatalogObject object) {
            if (object == null) {
                return this;
            }
            PMap<Name, CatalogObject> siblings = within(object.parent()).minus(Name.of(object));
            return new Contents(
                    version,
                    objects.minus(object.id()),
                    siblings.isEmpty() ? children.minus(object.parent()) : children.plus(object.parent(), siblings),
                    byKind.plus(object.kind(), ofKind(object.kind()).minus(object.id())),
                    mentions.without(object),
                    dropped,
                    new Touched(object.id(), touched));
        }

        Contents atVersion(long number) {
            return new Contents(number, objects, children, byKind, mentions, dropped, new Touched("", null));
        }

        Contents withDropped(PMap<String, Dropped> changed) {
            return new Contents(version, objects, children, byKind, mentions, changed, touched);
        }
    }

    private final Contents contents;
    private final String account;
    private final @Nullable Viewer viewer;
    private final @Nullable Lookups lookups;

    /** What names have led the viewer to. A statement looks up the same few many times, and each costs a walk of grants. */
    private final Map<List<?>, CatalogObject> visible = new ConcurrentHashMap<>();

    private Catalog(Contents contents, String account, @Nullable Viewer viewer, @Nullable Lookups lookups) {
        this.contents = contents;
        this.account = account;
        this.viewer = viewer;
        this.lookups = lookups;
    }

    private Catalog holding(Contents changed) {
        return new Catalog(changed, account, viewer, lookups);
    }

    /** The same catalog, which records every look-up made in it or in a catalog derived from it. */
    public Catalog recording(@Nullable Lookups into) {
        return new Catalog(contents, account, viewer, into);
    }

    /** Every read of the contents passes through here, so that a recording misses none. */
    private <T> T lookUp(List<?> key, Function<Catalog, T> question) {
        return lookups == null ? question.apply(this) : lookups.record(key, question, question.apply(recording(null)));
    }

    /** The contents, for a read that any change may affect. It is recorded as depending on the whole catalog. */
    private Contents whole() {
        lookUp(List.of("whole"), catalog -> catalog.contents.touched);
        return contents;
    }

    public long version() {
        return whole().version;
    }

    public Catalog atVersion(long number) {
        return holding(contents.atVersion(number));
    }

    public Catalog seenBy(Viewer who) {
        return new Catalog(contents, who.account(), who, lookups);
    }

    /**
     * The catalog as an object's owner sees it, for running the object's stored SQL. Throws if that SQL still awaits
     * the owner's approval.
     */
    public Catalog seenByOwnerOf(CatalogObject object) {
        StoredTexts.checkApproved(this, object);
        String home = accountOf(object);
        String owner = object.owner();
        return seenBy(lookUp(List.of("roles", home, owner), catalog -> Viewer.of(catalog, home, owner)));
    }

    /** The catalog from the account with that id, with nothing hidden and everything allowed. */
    public Catalog unguardedIn(String home) {
        return new Catalog(contents, home, null, lookups);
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
        return lookUp(List.of("id", id), catalog -> Optional.ofNullable(catalog.contents.objects.get(id)));
    }

    /** The object of that name in the kind's {@link ObjectKind#namespace}, which may be of another kind. */
    public Optional<CatalogObject> find(String parent, ObjectKind kind, String name) {
        String holder = resolveParent(parent);
        Name wanted = new Name(kind.namespace(), name);
        List<?> key = List.of(holder, wanted);
        if (viewer == null || lookups != null) {
            return find(key, holder, wanted);
        }
        return Optional.ofNullable(visible.get(key)).or(() -> {
            Optional<CatalogObject> found = find(key, holder, wanted);
            found.ifPresent(object -> visible.put(key, object));
            return found;
        });
    }

    private Optional<CatalogObject> find(List<?> key, String holder, Name wanted) {
        return lookUp(
                        key,
                        catalog -> Optional.ofNullable(
                                catalog.contents.within(holder).get(wanted)))
                .filter(rights()::sees);
    }

    /** What a schema, a database or the account holds directly, by name. */
    public List<CatalogObject> children(String parent) {
        return held(resolveParent(parent)).stream()
                .filter(rights()::sees)
                .sorted(Comparator.comparing(CatalogObject::name).thenComparing(CatalogObject::kind))
                .toList();
    }

    public Collection<CatalogObject> objects() {
        Collection<CatalogObject> all = whole().objects.values();
        return viewer == null ? all : Lists.filter(all, rights()::sees);
    }

    /** The objects of one kind. The cost does not grow with those of other kinds. */
    public List<CatalogObject> objects(ObjectKind kind) {
        return Lists.filter(
                lookUp(List.of(kind), catalog -> catalog.contents.ofKind(kind)).values(), rights()::sees);
    }

    /** The objects whose stored SQL may mention this name, including those hidden from the viewer. */
    public List<CatalogObject> mentioning(String name) {
        return whole().mentions.of(name, contents.objects);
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
        Contents rest = whole().minus(contents.objects.get(object.id()));
        return holding(
                rest.minus(rest.within(object.parent()).get(Name.of(object))).plus(object));
    }

    /** Removes the one object, and not what it holds. */
    public Catalog without(String id) {
        CatalogObject object = whole().objects.get(id);
        return object == null ? this : holding(contents.minus(object));
    }

    /**
     * The ids of the objects that may differ from an earlier catalog, including the contents of removed ones. If this
     * catalog was derived from that one, the cost depends only on the size of the change.
     */
    public Set<String> touchedSince(Catalog before) {
        Set<String> touched = new LinkedHashSet<>();
        Touched link = whole().touched;
        for (; link != null && !link.equals(before.contents.touched); link = link.earlier) {
            touched.add(link.id);
        }
        if (link == null) {
            return Sets.union(contents.objects.keySet(), before.contents.objects.keySet());
        }
        Deque<String> removed = new ArrayDeque<>(Lists.filter(touched, id -> !contents.objects.containsKey(id)));
        while (!removed.isEmpty()) {
            before.held(removed.remove()).forEach(child -> {
                touched.add(child.id());
                removed.add(child.id());
            });
        }
        return touched;
    }

    /** The objects of {@link #touchedSince} that still exist. */
    public List<CatalogObject> changedSince(Catalog before) {
        return touchedSince(before).stream().flatMap(id -> byId(id).stream()).toList();
    }

    /** What UNDROP could restore, in all accounts, including what is hidden from the viewer. */
    public Collection<Dropped> dropped() {
        return whole().dropped.values();
    }

    public Optional<Dropped> dropped(String id) {
        return lookUp(List.of("dropped", id), catalog -> Optional.ofNullable(catalog.contents.dropped.get(id)));
    }

    public Catalog withDropped(Dropped kept) {
        return holding(contents.withDropped(whole().dropped.plus(kept.object().id(), kept)));
    }

    public Catalog withoutDropped(String id) {
        return holding(contents.withDropped(whole().dropped.minus(id)));
    }

    /** Changes each object of an account in place, the dropped ones too. */
    public Catalog withEach(String home, UnaryOperator<CatalogObject> change) {
        Catalog catalog = this;
        for (CatalogObject object :
                Lists.filter(whole().objects.values(), each -> accountOf(each).equals(home))) {
            CatalogObject changed = change.apply(object);
            catalog = changed.equals(object) ? catalog : catalog.with(changed);
        }
        for (Dropped kept :
                Lists.filter(contents.dropped.values(), each -> each.account().equals(home))) {
            catalog = catalog.withDropped(kept.as(change.apply(kept.object())));
        }
        return catalog;
    }

    /** The direct children of an object, including those hidden from the viewer. */
    Collection<CatalogObject> held(String parent) {
        return lookUp(List.of("held", parent), catalog -> catalog.contents.within(parent))
                .values();
    }

    /**
     * The id under which to look for a parent's children: the viewer's own account for {@link #ACCOUNT}, and the
     * provider's database for an imported one.
     */
    private String resolveParent(String parent) {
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
}
