package io.jenkins.plugins.flavorfit.engine.cloud;

import org.jspecify.annotations.Nullable;

/**
 * A machine as its cloud reports it.
 *
 * @param address where it can be reached; set whenever it is {@link Status#RUNNING}
 * @param failure why it will never run (again); set whenever it is {@link Status#FAILED}
 */
public record Instance(
        String machineId, String providerId, Status status, @Nullable String address, @Nullable Failure failure) {

    /** Passing states of a machine that may still be working, such as migrating, are not {@code FAILED}. */
    public enum Status {
        BOOTING,
        RUNNING,
        FAILED
    }

    public static Instance booting(String machineId, String providerId) {
        return new Instance(machineId, providerId, Status.BOOTING, null, null);
    }

    public static Instance running(String machineId, String providerId, String address) {
        return new Instance(machineId, providerId, Status.RUNNING, address, null);
    }

    public static Instance failed(String machineId, String providerId, Failure failure) {
        return new Instance(machineId, providerId, Status.FAILED, null, failure);
    }
}
