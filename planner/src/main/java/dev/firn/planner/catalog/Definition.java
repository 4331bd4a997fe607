package dev.firn.planner.catalog;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.firn.planner.type.Field;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a catalog object is. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Definition.Account.class, name = "account"),
    @JsonSubTypes.Type(value = Definition.User.class, name = "user"),
    @JsonSubTypes.Type(value = Definition.Role.class, name = "role"),
    @JsonSubTypes.Type(value = Definition.Share.class, name = "share"),
    @JsonSubTypes.Type(value = Definition.Database.class, name = "database"),
    @JsonSubTypes.Type(value = Definition.Schema.class, name = "schema"),
    @JsonSubTypes.Type(value = Definition.Warehouse.class, name = "warehouse"),
    @JsonSubTypes.Type(value = Definition.Table.class, name = "table"),
    @JsonSubTypes.Type(value = Definition.View.class, name = "view"),
    @JsonSubTypes.Type(value = DynamicTableDefinition.class, name = "dynamic-table"),
    @JsonSubTypes.Type(value = Definition.Stream.class, name = "stream"),
    @JsonSubTypes.Type(value = Routine.Procedure.class, name = "procedure"),
    @JsonSubTypes.Type(value = TaskDefinition.class, name = "task"),
    @JsonSubTypes.Type(value = Definition.Integration.class, name = "integration"),
    @JsonSubTypes.Type(value = Definition.Stage.class, name = "stage"),
    @JsonSubTypes.Type(value = Definition.FileFormat.class, name = "file-format"),
    @JsonSubTypes.Type(value = Definition.Sequence.class, name = "sequence"),
    @JsonSubTypes.Type(value = Routine.SqlFunction.class, name = "function")
})
public sealed interface Definition
        permits Definition.Account,
                Definition.User,
                Definition.Role,
                Definition.Share,
                Definition.Database,
                Definition.Schema,
                Definition.Warehouse,
                Definition.Stored,
                Definition.View,
                Definition.Stream,
                Definition.Integration,
                Definition.Stage,
                Definition.FileFormat,
                Definition.Sequence,
                Routine,
                TaskDefinition {
    ObjectKind kind();

    /** Whether only its owner may read its text. */
    default boolean secure() {
        return false;
    }

    /** The definition with each of its stored texts changed. */
    default Definition withQueries(UnaryOperator<StoredQuery> change) {
        return this;
    }

    record Account() implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.ACCOUNT;
        }
    }

    record User(@Nullable String passwordHash, StoredOptions options) implements Definition {
        public boolean disabled() {
            return options.get(OptionKey.DISABLED).orElse(false);
        }

        /** Without the hash, which no log may hold. */
        @Override
        public String toString() {
            return "User" + options.texts();
        }

        @Override
        public ObjectKind kind() {
            return ObjectKind.USER;
        }
    }

    record Role() implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.ROLE;
        }
    }

    /** The ids of the accounts that it is offered to. */
    record Share(List<String> accounts) implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.SHARE;
        }
    }

    record Database(StoredOptions options) implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.DATABASE;
        }
    }

    record Schema(StoredOptions options) implements Definition {
        public boolean managesAccess() {
            return options.has(OptionKey.MANAGED_ACCESS);
        }

        @Override
        public ObjectKind kind() {
            return ObjectKind.SCHEMA;
        }
    }

    /** The size counts doublings from X-Small, which is 0. */
    record Warehouse(int size, StoredOptions options) implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.WAREHOUSE;
        }
    }

    /** An object with rows of its own. */
    sealed interface Stored extends Definition permits Table, DynamicTableDefinition {
        List<Field> fields();

        /** The greatest field id that the table has ever used. */
        int lastFieldId();

        /** The text of each CLUSTER BY expression. */
        List<String> clusterBy();

        Retention retention();

        StoredOptions options();

        Stored withOptions(StoredOptions changed);
    }

    record Table(
            List<Field> fields, int lastFieldId, List<String> clusterBy, Retention retention, StoredOptions options)
            implements Stored {
        @Override
        public ObjectKind kind() {
            return ObjectKind.TABLE;
        }

        @Override
        public Table withOptions(StoredOptions changed) {
            return new Table(fields, lastFieldId, clusterBy, retention, changed);
        }
    }

    /** The text is the whole CREATE statement. */
    record View(StoredQuery query, List<Field> fields, String text, boolean secure) implements Definition {
        public View withFields(List<Field> changed) {
            return new View(query, changed, text, secure);
        }

        @Override
        public ObjectKind kind() {
            return ObjectKind.VIEW;
        }

        @Override
        public View withQueries(UnaryOperator<StoredQuery> change) {
            return new View(change.apply(query), fields, text, secure);
        }
    }

    /**
     * The changes of a table, a view or a dynamic table that have not been consumed.
     *
     * @param source its id
     * @param tables the ids of the stored tables that it reads, in the order of an offset's versions
     */
    record Stream(String source, List<String> tables, boolean appendOnly, boolean showsInitialRows, StreamOffset offset)
            implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.STREAM;
        }

        public Stream at(StreamOffset moved) {
            return new Stream(source, tables, appendOnly, showsInitialRows, moved);
        }
    }

    /** A webhook. Its template has a mark where the message goes. */
    record Integration(
            boolean enabled, String url, @Nullable String template, Map<String, String> headers) implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.INTEGRATION;
        }
    }

    /** An internal stage has no URL. */
    record Stage(@Nullable String url, Map<String, List<String>> format, Map<String, List<String>> copyOptions)
            implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.STAGE;
        }
    }

    record FileFormat(Map<String, List<String>> options) implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.FILE_FORMAT;
        }
    }

    record Sequence(long start, long increment) implements Definition {
        @Override
        public ObjectKind kind() {
            return ObjectKind.SEQUENCE;
        }
    }
}
