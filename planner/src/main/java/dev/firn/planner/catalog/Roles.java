package dev.firn.planner.catalog;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The hierarchy of one account's roles. */
public final class Roles {
    public static final String ACCOUNTADMIN = "ACCOUNTADMIN";
    public static final String ORGADMIN = "ORGADMIN";
    public static final String SECURITYADMIN = "SECURITYADMIN";
    public static final String USERADMIN = "USERADMIN";
    public static final String SYSADMIN = "SYSADMIN";

    /** Every user and every role has it. */
    public static final String PUBLIC = "PUBLIC";

    private final Map<String, CatalogObject> byName = new HashMap<>();
    private final Map<String, List<CatalogObject>> byGrantee = new HashMap<>();

    public Roles(Catalog catalog, String account) {
        for (CatalogObject role : catalog.held(account)) {
            if (role.kind() == ObjectKind.ROLE) {
                byName.put(role.name(), role);
                role.grants()
                        .forEach(grant -> byGrantee
                                .computeIfAbsent(grant.grantee(), id -> new ArrayList<>())
                                .add(role));
            }
        }
    }

    /** Whether the role is built in. Such a role has no owner, and can be neither dropped nor renamed. */
    public static boolean isSystem(CatalogObject role) {
        return role.kind() == ObjectKind.ROLE && role.owner().isEmpty();
    }

    /** The roles that were granted to the user or role itself. */
    public List<CatalogObject> grantedTo(String grantee) {
        return byGrantee.getOrDefault(grantee, List.of());
    }

    /** The id of each role by its name: those named, PUBLIC, and all that they inherit. */
    public Map<String, String> inheritedBy(Collection<String> names) {
        Map<String, String> found = new TreeMap<>();
        Deque<String> waiting = new ArrayDeque<>(names);
        waiting.add(PUBLIC);
        while (!waiting.isEmpty()) {
            CatalogObject role = byName.get(waiting.remove());
            if (role != null && found.put(role.name(), role.id()) == null) {
                grantedTo(role.id()).forEach(inherited -> waiting.add(inherited.name()));
            }
        }
        return found;
    }
}
