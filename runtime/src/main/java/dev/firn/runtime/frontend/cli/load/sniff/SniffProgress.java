package dev.firn.runtime.frontend.cli.load.sniff;

/** Where a slow read tells the user what it is doing and what it has decided. */
public interface SniffProgress {
    void progress(String step, long bytesDone, long bytesInAll);

    void note(String decision);
}
