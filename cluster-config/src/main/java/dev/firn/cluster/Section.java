package dev.firn.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** One block of the configuration. It refuses names that it does not know, and its errors name the file and the line. */
final class Section {
    private final Config config;
    private final String path;

    Section(Config config, String path, String... names) {
        this.config = config;
        this.path = path;
        if (!config.hasPath(path)) {
            return;
        }
        if (!(config.getAnyRef(path) instanceof Map<?, ?>)) {
            throw new ConfigException.Generic(
                    config.getValue(path).origin().description() + ": " + path + " must be a block in braces.");
        }
        config.getObject(path).forEach((name, value) -> {
            if (!List.of(names).contains(name)) {
                throw new ConfigException.Generic(value.origin().description() + ": " + path + "." + name
                        + " is not a setting. Those of " + path + " are " + String.join(", ", names) + ".");
            }
        });
    }

    Section section(String name, String... names) {
        return new Section(config, path + "." + name, names);
    }

    boolean exists() {
        return config.hasPath(path);
    }

    boolean has(String name) {
        return config.hasPath(path + "." + name);
    }

    boolean isOff(String name) {
        return has(name) && Set.of("off", false).contains(config.getAnyRef(path + "." + name));
    }

    <T> Optional<T> find(String name, BiFunction<Config, String, T> getter, String expected) {
        try {
            return has(name) ? Optional.of(getter.apply(config, path + "." + name)) : Optional.empty();
        } catch (ConfigException | IllegalArgumentException e) {
            throw bad(name, "must be " + expected + ".");
        }
    }

    Optional<String> text(String name) {
        return find(name, Config::getString, "text");
    }

    Optional<String> matching(String name, String pattern, String expected) {
        Optional<String> text = text(name);
        if (text.isPresent() && !text.get().matches(pattern)) {
            throw bad(name, "must be " + expected + ".");
        }
        return text;
    }

    String required(String name, String what) {
        return text(name).orElseThrow(() -> missing(name, what));
    }

    /** Text that must be there, and match the pattern. */
    String required(String name, String pattern, String expected) {
        return matching(name, pattern, expected).orElseThrow(() -> missing(name, expected));
    }

    List<String> texts(String name) {
        return find(name, Config::getStringList, "a list of text in square brackets")
                .orElse(List.of());
    }

    int number(String name, int least, int most, int otherwise) {
        String expected = "a number from " + least + " to " + most;
        int number = find(name, Config::getInt, expected).orElse(otherwise);
        if (number < least || number > most) {
            throw bad(name, "must be " + expected + ".");
        }
        return number;
    }

    ConfigException missing(String name, String what) {
        return bad(name, "is missing. Give " + what + ".");
    }

    ConfigException bad(String name, String complaint) {
        String place = has(name) ? config.getValue(path + "." + name).origin().description() + ": " : "";
        return new ConfigException.Generic(place + path + "." + name + " " + complaint);
    }
}
