package dev.firn.persistence.load.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileFormatTest {
    private static FileFormat format(String... pairs) {
        Map<String, List<String>> options = new HashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            options.put(pairs[i], List.of(pairs[i + 1]));
        }
        return FileFormat.of(options);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\t", "\\t", "\\011", "\\x09", "0x09"})
    void readsEverySpellingOfATab(String spelling) {
        assertThat(format("FIELD_DELIMITER", spelling).options().text(FileFormat.FIELD_DELIMITER))
                .isEqualTo("\t");
    }

    @ParameterizedTest
    @CsvSource({
        "UTF16, UTF-16",
        "WINDOWS1252, windows-1252",
        "iso-8859-15, ISO-8859-15",
        "SHIFTJIS, Shift_JIS",
        "KOI8R, KOI8-R"
    })
    void knowsSnowflakesEncodings(String given, String charset) {
        assertThat(format("ENCODING", given).charset().name()).isEqualTo(charset);
    }

    @Test
    void refusesByName() {
        assertThatThrownBy(() -> format("SKIP_HEADERS", "1")).hasMessageContaining("Did you mean SKIP_HEADER?");
        assertThatThrownBy(() -> format("TYPE", "json", "SKIP_HEADER", "1"))
                .hasMessageContaining("not an option of a JSON");
        assertThatThrownBy(() -> format("TYPE", "avro")).hasMessageContaining("AVRO is not supported");
        assertThatThrownBy(() -> format("SKIP_HEADER", "-1")).hasMessageContaining("a whole number");
        assertThatThrownBy(() -> format("SKIP_HEADER", "1", "PARSE_HEADER", "true"))
                .hasMessageContaining("must be 0");
        assertThatThrownBy(() -> format("FIELD_DELIMITER", "\n")).hasMessageContaining("RECORD_DELIMITER");
    }

    @ParameterizedTest
    @CsvSource({"ABORT_STATEMENT, 1", "continue, 200", "SKIP_FILE, 1", "SKIP_FILE_7, 7", "SKIP_FILE_10%, 21"})
    void limitsBadRows(String onError, long limit) {
        assertThat(OnError.parse(onError).errorLimit(200)).isEqualTo(limit);
    }
}
