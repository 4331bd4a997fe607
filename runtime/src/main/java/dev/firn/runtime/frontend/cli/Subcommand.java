package dev.firn.runtime.frontend.cli;

import java.util.concurrent.Callable;

/**
 * A command of {@code ./firn}: a picocli {@code @Command}, listed in {@code META-INF/services}. It returns the exit
 * status. A  {@code SqlException} that it throws is printed, and gives status 1.
 */
public interface Subcommand extends Callable<Integer> {}
