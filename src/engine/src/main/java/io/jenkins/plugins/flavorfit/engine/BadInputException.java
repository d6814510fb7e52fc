package io.jenkins.plugins.flavorfit.engine;

/** Something a user wrote cannot be used. The message is for that user, and says what to write. */
public class BadInputException extends RuntimeException {
    public BadInputException(String message) {
        super(message);
    }

    public BadInputException(String message, Throwable cause) {
        super(message, cause);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
