package dev.firn.planner.bind.name;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Relation;
import dev.firn.planner.type.Settings;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the binder needs of a session. Stored queries see only the catalog. */
public interface BindingContext {
    /** With the session's temporary objects in place of the lasting ones that they hide. */
    Catalog catalog();

    /** The catalog in which an object's stored text is bound: its owner's. */
    default Catalog catalogInside(CatalogObject object) {
        return catalog().seenByOwnerOf(object);
    }

    /** The name of the current database. */
    Optional<String> database();

    /** The name of the current schema. */
    Optional<String> schema();

    Settings settings();

    /** What CURRENT_ROLE and the like give. The database and schema are added from the methods above. */
    default Map<CallContext.Value, String> values() {
        return catalog()
                .byId(catalog().account())
                .map(account -> Map.of(CallContext.Value.ACCOUNT, account.name()))
                .orElse(Map.of());
    }

    /** When the statement with that query id committed, or ran if it wrote nothing, for AT(STATEMENT => id). */
    default Optional<Instant> commitTime(String queryId) {
        return Optional.empty();
    }

    /** The instant up to which a stream has been consumed, for AT(STREAM => name). */
    default Optional<Instant> offsetTime(CatalogObject stream) {
        return Optional.empty();
    }

    /** The value of a bind parameter: a constant, or a column of {@link #parameterRows}. */
    default Optional<Expr> parameter(int number) {
        return Optional.empty();
    }

    /** A batch of bind parameters, for each row of which an INSERT adds its {@link Dml.Insert#onlyRow}. */
    default Optional<Plan> parameterRows() {
        return Optional.empty();
    }

    /** A variable of the block around the statement. It is marked if a colon stands before it. */
    default Optional<Expr.Literal> local(Name name, boolean marked) {
        return Optional.empty();
    }

    /** The value that SET gave to an upper-case name. */
    default Optional<Expr.Literal> variable(String name) {
        return Optional.empty();
    }

    /**
     * The value of a function that the session answers, such as CURRENT_ROLE, LAST_QUERY_ID or GET_DDL. It is asked
     * about every built-in and about those that it {@link #answers}, and gives nothing for names that are not its.
     */
    default Optional<Expr> function(String name, List<Expr> arguments) {
        return Optional.empty();
    }

    /** Whether {@link #function} answers to a name. No SQL function can hide such a one. */
    default boolean answers(String function) {
        return false;
    }

    /** The role for which metadata is read here, unless that is the session's own. */
    default Optional<String> metadataRole() {
        return Optional.empty();
    }

    /**
     * The rows of a table function that the session answers, such as RESULT_SCAN, with fresh columns. The binder
     * handles those of {@link VirtualTable} itself.
     */
    default Optional<Plan> tableFunction(String name, List<Expr> arguments) {
        return Optional.empty();
    }

    /**
     * The rows of staged files, with fresh columns named {@code $1}, {@code $2} and so on, then any named
     * {@code METADATA$...}. A {@code $n} that is missing is NULL.
     */
    default Plan stagedFiles(Relation.Staged files) {
        throw new SqlException(
                ErrorCode.UNSUPPORTED,
                "Staged files cannot be read here. Load them with COPY INTO, and read the table.",
                files.position());
    }

    /** Runs a query now, for a PIVOT whose columns come from the data. Nothing where no session can. */
    default Optional<List<List<@Nullable Object>>> rows(Plan query) {
        return Optional.empty();
    }

    /** The context of a stored query: its own database, schema and settings, and no session. */
    static BindingContext of(Catalog catalog, String database, String schema, Settings settings) {
        record Stored(Catalog catalog, Optional<String> database, Optional<String> schema, Settings settings)
                implements BindingContext {}
        return new Stored(catalog, Optional.of(database), Optional.of(schema), settings);
    }
}
