package dev.firn.planner.function.value;

import java.util.ArrayList;
import java.util.List;

/** Finds the parts of a value in the canonical form without parsing it. A place is where a value starts, or -1 for none. */
public final class CanonicalText {
    private CanonicalText() {}

    /** The elements of an array, each in the canonical form. */
    public static List<String> elements(String array) {
        List<String> elements = new ArrayList<>();
        for (int at = 1; at < array.length() - 1; ) {
            int end = end(array, at);
            elements.add(array.substring(at, end));
            at = end + 1;
        }
        return elements;
    }

    static int element(String text, int array, int index) {
        if (text.charAt(array) != '[' || text.charAt(array + 1) == ']') {
            return -1;
        }
        int at = array + 1;
        for (int passed = 0; passed < index; passed++) {
            at = end(text, at);
            if (text.charAt(at++) != ',') {
                return -1;
            }
        }
        return at;
    }

    static int member(String text, int object, String key) {
        if (text.charAt(object) != '{' || text.charAt(object + 1) == '}') {
            return -1;
        }
        String quoted = Json.write(key);
        int at = object + 1;
        while (!text.startsWith(quoted, at)) {
            at = end(text, end(text, at) + 1);
            if (text.charAt(at++) != ',') {
                return -1;
            }
        }
        return at + quoted.length() + 1;
    }

    /** The place after the value or key that starts at one. */
    static int end(String text, int start) {
        int depth = 0;
        for (int at = start; at < text.length(); at++) {
            switch (text.charAt(at)) {
                case '"' -> at = closingQuote(text, at);
                case '{', '[' -> depth++;
                case '}', ']' -> {
                    if (depth-- == 0) {
                        return at;
                    }
                }
                case ',', ':' -> {
                    if (depth == 0) {
                        return at;
                    }
                }
                default -> {}
            }
        }
        return text.length();
    }

    private static int closingQuote(String text, int opening) {
        int at = opening + 1;
        for (char c = text.charAt(at); c != '"'; c = text.charAt(at)) {
            at += c == '\\' ? 2 : 1;
        }
        return at;
    }
}
