package dev.firn.runtime.statement.access;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.FirnException;
import dev.firn.runtime.SharedFirn;
import dev.firn.runtime.TestAccess;
import dev.firn.runtime.session.Identity;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/** Tries each statement of {@code privileges.txt} without each privilege that it needs, and then with exactly those. */
@ExtendWith(SharedFirn.class)
class PrivilegeTest {
    /** Missing or not authorized (twice); insufficient privileges; no current schema; no warehouse; a name that is taken. */
    private static final Set<String> REFUSALS = Set.of("002003", "002140", "003001", "090105", "000606", "002002");

    private static final Map<String, List<String>> ROLES_WITHOUT =
            Map.of("schema", List.of("no_database", "no_schema"), "warehouse", List.of("no_warehouse"));

    private static Identity boss;

    @BeforeAll
    static void furnish(Firn firn) throws IOException {
        boss = Accounts.create(firn, "privileges");
        try (Connection admin = TestAccess.connect(firn, boss)) {
            admin.executeScript(resource("fixture.sql"));
        }
    }

    @AfterAll
    static void drop(Firn firn) {
        Accounts.drop(firn, "privileges");
    }

    private static String resource(String name) throws IOException {
        return Resources.toString(Resources.getResource(PrivilegeTest.class, name), StandardCharsets.UTF_8);
    }

    @TestFactory
    Stream<DynamicTest> eachStatementNeedsExactlyItsPrivileges(Firn firn) throws IOException {
        return resource("privileges.txt")
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> line.split(" \\| ", -1))
                .map(cells ->
                        DynamicTest.dynamicTest(cells[0], () -> check(firn, cells[0], List.of(cells[1].split(", ")))));
    }

    private static void check(Firn firn, String sql, List<String> needs) {
        List<String> grants =
                needs.stream().filter(need -> !ROLES_WITHOUT.containsKey(need)).toList();
        try (Connection admin = TestAccess.connect(firn, boss)) {
            admin.execute("USE SCHEMA d.s");
            grants.forEach(need -> admin.execute(grant(need, "subject")));
            try {
                for (String need : needs) {
                    if (grants.contains(need)) {
                        withhold(firn, admin, sql, need, grants);
                    } else {
                        ROLES_WITHOUT.get(need).forEach(role -> assertRefused(firn, role, sql, need));
                    }
                }
                run(firn, "whole", sql);
            } finally {
                // What the statement dropped or moved has nothing left to revoke.
                grants.forEach(need -> failure(() -> admin.execute(revoke(need))));
            }
        }
    }

    /** Any other privilege on the same object shows it to the role, and must not do instead. */
    private static void withhold(Firn firn, Connection admin, String sql, String need, List<String> grants) {
        admin.execute(revoke(need));
        assertRefused(firn, "whole", sql, need);
        String object = need.substring(need.indexOf(" ON "));
        boolean seeingWillDo = need.startsWith("REFERENCES") || need.startsWith("MONITOR ON USER ");
        if (!seeingWillDo
                && !need.startsWith("IMPORTED")
                && !need.startsWith("MANAGE")
                && !object.matches(" ON (ROLE|SHARE) .*")) {
            admin.execute("GRANT ALL" + object + " TO ROLE subject");
            admin.execute("REVOKE " + including(need) + object + " FROM ROLE subject");
            assertRefused(firn, "whole", sql, need + " alone");
            admin.execute("REVOKE ALL" + object + " FROM ROLE subject");
        }
        grants.forEach(each -> admin.execute(grant(each, "subject")));
    }

    /** The privileges that are as good as this one. */
    private static String including(String need) {
        String privilege = need.substring(0, need.indexOf(" ON "));
        if (privilege.equals("OWNERSHIP")) {
            return "APPLYBUDGET";
        }
        return privilege
                + (privilege.equals("MONITOR") ? ", OPERATE" : privilege.equals("READ") ? ", WRITE, USAGE" : "");
    }

    private static String grant(String need, String role) {
        return "GRANT " + need + " TO ROLE " + role + (need.startsWith("OWNERSHIP") ? " COPY CURRENT GRANTS" : "");
    }

    private static String revoke(String need) {
        return need.startsWith("OWNERSHIP") ? grant(need, "ACCOUNTADMIN") : "REVOKE " + need + " FROM ROLE subject";
    }

    private static void assertRefused(Firn firn, String role, String sql, String without) {
        assertThat(failure(() -> run(firn, role, sql)))
                .as("%s without %s", sql, without)
                .hasValueSatisfying(e -> assertThat(e.code())
                        .as("%s without %s: %s", sql, without, e.getMessage())
                        .isIn(REFUSALS));
    }

    private static void run(Firn firn, String role, String sql) {
        try (Connection session = TestAccess.connect(firn, boss)) {
            session.executeScript("USE SCHEMA d.s; USE ROLE " + role);
            session.execute(sql);
        }
    }

    private static Optional<FirnException> failure(Runnable statement) {
        try {
            statement.run();
            return Optional.empty();
        } catch (FirnException e) {
            return Optional.of(e);
        }
    }
}
