package dev.firn.planner.bind.name;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.Shares;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.Spelling;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the objects that names stand for, for queries and DDL alike. A failure suggests the nearest name. */
public final class Names {
    private final BindingContext context;
    private final Catalog catalog;

    public Names(BindingContext context) {
        this.context = context;
        this.catalog = context.catalog();
    }

    /** The id of the schema, database or account that holds, or would hold, an object of this kind and name. */
    public String parent(ObjectKind kind, Name name) {
        return holder(kind, name)
                .map(holder -> require(kind.holder(), holder).id())
                .orElse(root(kind));
    }

    /** The object of that name in the kind's namespace, of whatever kind; nothing also when its schema is missing. */
    public Optional<CatalogObject> find(ObjectKind kind, Name name) {
        Optional<Name> holder = holder(kind, name);
        Optional<String> parent = holder.isEmpty()
                ? Optional.of(root(kind))
                : find(kind.holder(), holder.get()).map(CatalogObject::id);
        return parent.flatMap(id -> catalog.find(id, kind, name.last()));
    }

    /** The object of that name in the kind's namespace, so that TABLE also finds a view or a dynamic table. */
    public CatalogObject requireAny(ObjectKind kind, Name name) {
        return find(kind, name).orElseThrow(() -> missing(kind, name));
    }

    /** The object, which must be of exactly this kind. */
    public CatalogObject require(ObjectKind kind, Name name) {
        CatalogObject object = requireAny(kind, name);
        if (object.kind() != kind) {
            throw new SqlException(
                    ErrorCode.WRONG_OBJECT_TYPE,
                    qualified(object) + " is a " + noun(object.kind()) + ", not a " + noun(kind) + ".",
                    name.position());
        }
        return object;
    }

    /** Gives the object back if the role has the privilege on it, and USAGE on what holds it. */
    public CatalogObject check(Privilege privilege, CatalogObject object, @Nullable Position position) {
        check(catalog, privilege, object, position);
        return object;
    }

    public static void check(Catalog seen, Privilege privilege, CatalogObject object, @Nullable Position position) {
        seen.rights().lack(privilege, object).ifPresent(lack -> {
            String advice = seen.rights().isForeign(lack.object()) || Shares.isImported(lack.object())
                    ? "It is shared, and can only be read."
                    : "Role " + Name.spell(seen.viewer().orElseThrow().role()) + " needs " + lack.privilege()
                            + " on it.";
            throw new SqlException(
                    ErrorCode.INSUFFICIENT_PRIVILEGES,
                    "Insufficient privileges to operate on "
                            + noun(lack.object().kind()) + " '" + Name.spell(seen.path(lack.object())) + "'. " + advice,
                    position);
        });
    }

    /** The same for a privilege on the account. */
    public static void check(Catalog seen, Privilege privilege, @Nullable Position position) {
        if (!seen.rights().allows(privilege)) {
            check(seen, privilege, seen.byId(seen.account()).orElseThrow(), position);
        }
    }

    /** What INSERT, UPDATE, DELETE and MERGE can name: a base table, or a dynamic one for the sake of its frozen rows. */
    public CatalogObject changeable(Name name) {
        CatalogObject object = requireAny(ObjectKind.TABLE, name);
        return object.definition() instanceof DynamicTableDefinition table
                        && table.frozenWhere().isPresent()
                ? object
                : writable(name);
    }

    /** The base table that a statement is about to write. */
    public CatalogObject writable(Name name) {
        CatalogObject object = requireAny(ObjectKind.TABLE, name);
        if (object.kind() != ObjectKind.TABLE) {
            throw new SqlException(
                    ErrorCode.WRONG_OBJECT_TYPE,
                    qualified(object) + " is a " + noun(object.kind()) + ", whose rows come from its query alone."
                            + " Change the tables that it reads instead.",
                    name.position());
        }
        return object;
    }

    /** Whether names are resolved for the owner of stored SQL, such as a view, and not for a user's own statement. */
    public boolean isInStoredText() {
        return catalog.viewer().filter(viewer -> viewer.user() == null).isPresent();
    }

    /** The object's whole name, as SQL spells it. */
    public String qualified(CatalogObject object) {
        return Name.spell(catalog.path(object));
    }

    /** The field that a name stands for. */
    public static Field field(List<Field> fields, Name name, String table) {
        return Lists.find(fields, field -> field.name().equals(name.last()))
                .orElseThrow(() -> new SqlException(
                        ErrorCode.INVALID_IDENTIFIER,
                        "Invalid identifier '" + name + "': " + table + " has no such column."
                                + suggestion(name.last(), Lists.map(fields, Field::name)),
                        name.position()));
    }

    public static String suggestion(String name, Collection<String> known) {
        return Spelling.nearest(name, known)
                .map(near -> " Did you mean " + Name.spell(near) + "?")
                .orElse("");
    }

    public SqlException missing(ObjectKind kind, Name name) {
        String parent = parent(kind, name);
        List<String> path = catalog.byId(parent)
                .filter(holder -> holder.kind() != ObjectKind.ACCOUNT)
                .map(catalog::path)
                .orElse(List.of());
        // The reader of this message may see less than the owner for whom a stored text is bound.
        boolean forOwner = isInStoredText();
        String noun = noun(kind);
        return new SqlException(
                ErrorCode.NOT_FOUND,
                Character.toUpperCase(noun.charAt(0)) + noun.substring(1) + " '"
                        + Name.spell(Lists.plus(path, name.last())) + "' does not exist or not authorized."
                        + (forOwner ? "" : hint(kind, name, parent)),
                name.position());
    }

    private String hint(ObjectKind kind, Name name, String parent) {
        List<String> siblings = Lists.map(
                Lists.filter(catalog.children(parent), object -> object.kind().namespace() == kind.namespace()),
                CatalogObject::name);
        String near = suggestion(name.last(), siblings);
        return !near.isEmpty()
                ? near
                : catalog.objects().stream()
                        .filter(other -> other.kind().namespace() == kind.namespace()
                                && other.name().equals(name.last()))
                        .map(other -> " Did you mean " + qualified(other) + "?")
                        .min(Comparator.naturalOrder())
                        .orElse("");
    }

    /** The name of the schema or database that the name implies; nothing for what the account holds. */
    private Optional<Name> holder(ObjectKind kind, Name name) {
        int levels = switch (kind.holder()) {
            case ACCOUNT -> 1;
            case DATABASE -> 2;
            default -> 3;
        };
        if (name.parts().size() > levels) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    name + " has too many parts for the name of a " + noun(kind) + ".",
                    name.position());
        }
        if (name.parts().size() > 1) {
            return Optional.of(new Name(name.qualifier(), name.position()));
        }
        if (levels == 1) {
            return Optional.empty();
        }
        ObjectKind needed = context.database().isEmpty() ? ObjectKind.DATABASE : kind.holder();
        String current = (needed == ObjectKind.DATABASE ? context.database() : context.schema())
                .orElseThrow(() -> new SqlException(
                        ErrorCode.NO_CURRENT_OBJECT,
                        "This session does not have a current " + noun(needed) + " to look for " + name
                                + " in. Run USE " + needed.keyword() + ", or qualify the name.",
                        name.position()));
        return Optional.of(Name.of(current, name.position()));
    }

    private String root(ObjectKind kind) {
        return kind == ObjectKind.ACCOUNT ? Catalog.DEPLOYMENT : catalog.account();
    }

    private static String noun(ObjectKind kind) {
        return kind.keyword().toLowerCase(Locale.ROOT);
    }
}
