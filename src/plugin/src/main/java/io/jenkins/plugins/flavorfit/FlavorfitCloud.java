package io.jenkins.plugins.flavorfit;

import hudson.ProxyConfiguration;
import hudson.Util;
import hudson.model.Failure;
import hudson.model.Queue;
import hudson.slaves.Cloud;
import hudson.slaves.NodeProvisioner;
import hudson.util.Secret;
import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.cloud.HttpProxy;
import io.jenkins.plugins.flavorfit.engine.control.Settings;
import io.jenkins.plugins.flavorfit.engine.control.Timing;
import io.jenkins.plugins.flavorfit.engine.fit.Demand;
import io.jenkins.plugins.flavorfit.engine.fit.NameFilter;
import io.jenkins.plugins.flavorfit.engine.fit.Overheads;
import io.jenkins.plugins.flavorfit.engine.fit.Requirements;
import io.jenkins.plugins.flavorfit.engine.fit.Template;
import io.jenkins.plugins.flavorfit.engine.plan.Billing;
import io.jenkins.plugins.flavorfit.engine.plan.Limits;
import io.jenkins.plugins.flavorfit.engine.plan.Preferences;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.engine.quantity.Overhead;
import io.jenkins.plugins.flavorfit.plugin.label.BuildLabel;
import io.jenkins.plugins.flavorfit.plugin.runtime.CloudRuntime;
import io.jenkins.plugins.flavorfit.plugin.runtime.ProviderRecipe;
import io.jenkins.plugins.flavorfit.replay.input.Prices;
import io.jenkins.plugins.flavorfit.replay.input.Source;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.annotation.PostConstruct;
import jenkins.model.Jenkins;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundSetter;

/** The settings that all flavorfit clouds share. What is live is in a {@link CloudRuntime}, which outlasts edits. */
public abstract class FlavorfitCloud extends Cloud {
    public static final String DEFAULT_DEMAND = "cores=1 mem=2GiB";
    public static final int DEFAULT_MAX_MACHINES = 10;

    private int maxMachines = DEFAULT_MAX_MACHINES;
    private String defaultDemand = DEFAULT_DEMAND;
    private boolean takeUnlabelled;
    private Sharing sharing = Sharing.FOLDER;
    private boolean measure = true;
    private @Nullable String memoryOverhead;
    private @Nullable String diskOverhead;

    private boolean launchAhead = true;
    private @Nullable String priceFile;
    private @Nullable String minimumBilled;
    private @Nullable String billingStep;
    private @Nullable String maxIdle;
    private @Nullable String startTimeout;
    private @Nullable String waitCost;
    private int maxCores;
    private @Nullable String maxHourlySpend;

    protected FlavorfitCloud(String name) {
        super(name);
    }

    /** The flavorfit clouds of this controller, in their order. */
    @Restricted(NoExternalUse.class)
    public static List<FlavorfitCloud> configured() {
        return Jenkins.get().clouds.getAll(FlavorfitCloud.class);
    }

    public abstract List<? extends AgentTemplate> getTemplates();

    /** Tells this account apart from others. Machines launched under another value belong to another runtime. */
    @Restricted(NoExternalUse.class)
    public abstract String account();

    /** Reads the credentials as they are now. */
    @Restricted(NoExternalUse.class)
    public abstract ProviderRecipe recipe(String owner, Path folder);

    /** Why this build may not use this cloud, or null. */
    @Restricted(NoExternalUse.class)
    public @Nullable String objectionTo(Queue.Item item) {
        return null;
    }

    /** Form and JCasC both call this once all is set, so that settings that cannot work are never stored. */
    @PostConstruct
    @Restricted(NoExternalUse.class)
    public void validate() {
        try {
            settings();
            demandByDefault();
        } catch (BadInputException e) {
            throw new Failure("Cloud " + name + ": " + e.getMessage());
        }
    }

