package io.jenkins.plugins.flavorfit.openstack;

import com.google.gson.annotations.SerializedName;
import io.jenkins.plugins.flavorfit.engine.cloud.CloudException;
import io.jenkins.plugins.flavorfit.engine.fit.Arch;
import io.jenkins.plugins.flavorfit.engine.fit.Flavor;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A flavor as Nova describes it.
 *
 * @param ram in MiB
 * @param disk the root disk in GiB
 */
record NovaFlavor(
        String id,
        String name,
        int vcpus,
        long ram,
        long disk,
        @SerializedName("OS-FLV-EXT-DATA:ephemeral") long ephemeral,
        @SerializedName("OS-FLV-DISABLED:disabled") boolean disabled,
        @Nullable Map<String, String> extraSpecs) {

    NovaFlavor {
        Objects.requireNonNull(id);
        Objects.requireNonNull(name);
    }

    /** Empty if the image cannot be booted in this flavor. One without a disk boots only from a volume. */
    Optional<Flavor> booting(GlanceImage image, ServerTemplate template, @Nullable Double price) throws CloudException {
        ExtraSpecs specs = new ExtraSpecs(Objects.requireNonNullElse(extraSpecs, Map.of()));
        Arch ofImage = image.arch();
        Arch ofFlavor = specs.arch();
        RootVolume volume = template.volume();
        if (disabled
                || (volume == null && (disk == 0 || disk * Size.GIB < image.neededDiskBytes()))
                || (template.worksOnEphemeralDisk() && ephemeral == 0)
                || ram < image.minRam()
                || (ofImage != null && ofFlavor != null && ofImage != ofFlavor)) {
            return Optional.empty();
        }
        Arch arch = ofImage != null ? ofImage : Objects.requireNonNullElse(ofFlavor, Arch.X86_64);
        Flavor own =
                new Flavor(name, vcpus, Size.mib(ram), Size.gib(disk), specs.gpus(), arch, price, specs.flavorClass());
        Flavor booted = volume == null ? own : volume.under(own, image);
        // With the work elsewhere, a volume is paid for but does not grow.
        return Optional.of(
                template.worksOnEphemeralDisk()
                        ? own.withDisk(Size.gib(ephemeral)).withPrice(booted.pricePerHour())
                        : booted);
    }
}
