package dev.firn.loadtests.workload;

import java.util.List;
import java.util.Random;

/** Tables and dynamic tables, and the writes that keep them busy. */
public interface Pipeline {
    List<String> setUp();

    /** One round of the writes, in order. Rounds are numbered from 1. */
    List<String> round(long number, Random random);
}
