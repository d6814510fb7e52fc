package io.jenkins.plugins.flavorfit.engine.cloud;

/** A cloud call failed. It has no cause attached, because clients' exceptions can quote secrets. */
public final class CloudException extends Exception {
    private final Failure.Kind kind;

    public CloudException(Failure.Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public Failure failure() {
        return new Failure(kind, String.valueOf(getMessage()));
    }
}
