package dev.firn.loadtests.bench;

import java.util.concurrent.Callable;

/** A command of {@code ./firn bench}: a picocli {@code @Command}, listed in {@code META-INF/services}. It returns the exit status. */
public interface Benchmark extends Callable<Integer> {}
