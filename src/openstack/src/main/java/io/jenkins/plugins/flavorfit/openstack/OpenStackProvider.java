package io.jenkins.plugins.flavorfit.openstack;

import com.google.common.base.Ticker;
import io.jenkins.plugins.flavorfit.engine.cloud.CloudException;
import io.jenkins.plugins.flavorfit.engine.cloud.Failure.Kind;
import io.jenkins.plugins.flavorfit.engine.cloud.Instance;
import io.jenkins.plugins.flavorfit.engine.cloud.LaunchRequest;
import io.jenkins.plugins.flavorfit.engine.cloud.Provider;
import io.jenkins.plugins.flavorfit.engine.cloud.Removal;
import io.jenkins.plugins.flavorfit.engine.fit.Flavor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jclouds.openstack.nova.v2_0.options.CreateServerOptions;
import org.jspecify.annotations.Nullable;

/** Servers on OpenStack Rocky or newer. The constructor is quick and contacts nothing; the first call logs in. */
public final class OpenStackProvider implements Provider {
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(60);

    private final Map<String, ServerTemplate> templates;
    private final Failures failures;
    private final Session session;
    private final Lookups lookups;
    private final OwnedServers servers;

    public OpenStackProvider(OpenStackSettings settings) {
        this(settings, REQUEST_TIMEOUT, System::nanoTime);
    }

    OpenStackProvider(OpenStackSettings settings, Duration requestTimeout, LongSupplier nanoTime) {
        Ticker ticker = new Ticker() {
            @Override
            public long read() {
                return nanoTime.getAsLong();
            }
        };
        templates = settings.templates();
        failures = new Failures(settings.login().secret());
        session = new Session(settings, failures, requestTimeout, ticker);
        lookups = new Lookups(session, ticker);
        servers = new OwnedServers(session, settings.owner());
    }

    @Override
    public List<Flavor> flavors(String template) throws CloudException {
        GlanceImage image = lookups.image(template(template).image());
        List<Flavor> usable = new ArrayList<>();
        for (NovaFlavor flavor : lookups.flavors()) {
            flavor.booting(image).ifPresent(usable::add);
        }
        return List.copyOf(usable);
    }

    @Override
    public Instance launch(LaunchRequest request) throws CloudException {
        ServerTemplate template = template(request.template());
        try {
            String id = servers.create(
                    request.machineId(),
                    lookups.image(template.image()).id(),
                    flavorId(request.flavor().name()),
                    options(template));
            return Instance.booting(request.machineId(), id);
        } catch (CloudException e) {
            if (e.failure().kind() == Kind.NOT_FOUND) {
                // An image or a flavor may have been replaced by another of the same name.
                lookups.forget();
            }
            throw e;
        }
    }

    @Override
    public List<Instance> list() throws CloudException {
        return servers.list().stream()
                .map(server -> server.toInstance(failures))
                .toList();
    }

    @Override
    public Removal release(String machineId, @Nullable String providerId) throws CloudException {
        List<NovaServer> candidates = providerId == null
                ? servers.list()
                : servers.find(providerId).stream().toList();
        Removal removal = Removal.GONE;
        for (NovaServer server : candidates) {
            if (server.machineId().equals(machineId)) {
                servers.delete(server);
                removal = Removal.UNDER_WAY;
            }
        }
        return removal;
    }

    @Override
    public void close() {
        session.close();
    }

    private ServerTemplate template(String name) throws CloudException {
        ServerTemplate template = templates.get(name);
        if (template == null) {
            throw new CloudException(Kind.NOT_FOUND, "There is no template '" + name + "'");
        }
        return template;
    }

    private String flavorId(String name) throws CloudException {
        return lookups.flavors().stream()
                .filter(flavor -> flavor.name().equals(name))
                .map(NovaFlavor::id)
                .findFirst()
                .orElseThrow(() -> new CloudException(Kind.NOT_FOUND, "There is no flavor '" + name + "'"));
    }

    private CreateServerOptions options(ServerTemplate template) throws CloudException {
        CreateServerOptions options = new CreateServerOptions()
                .networks(lookups.networkId(template.network()))
                .securityGroupNames(template.securityGroups());
        String keyPair = template.keyPair();
        return keyPair == null ? options : options.keyPairName(keyPair);
    }
}
