package dev.firn.persistence.store;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A place in S3-compatible storage.
 *
 * @param key a whole key, or the start of some
 */
public record S3Url(String bucket, String key) {
    private static final String SCHEME = "s3://";
    private static final Pattern FORM = Pattern.compile("(?is:s3://)([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])(?:/(.*))?");

    public static boolean isOne(String url) {
        return url.regionMatches(true, 0, SCHEME, 0, SCHEME.length());
    }

    public static S3Url parse(String url) {
        Matcher parts = FORM.matcher(url);
        if (!parts.matches() || !isPlain(Objects.requireNonNullElse(parts.group(2), ""))) {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION,
                    "'" + url + "' is not a valid location. Write 's3://bucket/path/', with no step of dots.");
        }
        return new S3Url(parts.group(1), Objects.requireNonNullElse(parts.group(2), ""));
    }

    /** Some servers and proxies resolve "." and ".." segments, which could lead out of a prefix. */
    public static boolean isPlain(String key) {
        return Stream.of(key.split("[/\\\\]", -1)).noneMatch(step -> step.equals("..") || step.equals("."));
    }

    /** The same place as a folder: the key is empty, or ends with a slash. */
    public S3Url asFolder() {
        return key.isEmpty() || key.endsWith("/") ? this : plus("/");
    }

    public S3Url plus(String more) {
        return new S3Url(bucket, key + more);
    }

    public boolean startsWith(S3Url other) {
        return bucket.equals(other.bucket) && key.startsWith(other.key);
    }

    @Override
    public String toString() {
        return SCHEME + bucket + "/" + key;
    }
}
