package dev.firn.runtime.session;

/**
 * Makes a client's request take effect once, however often and to whichever nodes it is sent. Each method throws
 * ALREADY_APPLIED if another run has claimed the request.
 */
public interface Claim {
    /** For a statement that is sent only once. */
    Claim NONE = new Claim() {
        @Override
        public void beforeEffect() {}

        @Override
        public void beforeCommit() {}

        @Override
        public void check() {}
    };

    /** Claims the request durably, before it changes anything at all. */
    void beforeEffect();

    /** Claims it before a change that only a later commit makes lasting. That commit's sync covers the claim too. */
    void beforeCommit();

    /** Claims nothing. */
    void check();
}
