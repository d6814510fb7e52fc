package io.jenkins.plugins.flavorfit.cli.run;

/** Threads that do not keep the JVM alive. */
final class Threads {
    private Threads() {}

    static Thread start(String name, Runnable work) {
        Thread thread = new Thread(work, "flavorfit " + name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
