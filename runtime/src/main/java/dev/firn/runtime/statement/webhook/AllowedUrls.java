package dev.firn.runtime.statement.webhook;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Checks a webhook's URL against those that the configuration allows. */
final class AllowedUrls {
    /** Sequences that a server could interpret as leaving the allowed path. */
    private static final Pattern ESCAPES = Pattern.compile("(?i)(^|/)\\.\\.?([/;]|$)|%2e|%2f|%5c|%25");

    private AllowedUrls() {}

    /** The address, if its scheme, host and port are those of an entry, and its path is the entry's or lies below it. */
    static URI check(String url, List<URI> allowed) {
        URI address = parse(url);
        if (allowed.stream().noneMatch(entry -> covers(entry, address))) {
            throw new SqlException(
                    ErrorCode.WEBHOOK_FORBIDDEN,
                    "This webhook on " + origin(address) + " is not allowed. An administrator can list it under"
                            + " firn.webhooks.allow in the configuration file.");
        }
        return address;
    }

    /** All that a message shows of an address, whose path is often a secret. */
    static String origin(URI address) {
        return (address.getScheme() + "://" + address.getHost()).toLowerCase(Locale.ROOT) + ":"
                + (address.getPort() >= 0
                        ? address.getPort()
                        : address.getScheme().equalsIgnoreCase("https") ? 443 : 80);
    }

    private static URI parse(String url) {
        try {
            URI address = new URI(url);
            if (url.matches("(?i)https?://.*")
                    && address.getHost() != null
                    && address.getRawUserInfo() == null
                    && !ESCAPES.matcher(address.getRawPath()).find()) {
                return address;
            }
        } catch (URISyntaxException e) {
            throw invalid();
        }
        throw invalid();
    }

    private static SqlException invalid() {
        return new SqlException(
                ErrorCode.INVALID_OPTION,
                "WEBHOOK_URL must be an http or https URL, with no user name, and no dot segments or escaped slashes in its path.");
    }

    private static boolean covers(URI entry, URI address) {
        String folder = entry.getRawPath().endsWith("/") ? entry.getRawPath() : entry.getRawPath() + "/";
        return origin(entry).equals(origin(address)) && (address.getRawPath() + "/").startsWith(folder);
    }
}
