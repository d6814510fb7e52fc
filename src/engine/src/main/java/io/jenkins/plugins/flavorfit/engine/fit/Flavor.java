package io.jenkins.plugins.flavorfit.engine.fit;

import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import org.jspecify.annotations.Nullable;

/**
 * A machine size as its cloud advertises it.
 *
 * @param disk the volume that holds the work directory, or null if unknown
 */
public record Flavor(
        String name,
        int cores,
        Size memory,
        @Nullable Size disk,
        int gpus,
        Arch arch,
        @Nullable Double pricePerHour,
        FlavorClass flavorClass) {

    /** A standard x86_64 flavor with no GPU, no price and an unknown disk. */
    public static Flavor of(String name, int cores, Size memory) {
        return new Flavor(name, cores, memory, null, 0, Arch.X86_64, null, FlavorClass.STANDARD);
    }

    /** For sums of money, in which a flavor with no price counts for nothing. */
    public double priceOrZero() {
        return pricePerHour == null ? 0 : pricePerHour;
    }

    public Flavor withPrice(@Nullable Double price) {
        return new Flavor(name, cores, memory, disk, gpus, arch, price, flavorClass);
    }

    public Flavor withDisk(@Nullable Size size) {
        return new Flavor(name, cores, memory, size, gpus, arch, pricePerHour, flavorClass);
    }
}
