package io.jenkins.plugins.flavorfit.ec2;

import io.jenkins.plugins.flavorfit.engine.fit.Arch;
import io.jenkins.plugins.flavorfit.engine.fit.Ec2Types;
import io.jenkins.plugins.flavorfit.engine.fit.Flavor;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import java.util.List;
import java.util.Objects;
import software.amazon.awssdk.services.ec2.model.Image;
import software.amazon.awssdk.services.ec2.model.InstanceTypeInfo;

/** What is kept of an instance type's description. What a type or an image does not state rules nothing out. */
record TypeFeatures(
        Flavor flavor,
        List<String> architectures,
        List<String> bootModes,
        List<String> usageClasses,
        boolean needsEna) {
    static TypeFeatures of(Flavor listed) {
        return new TypeFeatures(listed, List.of(listed.arch().toString()), List.of(), List.of(), false);
    }

    /** Whether it can run a current Linux image at all. */
    static boolean isUsable(InstanceTypeInfo type) {
        return type.vCpuInfo() != null
                && type.memoryInfo() != null
                && type.processorInfo() != null
                && allows(type.supportedRootDeviceTypesAsStrings(), "ebs")
                && allows(type.supportedVirtualizationTypesAsStrings(), "hvm");
    }

    static TypeFeatures of(InstanceTypeInfo type) {
        // The SDK's enum lacks every type that is newer than the SDK.
        String name = type.instanceTypeAsString();
        int gpus = type.gpuInfo() == null
                ? 0
                : type.gpuInfo().gpus().stream()
                        .mapToInt(gpu -> Objects.requireNonNullElse(gpu.count(), 0))
                        .sum();
        List<String> architectures = type.processorInfo().supportedArchitecturesAsStrings();
        Flavor flavor = new Flavor(
                name,
                type.vCpuInfo().defaultVCpus(),
                Size.mib(type.memoryInfo().sizeInMiB()),
                null,
                gpus,
                architectures.contains("arm64") ? Arch.ARM64 : Arch.X86_64,
                null,
                Ec2Types.classOf(name, gpus));
        return new TypeFeatures(
                flavor,
                architectures,
                type.supportedBootModesAsStrings(),
                type.supportedUsageClassesAsStrings(),
                type.networkInfo() != null
                        && "required".equals(type.networkInfo().enaSupportAsString()));
    }

    boolean boots(Image image) {
        String usual = flavor.arch() == Arch.ARM64 ? "uefi" : "legacy-bios";
        String mode = Objects.requireNonNullElse(image.bootModeAsString(), usual);
        return architectures.contains(image.architectureAsString())
                && (mode.equals("uefi-preferred") || allows(bootModes, mode))
                && (!needsEna || !Boolean.FALSE.equals(image.enaSupport()));
    }

    boolean isSold(String usageClass) {
        return allows(usageClasses, usageClass);
    }

    private static boolean allows(List<String> supported, String value) {
        return supported.isEmpty() || supported.contains(value);
    }
}
