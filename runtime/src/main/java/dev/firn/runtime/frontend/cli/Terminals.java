package dev.firn.runtime.frontend.cli;

import java.io.Console;

/** Tells whether the process runs on a terminal. */
public final class Terminals {
    private Terminals() {}

    /** Some JDKs give a console without a terminal, and say so through a method that Java 17 lacks. */
    @SuppressWarnings("SystemConsoleNull")
    public static boolean present() {
        Console console = System.console();
        try {
            return console != null
                    && (Boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException e) {
            return true;
        }
    }
}
