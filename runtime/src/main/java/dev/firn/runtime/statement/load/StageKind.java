package dev.firn.runtime.statement.load;

import dev.firn.persistence.load.format.CopyOptions;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.stage.FileUrls;
import dev.firn.persistence.store.S3Url;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.CatalogEdits;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.ddl.StatementOptions;
import dev.firn.runtime.statement.load.FileOptions.Property;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Named stages. */
record StageKind(Engine engine) implements KindHandler {

    @Override
    public Definition define(OperationContext context, Creation creation) {
        new StageFolders(engine, context).sweep();
        return changed(context, new Definition.Stage(null, Map.of(), Map.of()), creation.options());
    }

    @Override
    public Definition configure(OperationContext context, CatalogObject object, StatementOptions options) {
        Definition.Stage after = changed(context, stage(object), options);
        if (stage(object).url() == null && after.url() != null) {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION, "An internal stage cannot be given a URL. Create another stage for it.");
        }
        return after;
    }

    private Definition.Stage changed(OperationContext context, Definition.Stage before, StatementOptions options) {
        String url = options.take("URL")
                .map(option -> FileOptions.at(option.position(), () -> absolute(context, option.text())))
                .orElse(before.url());
        options.ignore(List.of("DIRECTORY", "ENCRYPTION"));
        return new Definition.Stage(
                url,
                options.value(
                        FileOptions.FILE_FORMAT,
                        option -> FileOptions.format(context, option),
                        Map.of(),
                        before.format()),
                options.value("COPY_OPTIONS", StageKind::copyOptions, Map.of(), before.copyOptions()));
    }

    private String absolute(OperationContext context, String url) {
        if (S3Url.isOne(url)) {
            return new StageFolders(engine, context).external(url).toString();
        }
        engine.localFiles().check(FileUrls.path(url), url);
        return FileUrls.absolute(url);
    }

    private static Map<String, List<String>> copyOptions(Option option) {
        Map<String, List<String>> texts = FileOptions.texts(FileOptions.nested(option));
        FileOptions.at(option.position(), () -> CopyOptions.forStage(texts));
        return texts;
    }

    private static Definition.Stage stage(CatalogObject object) {
        return (Definition.Stage) object.definition();
    }

    @Override
    public void drop(OperationContext context, CatalogObject object, Statement.Drop statement) {
        Path folder = new StageFolders(engine, context).of(object);
        CatalogEdits.remove(context, object);
        new StageFolders(engine, context).drop(folder);
    }

    @Override
    public Rows show(OperationContext context, List<CatalogObject> stages) {
        return ShowValues.located(context)
                .text("url", object -> Objects.requireNonNullElse(stage(object).url(), ""))
                .text("has_credentials", object -> "N")
                .text("has_encryption_key", object -> "N")
                .text("owner", CatalogObject::owner)
                .text("comment", ShowValues::comment)
                .unused("region")
                .text(
                        "type",
                        object -> (stage(object).url() == null ? "INTERNAL" : "EXTERNAL")
                                + (context.session().temporaries().holds(object.id()) ? " TEMPORARY" : ""))
                .unused("cloud")
                .rows(stages);
    }

    @Override
    public Rows describe(OperationContext context, CatalogObject object, Statement.Describe statement) {
        Definition.Stage stage = stage(object);
        List<Property> properties = new ArrayList<>();
        Optional.ofNullable(stage.format().get(FileOptions.FORMAT_NAME))
                .ifPresent(name -> properties.add(
                        new Property("STAGE_FILE_FORMAT", FileOptions.FORMAT_NAME, "String", Name.spell(name), "")));
        FileFormat format =
                FileOptions.resolve(context, stage.format(), statement.name().position());
        properties.addAll(FileOptions.describe("STAGE_FILE_FORMAT", format.options()));
        properties.addAll(FileOptions.describe("STAGE_COPY_OPTIONS", CopyOptions.forStage(stage.copyOptions())));
        properties.add(
                new Property("STAGE_LOCATION", "URL", "String", Objects.requireNonNullElse(stage.url(), ""), ""));
        return FileOptions.propertyColumns(new Columns<Property>().text("parent_property", Property::group))
                .rows(properties);
    }

    @Override
    public String ddl(OperationContext context, CatalogObject object, String name) {
        Definition.Stage stage = stage(object);
        return "create or replace stage " + name
                + (stage.url() == null ? "" : " URL = " + DdlText.quote(stage.url()))
                + (stage.format().isEmpty()
                        ? ""
                        : " FILE_FORMAT = (" + FileOptions.ddl(stage.format()).strip() + ")")
                + (stage.copyOptions().isEmpty()
                        ? ""
                        : " COPY_OPTIONS = ("
                                + FileOptions.ddl(stage.copyOptions()).strip() + ")")
                + DdlText.comment(object) + ";";
    }
}
