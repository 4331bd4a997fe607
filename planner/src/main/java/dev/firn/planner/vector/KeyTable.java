package dev.firn.planner.vector;

import java.util.Arrays;
import java.util.List;

/** A hash table that numbers the distinct keys of some rows, in order of first appearance. NULL equals NULL. */
public final class KeyTable {
    /** Keys that were chosen to collide would otherwise take quadratic time. */
    private static final int LONGEST_PROBE = 256;

    private final ColumnVector[] keys;
    private final int[] hashes;
    private final int[] groups;
    private final int[] firstRows;

    /** Each is a group's number plus one, or 0 if it is free. */
    private final int[] slots;

    private int size;

    /** Without keys, all rows are one group. */
    public KeyTable(List<ColumnVector> keys, int rows) {
        this.keys = keys.toArray(ColumnVector[]::new);
        hashes = hashes(this.keys, rows);
        groups = new int[rows];
        firstRows = new int[rows];
        slots = new int[Integer.highestOneBit(Math.max(1, rows)) * 4];
        for (int row = 0; row < rows; row++) {
            int slot = slot(this.keys, row, hashes[row]);
            if (slots[slot] == 0) {
                firstRows[size] = row;
                slots[slot] = ++size;
            }
            groups[row] = slots[slot] - 1;
        }
    }

    static int mixed(int hash, int more) {
        int product = (hash + more) * 0x9E3779B9;
        return product ^ product >>> 16;
    }

    private static int[] hashes(ColumnVector[] columns, int rows) {
        int[] hashes = new int[rows];
        for (ColumnVector column : columns) {
            column.hashInto(hashes);
        }
        return hashes;
    }

    /** The slot that has the row's key, or the free one where it belongs. */
    private int slot(ColumnVector[] columns, int row, int hash) {
        for (int probe = 0; probe < LONGEST_PROBE; probe++) {
            int slot = (hash + probe) & (slots.length - 1);
            if (slots[slot] == 0) {
                return slot;
            }
            int first = firstRows[slots[slot] - 1];
            if (hashes[first] == hash && same(columns, row, first)) {
                return slot;
            }
        }
        throw new BeyondInline("keys whose hashes collide");
    }

    private boolean same(ColumnVector[] columns, int row, int ownRow) {
        for (int i = 0; i < keys.length; i++) {
            if (!keys[i].same(ownRow, columns[i], row)) {
                return false;
            }
        }
        return true;
    }

    /** How many groups there are. */
    public int size() {
        return size;
    }

    public int group(int row) {
        return groups[row];
    }

    /** The first row of each group. */
    public int[] firstRows() {
        return Arrays.copyOf(firstRows, size);
    }

    /** The group of each of some other rows, or -1. Each of their keys is {@link Vectors#aligned} with the one here. */
    public int[] find(List<ColumnVector> others, int rows) {
        ColumnVector[] columns = others.toArray(ColumnVector[]::new);
        int[] found = hashes(columns, rows);
        for (int row = 0; row < rows; row++) {
            found[row] = slots[slot(columns, row, found[row])] - 1;
        }
        return found;
    }
}
