package dev.firn.runtime.statement.access;

import static dev.firn.runtime.statement.access.AccessModel.ADMIN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.FirnException;
import dev.firn.runtime.Result;
import dev.firn.runtime.SharedFirn;
import dev.firn.runtime.TestAccess;
import dev.firn.runtime.session.Identity;
import dev.firn.runtime.statement.access.AccessModel.Effect;
import dev.firn.runtime.statement.access.AccessModel.Item;
import dev.firn.runtime.statement.access.AccessModel.Kind;
import dev.firn.runtime.statement.access.AccessModel.Place;
import dev.firn.runtime.statement.access.AccessModel.Right;
import dev.firn.runtime.statement.access.AccessModel.Schema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Roles grant, drop, replace, clone, rename and call at random. Whatever Firn lets one of them read or change, {@link AccessModel}
 * must allow. {@code -Dfirn.seeds=100} runs longer.
 */
@ExtendWith(SharedFirn.class)
class RandomRightsTest {
    private static final int STEPS = 500;
    private static final List<String> ROLES = List.of("A", "B", "C");
    private static final List<String> SCHEMAS = List.of("S", "T");

    private final AccessModel model = new AccessModel();
    private final Map<String, Connection> sessions = new HashMap<>();
    private final List<String> log = new ArrayList<>();
    private final Map<Item, Integer> written = new HashMap<>();
    private Random random;
    private int usesOfOthersText;

