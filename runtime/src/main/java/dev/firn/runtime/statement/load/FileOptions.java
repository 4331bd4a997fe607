package dev.firn.runtime.statement.load;

import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.FormatOptions;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.StatementOptions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Options from a statement, as the texts that stages and file formats store and check. */
final class FileOptions {
    static final String FILE_FORMAT = "FILE_FORMAT";

    /** Stored as the parts of a qualified name, which is looked up at each use. */
    static final String FORMAT_NAME = "FORMAT_NAME";

    private FileOptions() {}

    static Map<String, List<String>> texts(List<Option> options) {
        Map<String, List<String>> texts = new TreeMap<>();
        for (Option option : options) {
            if (option.name().equals("INCLUDE_METADATA")) {
                throw new SqlException(
                        ErrorCode.UNSUPPORTED,
                        "INCLUDE_METADATA is not supported. Load from a SELECT that names the METADATA$ columns.",
                        option.position());
            }
            texts.put(option.name(), option.texts());
        }
        return texts;
    }

    static Map<String, List<String>> besidesFormat(List<Option> options) {
        return texts(Lists.filter(options, option -> !option.name().equals(FILE_FORMAT)));
    }

    static List<Option> nested(Option option) {
        if (option.value() instanceof Option.Nested nested) {
            return nested.options();
        }
        if (option.value() instanceof Option.Items items && items.values().isEmpty()) {
            return List.of();
        }
        throw option.invalid("a list of options in parentheses");
    }

    /** FILE_FORMAT is a name, or options in parentheses, which may name a format and change some of it. */
    static Map<String, List<String>> format(OperationContext context, Option option) {
        boolean named =
                !(option.value() instanceof Option.Nested) && !option.texts().isEmpty();
        List<Option> options =
                named ? List.of(new Option(FORMAT_NAME, option.value(), option.position())) : nested(option);
        Map<String, List<String>> texts = texts(options);
        Option.find(options, FORMAT_NAME)
                .ifPresent(name -> texts.put(
                        FORMAT_NAME,
                        context.catalog()
                                .path(context.names().require(ObjectKind.FILE_FORMAT, StatementOptions.nameIn(name)))));
        at(option.position(), () -> resolve(context, texts, option.position()));
        return texts;
    }

    static FileFormat resolve(OperationContext context, Map<String, List<String>> format, Position position) {
        Map<String, List<String>> options = new TreeMap<>(format);
        List<String> name = options.remove(FORMAT_NAME);
        if (name != null) {
            CatalogObject named = context.names().require(ObjectKind.FILE_FORMAT, new Name(name, position));
            ((Definition.FileFormat) named.definition()).options().forEach(options::putIfAbsent);
        }
        return FileFormat.of(options);
    }

    /** Gives a failure of the check a place in the SQL. */
    static <T> T at(Position position, Supplier<T> check) {
        try {
            return check.get();
        } catch (SqlException e) {
            throw e.at(position);
        }
    }

    /** As they would be written, each with a blank before it. */
    static String ddl(Map<String, List<String>> options) {
        return new TreeMap<>(options)
                .entrySet().stream()
                        .map(option -> " " + option.getKey() + " = " + literal(option.getKey(), option.getValue()))
                        .collect(Collectors.joining());
    }

    private static String literal(String name, List<String> value) {
        if (name.equals(FORMAT_NAME)) {
            return Name.spell(value);
        }
        if (name.equals(FileFormat.NULL_IF.name())) {
            return "(" + String.join(", ", Lists.map(value, DdlText::quote)) + ")";
        }
        String text = value.get(0);
        return text.matches("TRUE|FALSE|[1-9]\\d*|0")
                ? text
                : DdlText.quote(text).replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t");
    }

    /** A row of DESCRIBE. Only a stage shows the group. */
    record Property(String group, String name, String type, String value, String standard) {}

    static List<Property> describe(String group, FormatOptions options) {
        return Lists.map(
                options.known(),
                option -> new Property(
                        group,
                        option.name(),
                        option.typeName(),
                        option.show(options.list(option)),
                        option.show(option.fallback())));
    }

    static Columns<Property> propertyColumns(Columns<Property> columns) {
        return columns.text("property", Property::name)
                .text("property_type", Property::type)
                .text("property_value", Property::value)
                .text("property_default", Property::standard);
    }
}
