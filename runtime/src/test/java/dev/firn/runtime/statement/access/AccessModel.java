package dev.firn.runtime.statement.access;

import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What roles were given, kept by the test alone. It shares no code with Firn, and says only what may happen: Firn is free
 * to refuse more.
 */
final class AccessModel {
    static final String ADMIN = "ACCOUNTADMIN";

    enum Kind {
        TABLE,
        VIEW,
        FUNCTION,
        PROCEDURE,
        TASK,
        ALERT,
        DYNAMIC_TABLE;

        boolean isScheduled() {
            return this == TASK || this == ALERT;
        }

        @Override
        public String toString() {
            return name().replace('_', ' ');
        }
    }

    /** A place for an object. Tables and views compete for the same places. */
    record Place(String schema, String name) {
        @Override
        public String toString() {
            return schema + "." + name;
        }
    }

    record Right(String role, String privilege) {}

    /** A table, which holds its number, or text that reads or calls one place. */
    static final class Item {
        final int number;
        final Kind kind;
        final Set<Right> rights = new HashSet<>();
        final Set<String> pastOwners = new HashSet<>();
        String owner;

        @Nullable
        Place target;

        boolean writes;
        boolean asCaller;

        /** Whether its owner stands behind its text. */
        boolean chosen = true;

        int chosenAt;

        /** When each role last changed or moved it. */
        final Map<String, Integer> changes = new HashMap<>();

        /** What its target last was, and who then owned that. */
        @Nullable
        Item meant;

        String meantOwner = "";

        Item(int number, Kind kind, String owner) {
            this.number = number;
            this.kind = kind;
            this.owner = owner;
        }

        Item copy() {
            Item copy = new Item(number, kind, owner);
            copy.rights.addAll(rights);
            copy.changes.putAll(changes);
            copy.target = target;
            copy.writes = writes;
            copy.asCaller = asCaller;
            copy.chosen = chosen;
            copy.chosenAt = chosenAt;
            return copy;
        }
    }

    static final class Schema {
        final Map<String, Item> items = new TreeMap<>();

        /** Who will own each kind of new item, and which kinds all may use. */
        final Map<Kind, String> futureOwners = new EnumMap<>(Kind.class);

        final Set<Kind> futurePublic = EnumSet.noneOf(Kind.class);
        String owner;

        Schema(String owner) {
            this.owner = owner;
        }
    }

    /** The table at which a use ends, and whether it is written. */
    record Effect(Item table, boolean writes) {}

    final Map<String, Schema> schemas = new TreeMap<>();
    final Map<String, Deque<Schema>> dropped = new TreeMap<>();
    final Set<List<String>> memberships = new HashSet<>();
    int now;

    Optional<Item> at(@Nullable Place place) {
        return Optional.ofNullable(place)
                .map(given -> schemas.get(given.schema()))
                .map(schema -> schema.items.get(place.name()));
    }

    List<Item> live() {
        return schemas.values().stream()
                .flatMap(schema -> schema.items.values().stream())
                .toList();
    }

    Stream<Schema> everySchema() {
        return Stream.concat(
                schemas.values().stream(), dropped.values().stream().flatMap(Deque::stream));
    }

    Stream<Item> everyItem() {
        return everySchema().flatMap(schema -> schema.items.values().stream());
    }

    boolean has(String role, String other) {
        return role.equals(other)
                || memberships.stream().anyMatch(pair -> pair.get(0).equals(role) && has(pair.get(1), other));
    }

    boolean couldBe(String role, String other) {
        return role.equals(ADMIN) || has(role, other);
    }

    boolean may(String role, String privilege, Item item) {
        return has(role, item.owner)
                || item.rights.stream()
                        .anyMatch(right -> right.privilege().equals(privilege)
                                && (right.role().equals("PUBLIC") || has(role, right.role())));
    }

    /** Nothing if some step would take rights that were not given for it. */
    Optional<Effect> use(String role, Item item, boolean writes) {
        return use(role, item, writes, List.of(), 0);
    }

