package dev.firn.loadtests.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The memory that this process holds, in MiB, where the system tells. */
public final class ResidentMemory {
    private static final Path STATUS = Path.of("/proc/self/status");

    private ResidentMemory() {}

    public static OptionalLong now() throws IOException {
        return read("VmRSS");
    }

    public static OptionalLong peak() throws IOException {
        return read("VmHWM");
    }

    private static OptionalLong read(String name) throws IOException {
        Matcher size =
                Pattern.compile(name + ":\\s*(\\d+)").matcher(Files.exists(STATUS) ? Files.readString(STATUS) : "");
        return size.find() ? OptionalLong.of(Long.parseLong(size.group(1)) >> 10) : OptionalLong.empty();
    }
}