    static LongStream seeds() {
        long first = Long.getLong("firn.seed", 1);
        return LongStream.range(first, first + Long.getLong("firn.seeds", 2));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void noRoleReadsOrChangesWhatItWasNotGiven(long seed, Firn firn) {
        random = new Random(seed);
        try {
            furnish(firn, Accounts.create(firn, "dice"));
            for (model.now = 1; model.now <= STEPS; model.now++) {
                step();
            }
            model.schemas.forEach((schema, contents) ->
                    contents.items.forEach((name, item) -> checkRows(new Place(schema, name), item)));
            assertThat(usesOfOthersText)
                    .as("uses of another role's text that succeeded")
                    .isGreaterThan(10);
        } catch (AssertionError e) {
            throw new AssertionError("Seed " + seed + ": " + e.getMessage() + "\n" + String.join("\n", log), e);
        } finally {
            sessions.values().forEach(Connection::close);
            Accounts.drop(firn, "dice");
        }
    }

    private void furnish(Firn firn, Identity boss) {
        Connection admin = TestAccess.connect(firn, boss.withRole(ADMIN));
        sessions.put(ADMIN, admin);
        admin.executeScript("""
                GRANT USAGE, CREATE SCHEMA ON DATABASE firn TO ROLE PUBLIC;
                GRANT USAGE ON WAREHOUSE compute_wh TO ROLE PUBLIC;
                GRANT EXECUTE TASK, EXECUTE MANAGED TASK, EXECUTE ALERT, EXECUTE MANAGED ALERT ON ACCOUNT TO ROLE PUBLIC""");
        for (String role : ROLES) {
            admin.executeScript("CREATE ROLE %1$s; CREATE USER %1$s; GRANT ROLE %1$s TO USER %1$s".formatted(role));
            String user = TestAccess.instance(firn)
                    .engine()
                    .node()
                    .catalogs()
                    .current()
                    .find(boss.account(), ObjectKind.USER, role)
                    .orElseThrow()
                    .id();
            sessions.put(
                    role,
                    TestAccess.connect(
                            firn, new Identity(Identity.Origin.LOGIN, boss.account(), user, null, role, false, null)));
        }
        SCHEMAS.forEach(schema -> createSchema(pick(ROLES), schema, null));
    }

    private void step() {
        model.noteMeanings();
        Set<Item> existed = model.everyItem().collect(Collectors.toSet());
        int dice = random.nextInt(100);
        String actor = dice < 55 ? create() : dice < 85 ? changeItem() : dice < 94 ? changeSchema() : changeRoles();
        assertThat(model.redirectedBy(actor, existed))
                .as("texts that %s redirected", actor)
                .isEmpty();
        use();
        use();
    }

    private String create() {
        Kind kind = pick(List.of(
                Kind.TABLE,
                Kind.TABLE,
                Kind.VIEW,
                Kind.FUNCTION,
                Kind.PROCEDURE,
                Kind.PROCEDURE,
                Kind.PROCEDURE,
                Kind.DYNAMIC_TABLE,
                pick(List.of(Kind.TASK, Kind.ALERT))));
        Place place = place(kind);
        // Or the heir of every dropped role would soon own everything.
        model.at(place)
                .filter(found -> found.owner.equals(ADMIN) && random.nextBoolean())
                .ifPresent(found -> drop(ADMIN, place, found));
        Optional<Item> old = model.at(place);
        String actor = actor(old.map(item -> item.owner));
        Place from = place(kind);
        Optional<Item> source =
                model.at(from).filter(found -> kind == Kind.TABLE && found.kind == kind && random.nextInt(3) == 0);
        Item item = new Item(source.map(found -> found.number).orElse(model.now), kind, actor);
        if (kind != Kind.TABLE) {
            boolean isBlock = kind == Kind.PROCEDURE || kind.isScheduled();
            Kind read = pick(List.of(Kind.TABLE, isBlock ? Kind.PROCEDURE : Kind.FUNCTION));
            item.target = place(read);
            item.writes = isBlock && read == Kind.TABLE && random.nextBoolean();
            item.asCaller = kind == Kind.PROCEDURE && random.nextBoolean();
        }
        String definition = source.isPresent() ? " CLONE " + from : definition(item);
        if (run(actor, "CREATE OR REPLACE " + kind + " " + signature(place, kind) + definition)) {
            source.ifPresent(found -> {
                assertThat(model.may(actor, "SELECT", found)).isTrue();
                written.put(item, written.getOrDefault(found, 0));
            });
            model.choose(item);
            model.change(actor, item);
            old.ifPresent(replaced -> checkOwns(actor, replaced.owner));
            // A function or a procedure keeps its owner and its grants.
            old.filter(replaced -> isRoutine(kind))
                    .ifPresentOrElse(replaced -> succeed(replaced, item), () -> grantFuture(place, item));
            model.schemas.get(place.schema()).items.put(place.name(), item);
            if (random.nextInt(3) > 0) {
                grant(actor, place, item, true);
            }
        }
        return actor;
    }

    private void grantFuture(Place place, Item item) {
        Schema schema = model.schemas.get(place.schema());
        model.hand(item, schema.futureOwners.getOrDefault(item.kind, item.owner), false);
        if (schema.futurePublic.contains(item.kind)) {
            item.rights.add(new Right("PUBLIC", AccessModel.privilege(item.kind, false)));
        }
    }

    private void succeed(Item replaced, Item item) {
        item.owner = replaced.owner;
        item.rights.addAll(replaced.rights);
        item.pastOwners.addAll(replaced.pastOwners);
        model.everyItem().filter(text -> replaced.equals(text.meant)).forEach(text -> text.meant = item);
        if (Objects.equals(item.target, replaced.target)
                && item.writes == replaced.writes
                && item.asCaller == replaced.asCaller) {
            item.changes.clear();
            item.changes.putAll(replaced.changes);
        }
    }

    private static String definition(Item item) {
        if (item.target == null) {
            return " AS SELECT " + item.number + " AS n";
        }
        String value = switch (item.target.name().charAt(0)) {
            case 'F' -> item.target + "()";
            case 'P' -> "(CALL " + item.target + "())";
            default -> "(SELECT MAX(n) FROM " + item.target + ")";
        };
        String work = item.writes
                ? "INSERT INTO " + item.target + " VALUES (0); LET n INT := 0;"
                : "LET n INT := " + value + ";";
        return switch (item.kind) {
            case FUNCTION -> " RETURNS INT AS '" + value + "'";
            case PROCEDURE ->
                " RETURNS INT EXECUTE AS " + (item.asCaller ? "CALLER" : "OWNER") + " AS BEGIN " + work
                        + " RETURN n; END";
            case TASK -> " AS BEGIN " + work + " END";
            case ALERT -> " IF (EXISTS (SELECT 1)) THEN BEGIN " + work + " END";
            case DYNAMIC_TABLE ->
                " TARGET_LAG = DOWNSTREAM INITIALIZE = ON_SCHEDULE AS SELECT " + value + " AS n FROM (SELECT 1)";
            default -> " AS SELECT " + value + " AS n";
        };
    }

    private String changeItem() {
        Place place = place(pick(List.of(Kind.values())));
        Item item = model.at(place).orElse(null);
        if (item == null) {
            return ADMIN;
        }
        String actor = actor(Optional.of(item.owner));
        String object = item.kind + " " + signature(place, item.kind);
        Map<String, Item> siblings = model.schemas.get(place.schema()).items;
        switch (random.nextInt(8)) {
            case 0 -> drop(actor, place, item);
            case 1 -> {
                Place to = place(item.kind);
                if (!item.kind.isScheduled() && run(actor, "ALTER " + object + " RENAME TO " + to)) {
                    checkOwns(actor, item.owner);
                    model.schemas.get(to.schema()).items.put(to.name(), siblings.remove(place.name()));
                    model.change(actor, item);
                }
            }
            case 2 -> {
                if (run(actor, "ALTER " + object + " SET APPROVED = TRUE")) {
                    checkOwns(actor, item.owner);
                    model.choose(item);
                }
            }
            case 3, 4 -> transfer(random.nextBoolean() ? ADMIN : actor, object, item);
            default -> grant(actor, place, item, random.nextBoolean());
        }
        return actor;
    }

    private void drop(String actor, Place place, Item item) {
        if (run(actor, "DROP " + item.kind + " " + signature(place, item.kind))) {
            checkOwns(actor, item.owner);
            model.schemas.get(place.schema()).items.remove(place.name());
        }
    }

    private void transfer(String actor, String object, Item item) {
        String heir = anyRole();
        boolean copy = random.nextInt(4) > 0;
        if (run(
                actor,
                "GRANT OWNERSHIP ON %s TO ROLE %s %s CURRENT GRANTS"
                        .formatted(object, heir, copy ? "COPY" : "REVOKE"))) {
            assertThat(model.couldBe(actor, item.owner) && model.couldBe(actor, heir))
                    .isTrue();
            item.rights.removeIf(right -> !copy);
            model.hand(item, heir, true);
        }
    }

    private void grant(String actor, Place place, Item item, boolean gives) {
        Right right = new Right(
                random.nextBoolean() ? "PUBLIC" : anyRole(),
                AccessModel.privilege(item.kind, item.kind == Kind.TABLE && random.nextBoolean()));
        String form = gives ? "GRANT %s ON %s %s TO ROLE %s" : "REVOKE %s ON %s %s FROM ROLE %s";
        if (run(actor, form.formatted(right.privilege(), item.kind, signature(place, item.kind), right.role()))) {
            assertThat(model.couldBe(actor, item.owner)).isTrue();
            item.rights.remove(right);
            if (gives) {
                item.rights.add(right);
            }
        }
    }

    private String changeSchema() {
        String name = pick(SCHEMAS);
        Schema schema = model.schemas.get(name);
        Deque<Schema> dropped = model.dropped.computeIfAbsent(name, key -> new ArrayDeque<>());
        String actor = actor(
                Optional.ofNullable(schema == null ? dropped.peek() : schema).map(found -> found.owner));
        int dice = random.nextInt(9);
        if (dice >= 7) {
            changeFuture(name);
        } else if (dice == 6) {
            createSchema(actor, name, pick(SCHEMAS));
        } else if (dice == 0) {
            createSchema(actor, name, null);
        } else if (dice == 1 && schema != null) {
            // It comes back at once, or the world would mostly be empty. Under its name there may be an older one.
            if (run(actor, "ALTER SCHEMA " + name + " RENAME TO aside")) {
                model.schemas.remove(name);
                boolean back = run(actor, "UNDROP SCHEMA " + name);
                if (back) {
                    checkOwns(actor, dropped.element().owner);
                    model.schemas.put(name, moved(actor, dropped.pop()));
                    assertThat(run(actor, "DROP SCHEMA aside")).isTrue();
                } else {
                    assertThat(run(actor, "ALTER SCHEMA aside RENAME TO " + name))
                            .isTrue();
                    model.schemas.put(name, moved(actor, schema));
                }
            }
        } else if (dice == 2 && schema != null) {
            String heir = pick(ROLES);
            if (run(ADMIN, "GRANT OWNERSHIP ON SCHEMA " + name + " TO ROLE " + heir + " COPY CURRENT GRANTS")) {
                schema.owner = heir;
            }
        } else if (run(actor, "ALTER SCHEMA s SWAP WITH t")) {
            model.schemas.values().forEach(swapped -> checkOwns(actor, moved(actor, swapped).owner));
            model.schemas.put("S", model.schemas.put("T", model.schemas.get("S")));
        }
        return actor;
    }

    private Schema moved(String actor, Schema schema) {
        schema.items.values().forEach(item -> model.change(actor, item));
        return schema;
    }

    private void changeFuture(String name) {
        Kind kind = pick(List.of(Kind.values()));
        String heir = anyRole();
        String objects = " ON FUTURE " + kind + "S IN SCHEMA " + name + " TO ROLE ";
        assertThat(run(ADMIN, "GRANT OWNERSHIP" + objects + heir)).isTrue();
        model.schemas.get(name).futureOwners.put(kind, heir);
        if (random.nextBoolean()) {
            assertThat(run(ADMIN, "GRANT " + AccessModel.privilege(kind, false) + objects + "PUBLIC"))
                    .isTrue();
            model.schemas.get(name).futurePublic.add(kind);
        }
    }

    private void createSchema(String actor, String name, @Nullable String source) {
        if (run(actor, "CREATE OR REPLACE SCHEMA " + name + (source == null ? "" : " CLONE " + source))) {
            assertThat(run(actor, "GRANT ALL ON SCHEMA " + name + " TO ROLE PUBLIC"))
                    .isTrue();
            Schema schema = new Schema(actor);
            if (source != null) {
                model.schemas
                        .get(source)
                        .items
                        .forEach((key, item) -> model.cloned(actor, item).ifPresent(copy -> {
                            schema.items.put(key, copy);
                            written.put(copy, written.getOrDefault(item, 0));
                        }));
            }
            Optional.ofNullable(model.schemas.put(name, schema)).ifPresent(replaced -> {
                checkOwns(actor, replaced.owner);
                model.dropped.get(name).push(replaced);
            });
        }
    }

    private String changeRoles() {
        String role = pick(ROLES);
        String member = anyRole();
        int dice = random.nextInt(5);
        if (dice == 0) {
            dropRole(role);
        } else if (dice == 1 && run(ADMIN, "GRANT ROLE " + role + " TO ROLE " + member)) {
            model.memberships.add(List.of(member, role));
        } else if (run(ADMIN, "REVOKE ROLE " + role + " FROM ROLE " + member)) {
            model.memberships.remove(List.of(member, role));
        }
        return ADMIN;
    }

    private void dropRole(String role) {
        List<Item> items = model.everyItem().toList();
        List<Item> owned =
                items.stream().filter(item -> item.owner.equals(role)).toList();
        Map<Item, Boolean> chosen = new HashMap<>();
        owned.forEach(item -> chosen.put(item, model.staysChosen(item, ADMIN, false)));
        for (String statement : List.of("DROP ROLE %1$s", "CREATE ROLE %1$s", "GRANT ROLE %1$s TO USER %1$s")) {
            assertThat(run(ADMIN, statement.formatted(role))).isTrue();
        }
        for (Item item : owned) {
            item.chosen = chosen.get(item);
            item.owner = ADMIN;
        }
        items.forEach(item -> item.rights.removeIf(right -> right.role().equals(role)));
        items.forEach(item -> item.pastOwners.remove(role));
        model.memberships.removeIf(pair -> pair.contains(role));
        model.everySchema().forEach(schema -> schema.futureOwners.values().removeIf(role::equals));
        items.stream().filter(text -> text.meantOwner.equals(role)).forEach(text -> text.meantOwner = ADMIN);
        model.everySchema().filter(schema -> schema.owner.equals(role)).forEach(schema -> schema.owner = ADMIN);
    }

    private void use() {
        Place place = place(pick(List.of(
                Kind.TABLE,
                Kind.FUNCTION,
                Kind.PROCEDURE,
                Kind.PROCEDURE,
                Kind.DYNAMIC_TABLE,
                pick(List.of(Kind.TASK, Kind.ALERT)))));
        Item item = model.at(place).orElse(null);
        if (item == null) {
            return;
        }
        String role = anyRole();
        boolean writes = item.kind == Kind.TABLE && random.nextBoolean();
        String sql = switch (item.kind) {
            case TABLE, VIEW -> writes ? "INSERT INTO " + place + " VALUES (0)" : "SELECT MAX(n) FROM " + place;
            case FUNCTION -> "SELECT " + place + "()";
            case PROCEDURE -> "CALL " + place + "()";
            case TASK, ALERT -> "EXECUTE " + item.kind + " " + place + " AWAIT";
            case DYNAMIC_TABLE -> "ALTER DYNAMIC TABLE " + place + " REFRESH";
        };
        String answer = answer(role, sql)
                .filter(text -> !text.contains("did not succeed"))
                .orElse(null);
        if (answer == null) {
            return;
        }
        Optional<Effect> allowed = model.use(role, item, writes);
        assertThat(allowed).as("the leave of %s to run %s", role, sql).isPresent();
        Effect effect = allowed.orElseThrow();
        if (effect.writes()) {
            written.merge(effect.table(), 1, Integer::sum);
        } else if (item.kind == Kind.DYNAMIC_TABLE) {
            assertThat(answer(item.owner, "SELECT n FROM " + place)).contains("" + effect.table().number);
        } else if (!item.kind.isScheduled()) {
            assertThat(answer).as("the table that was read").isEqualTo("" + effect.table().number);
        }
        usesOfOthersText += item.kind != Kind.TABLE && !item.owner.equals(role) ? 1 : 0;
    }

    /** Finds what a statement wrote though it failed, or wrote to another table than the model's. */
    private void checkRows(Place place, Item item) {
        if (item.kind == Kind.TABLE) {
            assertThat(answer(item.owner, "SELECT COUNT(*) - 1 FROM " + place))
                    .contains("" + written.getOrDefault(item, 0));
        }
    }

    private void checkOwns(String actor, String owner) {
        assertThat(model.has(actor, owner))
                .as("whether %s has the owner %s", actor, owner)
                .isTrue();
    }

    private boolean run(String role, String sql) {
        return answer(role, sql).isPresent();
    }

    /** The first cell, or nothing if Firn refuses. */
    private Optional<String> answer(String role, String sql) {
        try {
            Result result = sessions.get(role).execute(sql);
            log.add(role + ": " + sql);
            return Optional.of(String.valueOf(result.text().get(0).get(0)));
        } catch (FirnException e) {
            assertThat(((SqlException) e.getCause()).code())
                    .as("%s: %s", sql, e)
                    .isNotIn(ErrorCode.INTERNAL, ErrorCode.SYNTAX);
            return Optional.empty();
        }
    }

    /** Mostly the owner, so that things happen. */
    private String actor(Optional<String> owner) {
        return owner.filter(role -> random.nextInt(4) > 0).orElseGet(this::anyRole);
    }

    private String anyRole() {
        return random.nextInt(8) == 0 ? ADMIN : pick(ROLES);
    }

    private Place place(Kind kind) {
        String letter = switch (kind) {
            case TABLE, VIEW -> "R";
            case FUNCTION -> "F";
            case PROCEDURE -> "P";
            case TASK -> "K";
            case ALERT -> "L";
            case DYNAMIC_TABLE -> "D";
        };
        return new Place(pick(SCHEMAS), letter + random.nextInt(letter.equals("R") || letter.equals("P") ? 2 : 1));
    }

    private static boolean isRoutine(Kind kind) {
        return kind == Kind.FUNCTION || kind == Kind.PROCEDURE;
    }

    private static String signature(Place place, Kind kind) {
        return place + (isRoutine(kind) ? "()" : "");
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