    private Optional<Effect> use(String role, Item item, boolean writes, List<Item> lenders, int depth) {
        if (depth > 20 || !may(role, privilege(item.kind, writes), item)) {
            return Optional.empty();
        } else if (item.kind == Kind.TABLE) {
            return Optional.of(new Effect(item, writes));
        }
        boolean allowed = item.asCaller ? lenders.stream().allMatch(lender -> lends(lender, role, item)) : item.chosen;
        List<Item> inside = Stream.concat(item.asCaller ? lenders.stream() : Stream.empty(), Stream.of(item))
                .toList();
        return at(item.target)
                .filter(next -> allowed)
                .flatMap(next -> use(item.asCaller ? role : item.owner, next, item.writes, inside, depth + 1));
    }

    private boolean lends(Item lender, String role, Item callee) {
        return callee.changes.entrySet().stream()
                        .allMatch(change ->
                                change.getValue() <= lender.chosenAt || couldBe(change.getKey(), lender.owner))
                || (callee.chosen
                        && (couldBe(/* role= */ callee.owner, /* other= */ role)
                                || couldBe(callee.owner, lender.owner)));
    }

    static String privilege(Kind kind, boolean writes) {
        return switch (kind) {
            case TABLE, VIEW -> writes ? "INSERT" : "SELECT";
            case FUNCTION, PROCEDURE -> "USAGE";
            case TASK, ALERT, DYNAMIC_TABLE -> "OPERATE";
        };
    }

    void choose(Item item) {
        item.chosen = true;
        item.chosenAt = now;
        item.meant = null;
    }

    /** Whether the heir stands behind an item that comes to it. Ask before anything changes. */
    boolean staysChosen(Item item, String heir, boolean explicit) {
        boolean isQuery = item.kind == Kind.VIEW || item.kind == Kind.FUNCTION || item.kind == Kind.DYNAMIC_TABLE;
        boolean readAlready = at(item.target)
                .filter(read -> may(item.owner, privilege(read.kind, false), read)
                        || (explicit && read.pastOwners.stream().anyMatch(past -> has(item.owner, past))))
                .isPresent();
        return item.chosen
                && (couldBe(item.owner, heir) || (explicit && item.rights.isEmpty()) || (isQuery && readAlready));
    }

    /** Gives the item to an heir, as a side effect or by GRANT OWNERSHIP. */
    void hand(Item item, String heir, boolean explicit) {
        item.chosen = staysChosen(item, heir, explicit);
        item.pastOwners.add(item.owner);
        item.owner = heir;
    }

    void change(String role, Item item) {
        if (!role.equals(ADMIN)) {
            item.changes.put(role, now);
        }
    }

    /** What a clone of the item's schema holds for it. */
    Optional<Item> cloned(String role, Item item) {
        Item copy = item.copy();
        change(role, copy);
        if (couldBe(role, item.owner)) {
            return Optional.of(copy);
        }
        String privilege = privilege(item.kind, false);
        boolean hidesText = privilege.equals("OPERATE") || (item.kind == Kind.PROCEDURE && !item.asCaller);
        if (hidesText || !may(role, privilege, item)) {
            return Optional.empty();
        }
        hand(copy, role, false);
        copy.rights.removeIf(right -> item.kind != Kind.TABLE);
        return Optional.of(copy);
    }

    void noteMeanings() {
        for (Item text : live()) {
            at(text.target).ifPresent(meant -> {
                text.meant = meant;
                text.meantOwner = meant.owner;
            });
        }
    }

    /** The texts of others in which the role has just put something that it had no say over. */
    List<Item> redirectedBy(String role, Set<Item> existed) {
        return live().stream()
                .filter(text -> existed.contains(text) && !couldBe(role, text.owner))
                .filter(text -> at(text.target)
                        .filter(found -> !found.equals(text.meant))
                        .filter(found -> (text.meant != null && !has(role, text.meantOwner))
                                || (existed.contains(found) && !has(role, found.owner)))
                        .isPresent())
                .toList();
    }
}
