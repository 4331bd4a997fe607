package dev.firn.runtime.frontend.protocol;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import dev.firn.actors.messaging.Problems;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.error.SqlException;

/** What both ends of the protocol must spell alike. */
public final class Protocol {
    /** A body's size is limited before it is parsed, so a string may be as long as the body. */
    public static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            // The .NET driver misreads a character that is escaped as two surrogates.
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build());

    /** The code of a reply that says to poll, because the statement still runs. */
    public static final String RUNNING = "333333";

    /** The same for a statement that was sent as asynchronous. */
    public static final String RUNNING_ASYNC = "333334";

    /** The member of a request or a reply's data that holds Firn's additions, which drivers pass over. */
    public static final String EXTRAS = "firn";

    private Protocol() {}

    /** The client refuses too, because it would not hear the server while it is still sending. */
    public static SqlException uploadTooLarge(long limit) {
        return new SqlException(
                ErrorCode.LIMIT_EXCEEDED,
                "The upload is larger than the server's limit of " + limit
                        + " bytes. Split it, or raise firn.server.limits.upload-size.");
    }

    /** What a client is told of a failure, however it was wrapped. One that was not meant for users is logged. */
    public static Problem problem(Throwable thrown) {
        for (Throwable cause : Throwables.getCausalChain(thrown)) {
            if (cause instanceof SqlException known) {
                return known.problem();
            }
        }
        return Problems.of(thrown);
    }

    public static ObjectNode object() {
        return JSON.createObjectNode();
    }
}