    @Restricted(NoExternalUse.class)
    public Settings settings() {
        List<Template> templates = getTemplates().stream()
                .map(template -> template.forEngine(demandByDefault()))
                .toList();
        if (templates.stream().map(Template::name).distinct().count() < templates.size()) {
            throw new BadInputException("two templates have the same name; rename one");
        }
        if (templates.stream()
                        .mapToLong(template -> template.upkeep().minMachines())
                        .sum()
                > maxMachines) {
            throw new BadInputException("the templates' minMachines add up to more than maxMachines");
        }
        if (maxMachines < 1) {
            throw new BadInputException("maxMachines must be at least 1");
        }
        if (maxCores < 0) {
            throw new BadInputException("maxCores must be at least 1, or 0 for no cap");
        }
        return new Settings(
                templates,
                new Overheads(
                        Fields.read("memoryOverhead", memoryOverhead, Overhead::parse, Overhead.DEFAULT_MEMORY),
                        Fields.read("diskOverhead", diskOverhead, Overhead::parse, Overhead.DEFAULT_DISK)),
                new Limits(
                        maxMachines,
                        maxCores == 0 ? Integer.MAX_VALUE : maxCores,
                        Fields.read("maxHourlySpend", maxHourlySpend, Fields::price, Double.POSITIVE_INFINITY)),
                new Billing(
                        Fields.read(
                                "minimumBilled",
                                minimumBilled,
                                Durations::parseMillis,
                                Billing.DEFAULT.minimumMillis()),
                        Math.max(1, Fields.read("billingStep", billingStep, Durations::parseMillis, 1L))),
                new Preferences(
                        Fields.read("waitCost", waitCost, Fields::price, Preferences.DEFAULT.waitCost()),
                        Fields.read("maxIdle", maxIdle, Durations::parseMillis, Preferences.DEFAULT.maxIdleMillis()),
                        launchAhead),
                Timing.LIVE.withStartTimeout(Fields.read(
                        "startTimeout", startTimeout, Durations::parseMillis, Timing.LIVE.startTimeoutMillis())));
    }

    @Restricted(NoExternalUse.class)
    public Demand demandByDefault() {
        return Fields.read("defaultDemand", defaultDemand, Requirements::parse, Requirements.NONE)
                .over(Demand.DEFAULT);
    }

    /** The templates whose agents carry what this label asks for. */
    @Restricted(NoExternalUse.class)
    public List<AgentTemplate> templatesFor(BuildLabel label) {
        if (label.isUnlabelled() && !takeUnlabelled) {
            return List.of();
        }
        return getTemplates().stream()
                .filter(template -> label.matches(template.getLabels()))
                .map(AgentTemplate.class::cast)
                .toList();
    }

    @Restricted(NoExternalUse.class)
    public @Nullable AgentTemplate template(String templateName) {
        return getTemplates().stream()
                .filter(template -> template.getName().equals(templateName))
                .findFirst()
                .orElse(null);
    }

    @Override
    public boolean canProvision(CloudState state) {
        BuildLabel label = BuildLabel.of(state.getLabel());
        // A job's form asks why a label is wrong only if some cloud claims it.
        return label.error() != null || !templatesFor(label).isEmpty();
    }

    /** Our own controller launches machines. Jenkins' provisioner knows nothing of sizes, and would launch more. */
    @Override
    public Collection<NodeProvisioner.PlannedNode> provision(CloudState state, int excessWorkload) {
        return List.of();
    }

    public int getMaxMachines() {
        return maxMachines;
    }

    @DataBoundSetter
    public void setMaxMachines(int maxMachines) {
        this.maxMachines = maxMachines;
    }

    public String getDefaultDemand() {
        return defaultDemand;
    }

    @DataBoundSetter
    public void setDefaultDemand(@Nullable String defaultDemand) {
        this.defaultDemand = Objects.requireNonNullElse(Util.fixEmptyAndTrim(defaultDemand), DEFAULT_DEMAND);
    }

    public boolean isTakeUnlabelled() {
        return takeUnlabelled;
    }

    @DataBoundSetter
    public void setTakeUnlabelled(boolean takeUnlabelled) {
        this.takeUnlabelled = takeUnlabelled;
    }

