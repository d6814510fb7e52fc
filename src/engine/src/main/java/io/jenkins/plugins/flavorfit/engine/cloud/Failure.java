package io.jenkins.plugins.flavorfit.engine.cloud;

/**
 * Why a cloud did not do what was asked.
 *
 * @param message shown to users and logged, so it never holds a secret
 */
public record Failure(Kind kind, String message) {
    public enum Kind {
        /** The account may not have more. */
        QUOTA,
        /** The cloud has no room for this flavor now. */
        NO_CAPACITY,
        /** Too many calls. The cloud did not act. */
        THROTTLED,
        /** Something that the request names, such as an image, does not exist. */
        NOT_FOUND,
        /** The cloud understood and declined: wrong credentials, or a request that it does not allow. */
        REFUSED,
        /** No usable answer. The cloud may have acted all the same. */
        UNAVAILABLE
    }
}
