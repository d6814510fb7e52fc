package io.jenkins.plugins.flavorfit.engine;

/** Why something was decided. Reasons are values, so logs, pages and reports all render one explanation. */
public interface Reason {
    /** A clause for people, in lower case and with no full stop. */
    String text();

    /** A reason that has no figures of its own. */
    record Stated(String text) implements Reason {}
}
