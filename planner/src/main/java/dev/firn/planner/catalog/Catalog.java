package dev.firn.planner.catalog;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** Every object of an account at one version. Immutable; a changed copy shares almost all its structure. */
public final class Catalog {
    /** The parent of databases and warehouses. */
    public static final String ACCOUNT = "account";

    public static final Catalog EMPTY = new Catalog(0, HashTreePMap.empty(), HashTreePMap.empty());

    private record Name(ObjectKind namespace, String name) {
        static Name of(CatalogObject object) {
            return new Name(object.kind().namespace(), object.name());
        }
    }

    private final long version;
    private final PMap<String, CatalogObject> objects;
    private final PMap<String, PMap<Name, CatalogObject>> children;

    private Catalog(
            long version, PMap<String, CatalogObject> objects, PMap<String, PMap<Name, CatalogObject>> children) {
        this.version = version;
        this.objects = objects;
        this.children = children;
    }

    public long version() {
        return version;
    }

    public Catalog atVersion(long number) {
        return new Catalog(number, objects, children);
    }

    public Optional<CatalogObject> byId(String id) {
        return Optional.ofNullable(objects.get(id));
    }

    /** The object of that name in the kind's {@link ObjectKind#namespace}, which may be of another kind. */
    public Optional<CatalogObject> find(String parent, ObjectKind kind, String name) {
        return Optional.ofNullable(within(parent).get(new Name(kind.namespace(), name)));
    }

    /** What a schema, a database or the account holds directly, by name. */
    public List<CatalogObject> children(String parent) {
        return within(parent).values().stream()
                .sorted(Comparator.comparing(CatalogObject::name).thenComparing(CatalogObject::kind))
                .toList();
    }

    public Collection<CatalogObject> objects() {
        return objects.values();
    }

    /** The names from the database down to the object, which need not be in the catalog itself. */
    public List<String> path(CatalogObject object) {
        List<String> path =
                new ArrayList<>(byId(object.parent()).map(this::path).orElse(List.of()));
        path.add(object.name());
        return path;
    }

    /** Adds the object, in place of any with its id or its name. */
    public Catalog with(CatalogObject object) {
        Catalog base = without(object.id());
        base = base.find(object.parent(), object.kind(), object.name())
                .map(CatalogObject::id)
                .map(base::without)
                .orElse(base);
        return new Catalog(
                version,
                base.objects.plus(object.id(), object),
                base.children.plus(object.parent(), base.within(object.parent()).plus(Name.of(object), object)));
    }

    /** Removes the one object, and not what it holds. */
    public Catalog without(String id) {
        CatalogObject object = objects.get(id);
        if (object == null) {
            return this;
        }
        PMap<Name, CatalogObject> siblings = within(object.parent()).minus(Name.of(object));
        return new Catalog(
                version,
                objects.minus(id),
                siblings.isEmpty() ? children.minus(object.parent()) : children.plus(object.parent(), siblings));
    }

    private PMap<Name, CatalogObject> within(String parent) {
        return children.getOrDefault(parent, HashTreePMap.empty());
    }
}
