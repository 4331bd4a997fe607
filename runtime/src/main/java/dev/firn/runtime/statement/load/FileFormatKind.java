package dev.firn.runtime.statement.load;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.ddl.StatementOptions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Named file formats. */
final class FileFormatKind implements KindHandler {

    @Override
    public Definition define(OperationContext context, Creation creation) {
        return changed(Map.of(), creation.options());
    }

    @Override
    public Definition configure(OperationContext context, CatalogObject object, StatementOptions options) {
        return changed(stored(object), options);
    }

    private static Definition changed(Map<String, List<String>> before, StatementOptions options) {
        Map<String, List<String>> after = new TreeMap<>(before);
        after.keySet().removeIf(options::unsets);
        after.putAll(FileOptions.texts(options.takeRest()));
        FileFormat.of(after);
        return new Definition.FileFormat(after);
    }

    private static Map<String, List<String>> stored(CatalogObject object) {
        return ((Definition.FileFormat) object.definition()).options();
    }

    @Override
    public Rows show(OperationContext context, List<CatalogObject> formats) {
        return ShowValues.located(context)
                .text("type", object -> FileFormat.of(stored(object)).type())
                .text("owner", CatalogObject::owner)
                .text("comment", ShowValues::comment)
                .text("format_options", object -> json(FileFormat.of(stored(object))))
                .rows(formats);
    }

    private static ObjectNode json(FileFormat format) {
        ObjectNode options = JsonNodeFactory.instance.objectNode();
        format.options()
                .known()
                .forEach(option -> options.putPOJO(
                        option.name(), option.typed(format.options().list(option))));
        return options;
    }

    @Override
    public Rows describe(OperationContext context, CatalogObject object, Statement.Describe statement) {
        return FileOptions.propertyColumns(new Columns<>())
                .rows(FileOptions.describe("", FileFormat.of(stored(object)).options()));
    }

    @Override
    public String ddl(OperationContext context, CatalogObject object, String name) {
        return "create or replace file format " + name + FileOptions.ddl(stored(object)) + DdlText.comment(object)
                + ";";
    }
}
