package io.jenkins.plugins.flavorfit;

import hudson.Util;
import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.mates.MateRules;
import io.jenkins.plugins.flavorfit.engine.mates.Scheme;
import io.jenkins.plugins.flavorfit.engine.mates.Stance;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.engine.quantity.Share;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundSetter;

/** The settings of a {@link FlavorfitCloud} that are about groups of builds that start together. */
public abstract class CoschedulingCloud extends BudgetedCloud {
    private @Nullable String groupScheme;
    private @Nullable String holdShare;
    private @Nullable String holdFor;
    private @Nullable String yieldFor;
    private @Nullable String mateTimeout;

    CoschedulingCloud(String name) {
        super(name);
    }

    @Restricted(NoExternalUse.class)
    public Stance stance() {
        MateRules usual = Stance.DEFAULT.rules();
        return new Stance(
                Fields.read("groupScheme", groupScheme, Scheme::parse, Stance.DEFAULT.scheme()),
                new MateRules(
                        Fields.read("holdShare", holdShare, CoschedulingCloud::share, usual.holdShare()),
                        Fields.read("holdFor", holdFor, CoschedulingCloud::holdMillis, usual.holdMillis()),
                        Fields.read("yieldFor", yieldFor, Durations::parseMillis, usual.yieldMillis())),
                Fields.read(
                        "mateTimeout", mateTimeout, CoschedulingCloud::arrivalMillis, Stance.DEFAULT.arrivalMillis()));
    }

    static double share(String text) {
        double share = Share.parse(text);
        if (share > 1) {
            throw new BadInputException("write a share from 0% to 100%");
        }
        return share;
    }

    static long holdMillis(String text) {
        return atLeast("1m", text);
    }

    static long arrivalMillis(String text) {
        return atLeast("1s", text);
    }

    private static long atLeast(String least, String text) {
        long millis = Durations.parseMillis(text);
        if (millis < Durations.parseMillis(least)) {
            throw new BadInputException("write " + least + " or more");
        }
        return millis;
    }

    public String getGroupScheme() {
        return Objects.requireNonNullElse(groupScheme, Stance.DEFAULT.scheme().toString());
    }

    @DataBoundSetter
    public void setGroupScheme(@Nullable String groupScheme) {
        String scheme = Fields.trimmed(groupScheme).toLowerCase(Locale.ROOT);
        this.groupScheme = scheme.equals(Stance.DEFAULT.scheme().toString()) ? null : Util.fixEmpty(scheme);
    }

    public @Nullable String getHoldShare() {
        return holdShare;
    }

    @DataBoundSetter
    public void setHoldShare(@Nullable String holdShare) {
        this.holdShare = Util.fixEmptyAndTrim(holdShare);
    }

    public @Nullable String getHoldFor() {
        return holdFor;
    }

    @DataBoundSetter
    public void setHoldFor(@Nullable String holdFor) {
        this.holdFor = Util.fixEmptyAndTrim(holdFor);
    }

    public @Nullable String getYieldFor() {
        return yieldFor;
    }

    @DataBoundSetter
    public void setYieldFor(@Nullable String yieldFor) {
        this.yieldFor = Util.fixEmptyAndTrim(yieldFor);
    }

    public @Nullable String getMateTimeout() {
        return mateTimeout;
    }

    @DataBoundSetter
    public void setMateTimeout(@Nullable String mateTimeout) {
        this.mateTimeout = Util.fixEmptyAndTrim(mateTimeout);
    }
}
