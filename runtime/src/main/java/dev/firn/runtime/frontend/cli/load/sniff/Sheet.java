package dev.firn.runtime.frontend.cli.load.sniff;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows under column names, which can be read more than once. */
interface Sheet {
    /** Takes the cells of one row by column. The list is reused, and may stop short of the last column. */
    interface Rows {
        void accept(long line, List<@Nullable Cell> cells) throws IOException;
    }

    /** Complete after the first read. A column without a name has the empty text. */
    List<String> names();

    /** Whether columns go to a table by place, having no names. */
    boolean positional();

    /** Whether a lone point in a number can only start a fraction. */
    boolean pointIsDecimal();

    void read(String step, Rows rows) throws IOException;
}
