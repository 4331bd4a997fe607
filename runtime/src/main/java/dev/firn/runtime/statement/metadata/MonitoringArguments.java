package dev.firn.runtime.statement.metadata;

import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.Micros;
import dev.firn.runtime.session.OperationContext;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The arguments of a monitoring function, and what its caller may see. Arguments that are NULL are absent. */
public record MonitoringArguments(OperationContext context, Map<String, Object> given) {
    private static final int STANDARD_LIMIT = 100;
    private static final int GREATEST_LIMIT = 10_000;
    private static final String RAISE_LIMIT =
            "Narrow it by the function's arguments, or raise RESULT_LIMIT, which goes up to " + GREATEST_LIMIT + ".";

    /** Whether it is read as a view, which has no arguments and none of the function's defaults. */
    public boolean isView() {
        return given.containsKey(VirtualTable.ACCOUNT_USAGE_ARGUMENT)
                || given.containsKey(VirtualTable.DATABASE_ARGUMENT);
    }

    /** Whether it is a view of ACCOUNT_USAGE, which shows the whole account to whoever may read it. */
    public boolean coversAccount() {
        return given.containsKey(VirtualTable.ACCOUNT_USAGE_ARGUMENT);
    }

    public boolean isOwnAccount(String account) {
        return context.catalog().account().equals(account);
    }

    /** Whether the caller may see how an object, which may have been dropped, has been running. */
    public boolean monitors(String id) {
        return coversAccount()
                || context.catalog()
                        .byId(id)
                        .filter(object -> context.catalog().rights().allows(Privilege.MONITOR, object))
                        .isPresent();
    }

    /** Whether the caller may know of the object. */
    public boolean sees(String id) {
        return coversAccount()
                || context.catalog()
                        .byId(id)
                        .filter(context.catalog().rights()::sees)
                        .isPresent();
    }

    public boolean hasRole(String role) {
        return context.catalog()
                .viewer()
                .map(viewer -> viewer.roles().containsKey(role))
                .orElse(true);
    }

    public Optional<Long> instant(String name) {
        return Optional.ofNullable(given.get(name)).map(value -> Micros.of((Instant) value));
    }

    public Optional<String> text(String name) {
        return Optional.ofNullable((String) given.get(name));
    }

    public boolean flag(String name) {
        return Boolean.TRUE.equals(given.get(name));
    }

    /** Where a function's window starts by default: so long before its end. A view's has no start. */
    public long startBefore(Optional<Long> end, Duration window) {
        return isView() ? 0 : end.orElse(context.startedAt()) - TimeUnit.MICROSECONDS.convert(window);
    }

    /** The RESULT_LIMIT, if one was given. */
    public Optional<RowLimit> resultLimit() {
        if (!(given.get("RESULT_LIMIT") instanceof BigDecimal limit)) {
            return Optional.empty();
        }
        if (limit.signum() <= 0 || limit.compareTo(BigDecimal.valueOf(GREATEST_LIMIT)) > 0) {
            throw invalid("RESULT_LIMIT must be from 1 to " + GREATEST_LIMIT + ", not " + limit + ".");
        }
        return Optional.of(new RowLimit(context, limit.intValue(), RAISE_LIMIT));
    }

    /** For a history whose function takes RESULT_LIMIT. */
    public RowLimit historyLimit() {
        return resultLimit()
                .orElse(isView() ? RowLimit.greatest(context) : new RowLimit(context, STANDARD_LIMIT, RAISE_LIMIT));
    }

    /** Whether the argument is absent, or names the last one to three parts of the path, in any case. */
    public boolean names(String argument, String path) {
        return text(argument)
                .map(name -> ("." + plain(path)).endsWith("." + plain(name)))
                .orElse(true);
    }

    /** Whether the argument is absent, or the path starts with it, in any case. */
    public boolean starts(String argument, String path) {
        return text(argument)
                .map(prefix -> plain(path).startsWith(plain(prefix)))
                .orElse(true);
    }

    private static String plain(String name) {
        return name.strip().replace("\"", "").toUpperCase(Locale.ROOT);
    }

    public static SqlException invalid(String message) {
        return new SqlException(ErrorCode.INVALID_ARGUMENTS, message);
    }
}
