package io.jenkins.plugins.flavorfit;

import hudson.Extension;
import hudson.Util;
import io.jenkins.plugins.flavorfit.engine.provider.UserData;
import io.jenkins.plugins.flavorfit.engine.quantity.Numbers;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import io.jenkins.plugins.flavorfit.engine.spec.WrittenSettings;
import io.jenkins.plugins.flavorfit.providers.openstack.RootVolume;
import io.jenkins.plugins.flavorfit.providers.openstack.ServerTemplate;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;

/** Agents on OpenStack servers. */
public final class OpenStackTemplate extends RemoteTemplate {
    private final String network;
    private @Nullable String zones;
    private @Nullable String floatingNetwork;
    private @Nullable String volumeSize;
    private @Nullable String maxVolumeSize;
    private @Nullable String volumeType;
    private @Nullable String volumePrice;
    private boolean bootFromVolume;
    private boolean ephemeralDisk;
    private boolean configDrive;

    @DataBoundConstructor
    public OpenStackTemplate(String name, String image, String network) {
        super(name, image);
        this.network = Fields.trimmed(network);
    }

    ServerTemplate forProvider(Path home) {
        return withUserData(userDataOfMachines(home));
    }

    private ServerTemplate withUserData(UserData userData) {

        return new ServerTemplate(
                getImage(),
                split(network),
                getKeyPair(),
                split(getSecurityGroups()),
                split(zones),
                floatingNetwork,
                bootFromVolume ? volume(Fields.of(this)) : null,
                ephemeralDisk,
                configDrive,
                userData);
    }

    @Override
    void read(WrittenSettings written) {
        super.read(written);
        written.require(!getImage().isEmpty(), "image", "name the image");
        written.require(split(network).stream().anyMatch(name -> !name.isBlank()), "network", "name the network");
        written.require(
                !ephemeralDisk || getWorkDirectory() != null,
                "workDirectory",
                "name a folder on the ephemeral disk, such as /mnt/jenkins");
        written.require(
                !ephemeralDisk || getMaxStopped() <= 0,
                "maxStopped",
                "write 0, since shelving wipes the ephemeral disk");
        if (bootFromVolume) {
            volume(written);
        }
    }

    private RootVolume volume(WrittenSettings written) {
        Size least = written.read("volumeSize", Size::parse, RootVolume.DEFAULT.least());
        Size most = written.read("maxVolumeSize", Size::parse, RootVolume.DEFAULT.most());
        boolean ordered = least.toGibCeiling() <= most.toGibCeiling();
        written.require(ordered, "volumeSize", "write no more than maxVolumeSize, which is " + most);
        return new RootVolume(
                ordered ? least : most, most, volumeType, written.read("volumePrice", Numbers::price, 0.0));
    }

    private static List<String> split(@Nullable String names) {
        return List.of(Fields.trimmed(names).split(","));
    }

    @Restricted(NoExternalUse.class)
    @Override
    protected String imageName() {
        return withUserData(UserData.NONE).image();
    }

    public String getNetwork() {
        return network;
    }

    public @Nullable String getZones() {
        return zones;
    }

    @DataBoundSetter
    public void setZones(@Nullable String zones) {
        this.zones = Util.fixEmptyAndTrim(zones);
    }

    public @Nullable String getFloatingNetwork() {
        return floatingNetwork;
    }

    @DataBoundSetter
    public void setFloatingNetwork(@Nullable String floatingNetwork) {
        this.floatingNetwork = Util.fixEmptyAndTrim(floatingNetwork);
    }

    public @Nullable String getVolumeSize() {
        return volumeSize;
    }

    @DataBoundSetter
    public void setVolumeSize(@Nullable String volumeSize) {
        this.volumeSize = Util.fixEmptyAndTrim(volumeSize);
    }

    public @Nullable String getMaxVolumeSize() {
        return maxVolumeSize;
    }

    @DataBoundSetter
    public void setMaxVolumeSize(@Nullable String maxVolumeSize) {
        this.maxVolumeSize = Util.fixEmptyAndTrim(maxVolumeSize);
    }

    public @Nullable String getVolumeType() {
        return volumeType;
    }

    @DataBoundSetter
    public void setVolumeType(@Nullable String volumeType) {
        this.volumeType = Util.fixEmptyAndTrim(volumeType);
    }

    public @Nullable String getVolumePrice() {
        return volumePrice;
    }

    @DataBoundSetter
    public void setVolumePrice(@Nullable String volumePrice) {
        this.volumePrice = Util.fixEmptyAndTrim(volumePrice);
    }

    public boolean isBootFromVolume() {
        return bootFromVolume;
    }

    @DataBoundSetter
    public void setBootFromVolume(boolean bootFromVolume) {
        this.bootFromVolume = bootFromVolume;
    }

    public boolean isEphemeralDisk() {
        return ephemeralDisk;
    }

    @DataBoundSetter
    public void setEphemeralDisk(boolean ephemeralDisk) {
        this.ephemeralDisk = ephemeralDisk;
    }

    public boolean isConfigDrive() {
        return configDrive;
    }

    @DataBoundSetter
    public void setConfigDrive(boolean configDrive) {
        this.configDrive = configDrive;
    }

    @Extension
    @Restricted(NoExternalUse.class)
    public static final class DescriptorImpl extends RemoteDescriptor {}
}
