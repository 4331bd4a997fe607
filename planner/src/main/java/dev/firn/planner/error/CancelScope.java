package dev.firn.planner.error;

import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Tells code that is handed no cancellation, such as a function's loop or a transfer, whether the work on its thread has
 * been cancelled.
 */
public record CancelScope(BooleanSupplier cancelled) {
    /** The scope of work that cannot be cancelled. */
    public static final CancelScope NONE = new CancelScope(() -> false);

    private static final ThreadLocal<CancelScope> CURRENT = ThreadLocal.withInitial(() -> NONE);

    public static CancelScope current() {
        return CURRENT.get();
    }

    /** Runs the work as the current scope. A transfer that is cut off fails as storage does, and is reported as cancelled. */
    public <T> T run(Supplier<T> work) {
        CancelScope outer = CURRENT.get();
        CURRENT.set(this);
        try {
            return work.get();
        } catch (SqlException e) {
            if (e.code() == ErrorCode.STORAGE) {
                check();
            }
            throw e;
        } finally {
            CURRENT.set(outer);
        }
    }

    /** The work, to be run in this scope by another thread. */
    public Runnable carried(Runnable work) {
        return () -> run(() -> {
            work.run();
            return true;
        });
    }

    public boolean isCancelled() {
        return cancelled.getAsBoolean();
    }

    public void check() {
        if (isCancelled()) {
            throw new SqlException(ErrorCode.CANCELLED, "The statement was cancelled.");
        }
    }

    /** The text for a regular expression to match, which cannot be stopped except where it reads a character. */
    public CharSequence checking(String text) {
        return new CheckedText(this, text);
    }

    private record CheckedText(CancelScope scope, String text) implements CharSequence {
        @Override
        public char charAt(int index) {
            scope.check();
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
