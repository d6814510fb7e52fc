package io.jenkins.plugins.flavorfit.openstack;

import com.google.gson.annotations.SerializedName;
import io.jenkins.plugins.flavorfit.engine.cloud.Failure;
import io.jenkins.plugins.flavorfit.engine.cloud.Failure.Kind;
import io.jenkins.plugins.flavorfit.engine.cloud.Instance;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server as Nova describes it. */
record NovaServer(
        String id,
        @Nullable String status,
        @Nullable Map<String, String> metadata,
        @Nullable Map<String, List<Address>> addresses,
        @Nullable Fault fault) {
    private static final String OWNER_KEY = "flavorfit-owner";
    private static final String MACHINE_KEY = "flavorfit-machine";

    NovaServer {
        Objects.requireNonNull(id);
    }

    record Address(String addr, int version, @SerializedName("OS-EXT-IPS:type") @Nullable String type) {}

    record Fault(@Nullable String message) {}

    /** The metadata that marks a server as ours. */
    static Map<String, String> tags(String owner, String machineId) {
        return Map.of(OWNER_KEY, owner, MACHINE_KEY, machineId);
    }

    boolean belongsTo(String owner) {
        return metadata != null && owner.equals(metadata.get(OWNER_KEY)) && metadata.get(MACHINE_KEY) != null;
    }

    /** Only for a server that {@link #belongsTo} somebody. */
    String machineId() {
        return Objects.requireNonNull(Objects.requireNonNull(metadata).get(MACHINE_KEY));
    }

    boolean isDeleted() {
        return "DELETED".equals(status) || "SOFT_DELETED".equals(status);
    }

    boolean lacksFault() {
        return "ERROR".equals(status) && fault == null;
    }

    Instance toInstance(Failures failures) {
        String address = fixedAddress();
        return switch (String.valueOf(status)) {
            case "BUILD" -> Instance.booting(machineId(), id);
            case "ERROR" -> {
                String reason = fault == null ? null : fault.message();
                yield Instance.failed(
                        machineId(), id, failures.ofFault(Objects.requireNonNullElse(reason, "Nova gives no reason")));
            }
            case "SHUTOFF", "SHELVED", "SHELVED_OFFLOADED" ->
                Instance.failed(machineId(), id, new Failure(Kind.UNAVAILABLE, "The server has stopped: " + status));
            // A server that is migrating, paused or in a state unknown to us may still hold a build.
            default -> address == null ? Instance.booting(machineId(), id) : Instance.running(machineId(), id, address);
        };
    }

    /** IPv4 if there is a choice. */
    private @Nullable String fixedAddress() {
        return Stream.ofNullable(addresses)
                .flatMap(byNetwork -> byNetwork.values().stream())
                .flatMap(List::stream)
                .filter(address -> !"floating".equals(address.type()))
                .min(Comparator.comparingInt(Address::version))
                .map(Address::addr)
                .orElse(null);
    }
}
