package io.jenkins.plugins.flavorfit;

/** How Jenkins and an agent reach each other. */
public enum Connection {
    SSH("Jenkins connects by SSH"),
    INBOUND("The agent connects by WebSocket");

    private final String description;

    Connection(String description) {
        this.description = description;
    }

    public String getDescription() {
        return description;
    }
}
