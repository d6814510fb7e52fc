package io.jenkins.plugins.flavorfit.plugin.setup;

import hudson.Extension;
import io.jenkins.plugins.casc.ConfigurationAsCode;
import io.jenkins.plugins.casc.ConfigurationContext;
import io.jenkins.plugins.casc.ConfiguratorException;
import io.jenkins.plugins.casc.impl.configurators.DataBoundConfigurator;
import io.jenkins.plugins.casc.model.CNode;
import io.jenkins.plugins.casc.model.Mapping;
import io.jenkins.plugins.casc.yaml.YamlSource;
import io.jenkins.plugins.casc.yaml.YamlUtils;
import io.jenkins.plugins.flavorfit.Ec2Cloud;
import io.jenkins.plugins.flavorfit.FlavorfitCloud;
import io.jenkins.plugins.flavorfit.LocalCloud;
import io.jenkins.plugins.flavorfit.OpenStackCloud;
import io.jenkins.plugins.flavorfit.SlurmCloud;
import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Refuses an unquoted decimal, such as a cap on spending. Configuration as Code drops one, key and all, before any
 * configurator is called, so it can be found only by reading the file again.
 */
@Restricted(NoExternalUse.class)
@SuppressWarnings("unchecked") // The superclass declares getTarget with a raw type.
public abstract class CloudConfigurator<T extends FlavorfitCloud> extends DataBoundConfigurator<T> {
    private final Class<T> type;

    CloudConfigurator(Class<T> type) {
        super(type);
        this.type = type;
    }

    /** The inherited one has a raw type. */
    @Override
    public Class<T> getTarget() {
        return type;
    }

    @Override
    public T configure(@Nullable CNode settings, ConfigurationContext context) {
        if (settings instanceof Mapping mapping) {
            mapping.values().stream()
                    .map(CNode::getSource)
                    .filter(Objects::nonNull)
                    .map(source -> source.file)
                    .distinct()
                    .forEach(file -> checkFile(file, context));
        }
        return super.configure(settings, context);
    }

    private void checkFile(String file, ConfigurationContext context) {
        boolean isUrl = ConfigurationAsCode.isSupportedURI(file);
        if (!isUrl && !new File(file).isFile()) {
            // It came as a stream, which is gone.
            return;
        }
        YamlSource<?> source = isUrl ? YamlSource.of(file) : YamlSource.of(Path.of(file));
        try (Reader reader = YamlUtils.reader(source)) {
            Node root = YamlUtils.read(source, reader, context);
            checkNode(root, "", false, Collections.newSetFromMap(new IdentityHashMap<>()));
        } catch (IOException e) {
            throw new ConfiguratorException(this, "The file cannot be read again, to look for unquoted decimals", e);
        }
    }

    private void checkNode(@Nullable Node node, String key, boolean inCloud, Set<Node> seenInCloud) {
        if (node == null || (inCloud && !seenInCloud.add(node))) {
            return;
        }
        if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                String name = entry.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "";
                checkNode(entry.getValueNode(), name, inCloud || name.equalsIgnoreCase(getName()), seenInCloud);
            }
        } else if (node instanceof SequenceNode sequence) {
            sequence.getValue().forEach(item -> checkNode(item, key, inCloud, seenInCloud));
        } else if (inCloud
                && node instanceof ScalarNode scalar
                && scalar.getTag().equals(Tag.FLOAT)) {
            throw new ConfiguratorException(
                    this,
                    "Line " + (node.getStartMark().getLine() + 1) + ": quote the number, as in " + key + ": \""
                            + scalar.getValue() + "\". Configuration as Code would drop it otherwise.");
        }
    }

    @Extension(optional = true)
    public static final class ForOpenStack extends CloudConfigurator<OpenStackCloud> {
        public ForOpenStack() {
            super(OpenStackCloud.class);
        }
    }

    @Extension(optional = true)
    public static final class ForEc2 extends CloudConfigurator<Ec2Cloud> {
        public ForEc2() {
            super(Ec2Cloud.class);
        }
    }

    @Extension(optional = true)
    public static final class ForSlurm extends CloudConfigurator<SlurmCloud> {
        public ForSlurm() {
            super(SlurmCloud.class);
        }
    }

    @Extension(optional = true)
    public static final class ForLocal extends CloudConfigurator<LocalCloud> {
        public ForLocal() {
            super(LocalCloud.class);
        }
    }
}
