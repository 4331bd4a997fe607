package dev.firn.runtime.statement.webhook;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.Kinds;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.ddl.StatementOptions;
import java.net.http.HttpRequest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Notification integrations of the type WEBHOOK. Addresses and headers often hold secrets, so only the owner sees them. */
public record IntegrationKind(Engine engine, QueryExecutor queries) implements KindHandler {
    private static final String HIDDEN = "<hidden>";

    public void register(Kinds kinds) {
        kinds.add(ObjectKind.INTEGRATION, this);
        new Notifications(engine, queries).register();
    }

    @Override
    public Definition define(OperationContext context, Creation creation) {
        creation.options().requireOnly("TYPE", "WEBHOOK");
        return read(creation.options(), new Definition.Integration(true, "", null, Map.of()));
    }

    @Override
    public Definition configure(OperationContext context, CatalogObject object, StatementOptions options) {
        return read(options, (Definition.Integration) object.definition());
    }

    private Definition read(StatementOptions options, Definition.Integration current) {
        boolean enabled = options.value("ENABLED", Option::flag, true, current.enabled());
        String url = options.take("WEBHOOK_URL").map(option -> url(option)).orElse(current.url());
        String template = options.take("WEBHOOK_BODY_TEMPLATE")
                .map(Option::text)
                .orElse(options.unsets("WEBHOOK_BODY_TEMPLATE") ? null : current.template());
        Map<String, String> headers =
                options.value("WEBHOOK_HEADERS", IntegrationKind::headers, Map.of(), current.headers());
        if (url.isEmpty()) {
            options.finish();
            throw new SqlException(ErrorCode.INVALID_OPTION, "An integration needs TYPE = WEBHOOK and a WEBHOOK_URL.");
        }
        return new Definition.Integration(enabled, url, template, headers);
    }

    private String url(Option option) {
        try {
            return AllowedUrls.check(option.text(), engine.deployment().config().webhooks())
                    .toString();
        } catch (SqlException e) {
            throw e.at(option.position());
        }
    }

    private static Map<String, String> headers(Option option) {
        if (!(option.value() instanceof Option.Nested given)) {
            throw option.invalid("a list such as ('Content-Type' = 'application/json')");
        }
        Map<String, String> headers = new TreeMap<>();
        for (Option header : given.options()) {
            try {
                HttpRequest.newBuilder().header(header.name(), header.text());
            } catch (IllegalArgumentException e) {
                throw new SqlException(
                        ErrorCode.INVALID_OPTION,
                        "The header " + Values.quote(header.name()) + " cannot be set, or not to this value.",
                        header.position());
            }
            headers.put(header.name(), header.text());
        }
        return headers;
    }

    @Override
    public Rows show(OperationContext context, List<CatalogObject> integrations) {
        return new Columns<CatalogObject>()
                .text("name", CatalogObject::name)
                .text("type", object -> "WEBHOOK")
                .text("category", object -> "NOTIFICATION")
                .text("enabled", object -> ((Definition.Integration) object.definition()).enabled())
                .text("comment", ShowValues::comment)
                .time("created_on", CatalogObject::createdOn)
                .rows(integrations);
    }

    @Override
    public Rows describe(OperationContext context, CatalogObject object, Statement.Describe statement) {
        Definition.Integration webhook = (Definition.Integration) object.definition();
        boolean owns = context.catalog().rights().allows(Privilege.OWNERSHIP, object);
        Map<String, @Nullable Object> properties = new LinkedHashMap<>();
        properties.put("ENABLED", webhook.enabled());
        properties.put("WEBHOOK_URL", owns ? webhook.url() : HIDDEN);
        properties.put("WEBHOOK_BODY_TEMPLATE", owns ? webhook.template() : HIDDEN);
        properties.put("WEBHOOK_HEADERS", owns ? spelled(webhook.headers()) : HIDDEN);
        properties.put("COMMENT", ShowValues.comment(object));
        return Rows.properties("property_value", properties);
    }

    private static String spelled(Map<String, String> headers) {
        return new TreeMap<>(headers)
                .entrySet().stream()
                        .map(header -> DdlText.quote(header.getKey()) + " = " + DdlText.quote(header.getValue()))
                        .collect(Collectors.joining(", ", "(", ")"));
    }

    @Override
    public String ddl(OperationContext context, CatalogObject object, String name) {
        Definition.Integration webhook = (Definition.Integration)
                context.names().check(Privilege.OWNERSHIP, object, null).definition();
        return "create or replace notification integration " + name + " TYPE = WEBHOOK ENABLED = " + webhook.enabled()
                + " WEBHOOK_URL = " + DdlText.quote(webhook.url())
                + (webhook.template() == null ? "" : " WEBHOOK_BODY_TEMPLATE = " + DdlText.quote(webhook.template()))
                + (webhook.headers().isEmpty() ? "" : " WEBHOOK_HEADERS = " + spelled(webhook.headers()))
                + DdlText.comment(object) + ";";
    }
}