    public Sharing getSharing() {
        return sharing;
    }

    @DataBoundSetter
    public void setSharing(Sharing sharing) {
        this.sharing = sharing;
    }

    public boolean isMeasure() {
        return measure;
    }

    @DataBoundSetter
    public void setMeasure(boolean measure) {
        this.measure = measure;
    }

    public @Nullable String getMemoryOverhead() {
        return memoryOverhead;
    }

    @DataBoundSetter
    public void setMemoryOverhead(@Nullable String memoryOverhead) {
        this.memoryOverhead = Util.fixEmptyAndTrim(memoryOverhead);
    }

    public @Nullable String getDiskOverhead() {
        return diskOverhead;
    }

    @DataBoundSetter
    public void setDiskOverhead(@Nullable String diskOverhead) {
        this.diskOverhead = Util.fixEmptyAndTrim(diskOverhead);
    }

    public boolean isLaunchAhead() {
        return launchAhead;
    }

    @DataBoundSetter
    public void setLaunchAhead(boolean launchAhead) {
        this.launchAhead = launchAhead;
    }

    /** By flavor name, as the file is now. */
    @Restricted(NoExternalUse.class)
    protected Map<String, Double> prices() {
        return priceFile == null ? Map.of() : pricesIn(priceFile);
    }

    static Map<String, Double> pricesIn(String file) {
        return Prices.read(Source.of(Jenkins.get().getRootDir().toPath().resolve(file.strip())));
    }

    /** Jenkins' own HTTP proxy, as it is now. */
    @Restricted(NoExternalUse.class)
    protected static @Nullable HttpProxy proxy() {
        ProxyConfiguration proxy = Jenkins.get().getProxy();
        return proxy == null || Util.fixEmptyAndTrim(proxy.getName()) == null
                ? null
                : new HttpProxy(
                        proxy.getName(),
                        proxy.getPort(),
                        Util.fixNull(proxy.getUserName()),
                        Secret.toString(proxy.getSecretPassword()),
                        NameFilter.parse(Util.fixNull(proxy.getNoProxyHost()).replace('|', ','), null));
    }

    public @Nullable String getPriceFile() {
        return priceFile;
    }

    @DataBoundSetter
    public void setPriceFile(@Nullable String priceFile) {
        this.priceFile = Util.fixEmptyAndTrim(priceFile);
    }

    public @Nullable String getMinimumBilled() {
        return minimumBilled;
    }

    @DataBoundSetter
    public void setMinimumBilled(@Nullable String minimumBilled) {
        this.minimumBilled = Util.fixEmptyAndTrim(minimumBilled);
    }

    public @Nullable String getBillingStep() {
        return billingStep;
    }

    @DataBoundSetter
    public void setBillingStep(@Nullable String billingStep) {
        this.billingStep = Util.fixEmptyAndTrim(billingStep);
    }

    public @Nullable String getMaxIdle() {
        return maxIdle;
    }

    @DataBoundSetter
    public void setMaxIdle(@Nullable String maxIdle) {
        this.maxIdle = Util.fixEmptyAndTrim(maxIdle);
    }

    public @Nullable String getStartTimeout() {
        return startTimeout;
    }

    @DataBoundSetter
    public void setStartTimeout(@Nullable String startTimeout) {
        this.startTimeout = Util.fixEmptyAndTrim(startTimeout);
    }

    public @Nullable String getWaitCost() {
        return waitCost;
    }

    @DataBoundSetter
    public void setWaitCost(@Nullable String waitCost) {
        this.waitCost = Util.fixEmptyAndTrim(waitCost);
    }

    public int getMaxCores() {
        return maxCores;
    }

    @DataBoundSetter
    public void setMaxCores(int maxCores) {
        this.maxCores = maxCores;
    }

    public @Nullable String getMaxHourlySpend() {
        return maxHourlySpend;
    }

    @DataBoundSetter
    public void setMaxHourlySpend(@Nullable String maxHourlySpend) {
        this.maxHourlySpend = Util.fixEmptyAndTrim(maxHourlySpend);
    }
}
