package dev.firn.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the configuration file says of a node's cluster, journal and store.
 *
 * @param journal none for SQLite in the data folder
 * @param store none for the data folder
 * @param webhooks the addresses at or below which SQL may post notifications
 */
public record NodeConfig(
        ClusterSettings cluster,
        @Nullable Postgres journal,
        @Nullable Bucket store,
        @Nullable S3 s3,
        List<URI> webhooks) {
    public static final NodeConfig EMBEDDED =
            new NodeConfig(ClusterSettings.embedded("node"), null, null, null, List.of());

    private static final String S3_URL = "s3://[a-z0-9][a-z0-9.-]{1,61}[a-z0-9](/.*)?";
    private static final long CACHE_BYTES = 10L << 30;

    /** The block {@code firn.journal}. */
    public record Postgres(
            String url, @Nullable String user, @Nullable String password) {
        @Override
        public String toString() {
            return url.replaceFirst("\\?.*", "");
        }
    }

    /** The block {@code firn.store}. */
    public record Bucket(String url, long cacheBytes) {}

    /**
     * The block {@code firn.s3}.
     *
     * @param stages the places under which stages and COPY may read and write
     */
    public record S3(URI endpoint, String region, String accessKey, String secretKey, List<String> stages) {
        @Override
        public String toString() {
            return endpoint.toString();
        }
    }

    /**
     * Reads and checks the blocks that are about the node, and leaves the rest alone.
     *
     * @throws ConfigException at the first mistake
     */
    public static NodeConfig read(Config config) {
        ClusterSettings cluster = ClusterSettings.read(config);
        Section journal = new Section(config, "firn.journal", "url", "user", "password");
        Section store = new Section(config, "firn.store", "url", "cache-size");
        Section s3 = new Section(config, "firn.s3", "endpoint", "region", "access-key", "secret-key", "stages");
        if (cluster.profile() == ClusterProfile.PRODUCTION && cluster.needsKey() && store.exists()) {
            throw new ConfigException.Generic(
                    "firn.cluster.tls is missing, and nodes on S3 share no folder to keep a key in. Give"
                            + " key-store, trust-store and password.");
        }
        return new NodeConfig(
                cluster,
                journal.exists() || cluster.profile() == ClusterProfile.PRODUCTION ? postgres(journal) : null,
                store.exists() ? bucket(store) : null,
                s3.exists() || store.exists() ? s3(s3, store.text("url")) : null,
                webhooks(new Section(config, "firn.webhooks", "allow")));
    }

    private static List<URI> webhooks(Section section) {
        List<String> urls = section.texts("allow");
        if (!urls.stream()
                .allMatch(url -> url.matches("https?://[a-zA-Z0-9.-]+(:\\d{1,5})?(/[\\w.~:@+=/-]*)?")
                        && URI.create(url).getHost() != null)) {
            throw section.bad(
                    "allow",
                    "must list URLs such as \"https://hooks.example.com/services/\", without wildcards or a query.");
        }
        return urls.stream().map(URI::create).toList();
    }

    private static Postgres postgres(Section section) {
        String form = "a URL such as \"jdbc:postgresql://host:5432/firn\"";
        return new Postgres(
                section.required("url", "jdbc:postgresql:.+", form),
                section.text("user").orElse(null),
                section.text("password").orElse(null));
    }

    private static Bucket bucket(Section section) {
        String form = "a URL such as \"s3://bucket/firn\"";
        return new Bucket(
                section.required("url", S3_URL, form),
                section.find("cache-size", Config::getBytes, "a size, such as 10GiB")
                        .orElse(CACHE_BYTES));
    }

    private static boolean holds(String folder, String url) {
        return (url + "/").startsWith(folder.replaceFirst("/?$", "/"));
    }

    private static S3 s3(Section section, Optional<String> store) {
        String form = "a URL such as \"https://s3.eu-west-1.amazonaws.com\"";
        String endpoint = section.required("endpoint", "https?://[a-zA-Z0-9.-]+(:\\d{1,5})?/?", form);
        List<String> stages = section.texts("stages");
        if (!stages.stream().allMatch(url -> url.matches(S3_URL))) {
            throw section.bad("stages", "must list URLs such as \"s3://bucket/landing/\".");
        }
        for (String stage : stages) {
            if (store.filter(tables -> holds(stage, tables) || holds(tables, stage))
                    .isPresent()) {
                throw section.bad(
                        "stages",
                        "has " + stage
                                + ", which overlaps firn.store.url. Users could then read and overwrite every table's files.");
            }
        }
        return new S3(
                URI.create(endpoint),
                section.matching("region", "[\\w-]+", "a region's name").orElse("us-east-1"),
                section.matching("access-key", "\\S+", "a key's id")
                        .orElseThrow(() -> section.missing("access-key", "the key's id")),
                section.matching("secret-key", "\\S+", "a key's secret")
                        .orElseThrow(() -> section.missing("secret-key", "the key's secret")),
                stages);
    }
}
