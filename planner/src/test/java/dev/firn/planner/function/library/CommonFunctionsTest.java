package dev.firn.planner.function.library;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.firn.planner.bind.Binder;
import dev.firn.planner.bind.name.BindingContext;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.inline.JavaForms;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.Settings;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The 66 functions that nine in ten public definitions of dynamic tables make do with must not need DuckDB. */
class CommonFunctionsTest {
    private static final String NAMES = """
            COUNT SUM MAX CURRENT_DATE ROW_NUMBER COALESCE ROUND MIN ARRAY_AGG AVG CURRENT_TIMESTAMP DATEADD NULLIF DATEDIFF
            DATE_TRUNC ABS UPPER ANY_VALUE YEAR LAG CONCAT TRIM MONTH TO_DATE GREATEST DATE LEAD REPLACE LEFT REGEXP_REPLACE
            QUARTER HASH LEAST BOOLOR_AGG STDDEV TRY_TO_NUMBER ADD_MONTHS LOWER DAY IFF CEIL DATE_FROM_PARTS LISTAGG TO_VARCHAR
            LAST_DAY MD5 ARRAY_SORT DATE_PART DAYNAME DAYOFWEEK EXTRACT HOUR INITCAP PARSE_JSON SPLIT_PART TRY_TO_DATE
            ARRAY_CONSTRUCT COUNT_IF FLOOR MAX_BY RANK REGEXP_SUBSTR""";

    static List<String> names() {
        return Splitter.onPattern("\\s+").splitToList(NAMES);
    }

    @ParameterizedTest
    @MethodSource("names")
    void hasAJavaForm(String name) {
        List<Boolean> needs =
                SampleCalls.needDuckDb((FunctionEntry) Functions.find(name).orElseThrow());

        // The variance of floats has one only where processors round alike.
        assertThat(name.equals("STDDEV") ? needs.subList(0, 1) : needs).doesNotContain(true);
    }

    /** The other four, which are the binder's own or table functions, and calls that a signature does not show. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT CAST(n AS VARCHAR), TRY_CAST(s AS DATE), ARRAY_CONSTRUCT(n, s) FROM t",
                "SELECT GROUPING(s), SUM(n) FROM t GROUP BY ROLLUP (s)",
                "SELECT f.* FROM t, LATERAL FLATTEN(PARSE_JSON(s):items) f",
                "SELECT f.* FROM t, LATERAL SPLIT_TO_TABLE(s, ',') f",
                "SELECT ARRAY_AGG(DISTINCT s), LISTAGG(DISTINCT s, ',') WITHIN GROUP (ORDER BY s), COUNT(DISTINCT n, s) FROM t",
                "SELECT LAG(s) IGNORE NULLS OVER (ORDER BY n), s LIKE 'a%', s ILIKE 'a%', s RLIKE 'a.*' FROM t"
            })
    void runsInline(String select) {
        Binder binder = new Binder(BindingContext.of(Catalog.EMPTY, "SHOP", "SALES", Settings.DEFAULT));
        Plan plan = binder.query(
                        SqlParser.query("WITH t (n, s) AS (SELECT * FROM VALUES (1, 'a'), (2, 'b')) " + select))
                .plan();

        assertThat(JavaForms.missing(plan)).isEmpty();
    }
}
