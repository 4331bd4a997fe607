package dev.firn.runtime.statement.access;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.Columns.Accessor;
import dev.firn.runtime.session.Identity;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.ddl.StatementOptions;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Users. Nothing here shows a password or its hash. */
final class UserKind implements KindHandler {
    static final String PASSWORD = "PASSWORD";

    /** What users may change about themselves. */
    static final Set<String> OWN_CHOICES = Set.of(
            PASSWORD,
            OptionKey.DEFAULT_ROLE.name(),
            OptionKey.DEFAULT_SECONDARY_ROLES.name(),
            OptionKey.DEFAULT_WAREHOUSE.name(),
            OptionKey.DEFAULT_NAMESPACE.name());

    private static final List<OptionKey<String>> TEXTS =
            List.of(OptionKey.DISPLAY_NAME, OptionKey.FIRST_NAME, OptionKey.LAST_NAME, OptionKey.EMAIL);

    static Definition.User details(CatalogObject user) {
        return (Definition.User) user.definition();
    }

    static <T> Optional<T> option(CatalogObject user, OptionKey<T> key) {
        return details(user).options().get(key);
    }

    /** A rename can give two users one login name, and then the older keeps it. */
    static Optional<CatalogObject> withLogin(Catalog catalog, String login) {
        return catalog.children(Catalog.ACCOUNT).stream()
                .filter(user -> user.kind() == ObjectKind.USER && login(user).equalsIgnoreCase(login))
                .min(Comparator.comparingLong(CatalogObject::createdOn));
    }

    private static String login(CatalogObject user) {
        return option(user, OptionKey.LOGIN_NAME).orElse(user.name());
    }

    @Override
    public Definition define(OperationContext context, Creation creation) {
        CatalogObject blank = creation.object(new Definition.User(null, StoredOptions.NONE));
        return configure(context, blank, creation.options());
    }

    @Override
    public Definition configure(OperationContext context, CatalogObject user, StatementOptions options) {
        StoredOptions stored = details(user).options();
        for (OptionKey<String> text : TEXTS) {
            stored = options.apply(stored, text, Option::text);
        }
        stored = options.apply(stored, OptionKey.LOGIN_NAME, Option::keyword);
        stored = options.apply(stored, OptionKey.DISABLED, Option::flag);
        stored = options.apply(
                stored, OptionKey.DEFAULT_ROLE, option -> name(option, 1).last());
        stored = options.apply(
                stored, OptionKey.DEFAULT_WAREHOUSE, option -> name(option, 1).toString());
        stored = options.apply(
                stored, OptionKey.DEFAULT_NAMESPACE, option -> name(option, 2).toString());
        stored = options.apply(stored, OptionKey.DEFAULT_SECONDARY_ROLES, option -> allRoles(option) ? true : null);
        options.requireOnly("MUST_CHANGE_PASSWORD", "FALSE");
        options.ignore(List.of("TYPE"));
        Optional<String> kept = options.unsets(PASSWORD)
                ? Optional.empty()
                : Optional.ofNullable(details(user).passwordHash());
        // A new hash ends the user's logins, which a script that sets the same password again should not do.
        Optional<String> hash = options.take(PASSWORD)
                .filter(password -> !isUnchanged(password, kept))
                .map(UserKind::hash)
                .orElse(kept);
        Identity identity = context.session().identity();
        if (identity.credential() != null && user.id().equals(identity.user())) {
            hash.ifPresent(identity.credential()::extendTo);
        }
        Definition.User changed = new Definition.User(hash.orElse(null), stored);
        String login = login(user.with(changed));
        if (withLogin(context.view().unguarded(), login)
                .filter(other -> !other.name().equals(user.name()))
                .isPresent()) {
            throw new SqlException(
                    ErrorCode.ALREADY_EXISTS, "Another user logs in as '" + login + "'. Choose another LOGIN_NAME.");
        }
        return changed;
    }

    private static boolean isUnchanged(Option password, Optional<String> hash) {
        return password.value() instanceof Option.Text text
                && hash.filter(stored -> Passwords.matches(text.text(), stored)).isPresent();
    }

    /** Nothing for NULL. */
    static Optional<String> hash(Option password) {
        if (password.value() instanceof Option.Word && password.keyword().equals("NULL")) {
            return Optional.empty();
        }
        if (!(password.value() instanceof Option.Text text)) {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION, password.name() + " must be in single quotes.", password.position());
        }
        return Optional.of(Passwords.hash(text.text()));
    }

    static Name name(Option option, int mostParts) {
        Name name = StatementOptions.nameIn(option);
        if (name.parts().size() > mostParts) {
            throw option.invalid("a name of fewer parts");
        }
        return name;
    }

    private static boolean allRoles(Option option) {
        String roles = String.join(",", option.texts()).toUpperCase(Locale.ROOT);
        if (!roles.isEmpty() && !roles.equals("ALL")) {
            throw option.invalid("('ALL') or ()");
        }
        return !roles.isEmpty();
    }

    @Override
    public Rows show(OperationContext context, List<CatalogObject> users) {
        return new Columns<CatalogObject>()
                .text("name", CatalogObject::name)
                .time("created_on", CatalogObject::createdOn)
                .text("login_name", UserKind::login)
                .text(
                        "display_name",
                        user -> option(user, OptionKey.DISPLAY_NAME).orElse(user.name()))
                .text("first_name", shown(OptionKey.FIRST_NAME))
                .text("last_name", shown(OptionKey.LAST_NAME))
                .text("email", shown(OptionKey.EMAIL))
                .text("comment", ShowValues::comment)
                .text("disabled", user -> details(user).disabled())
                .text("default_warehouse", shown(OptionKey.DEFAULT_WAREHOUSE))
                .text("default_namespace", shown(OptionKey.DEFAULT_NAMESPACE))
                .text("default_role", shown(OptionKey.DEFAULT_ROLE))
                .text(
                        "default_secondary_roles",
                        user -> option(user, OptionKey.DEFAULT_SECONDARY_ROLES).isPresent() ? "[\"ALL\"]" : "[]")
                .text("owner", CatalogObject::owner)
                .text("has_password", user -> details(user).passwordHash() != null)
                .rows(users);
    }

    private static Accessor<CatalogObject, String> shown(OptionKey<String> key) {
        return user -> option(user, key).orElse(null);
    }

    @Override
    public Rows describe(OperationContext context, CatalogObject user, Statement.Describe statement) {
        Rows shown = show(context, List.of(user));
        Map<String, @Nullable Object> properties = new LinkedHashMap<>();
        for (Field column : Lists.filter(shown.columns(), field -> field.type().is(SqlType.Kind.TEXT))) {
            properties.put(
                    column.name().toUpperCase(Locale.ROOT),
                    shown.cell(shown.values().get(0), column.name()));
        }
        properties.put(PASSWORD, details(user).passwordHash() == null ? null : "********");
        return Rows.properties("value", properties);
    }

    @Override
    public String ddl(OperationContext context, CatalogObject user, String name) {
        StoredOptions stored = details(user).options();
        StoredOptions spelled = stored.with(
                OptionKey.DEFAULT_ROLE,
                stored.get(OptionKey.DEFAULT_ROLE).map(Name::spell).orElse(null));
        return "create or replace user " + name + DdlText.options(spelled, (key, text) -> DdlText.quote(text))
                + DdlText.comment(user) + ";";
    }
}
