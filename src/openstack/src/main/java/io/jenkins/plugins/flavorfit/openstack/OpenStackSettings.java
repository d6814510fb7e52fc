package io.jenkins.plugins.flavorfit.openstack;

import io.jenkins.plugins.flavorfit.engine.BadInputException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that an {@link OpenStackProvider} needs. Settings that cannot work give a {@link BadInputException}.
 *
 * @param endpoint Keystone's address, with or without {@code /v3}
 * @param region null or blank if the cloud has only one
 * @param owner marks our servers among others in the project; shorter than 255 bytes
 * @param templates by name
 */
public record OpenStackSettings(
        String endpoint,
        @Nullable String region,
        OpenStackLogin login,
        String owner,
        Map<String, ServerTemplate> templates) {
    private static final int MAX_METADATA_LENGTH = 255;

    public OpenStackSettings {
        endpoint = keystoneV3(Texts.required(endpoint, "The OpenStack endpoint"));
        region = Texts.optional(region);
        owner = Texts.required(owner, "The owner tag");
        if (owner.getBytes(StandardCharsets.UTF_8).length >= MAX_METADATA_LENGTH) {
            throw new BadInputException("The owner tag is too long; it must be shorter than 255 bytes");
        }
        templates = Map.copyOf(templates);
    }

    /** Takes the endpoint, region and login from {@code OS_AUTH_URL}, {@code OS_REGION_NAME} and so on. */
    public static OpenStackSettings fromEnvironment(
            Map<String, String> environment, String owner, Map<String, ServerTemplate> templates) {
        return new OpenStackSettings(
                Texts.required(environment.get("OS_AUTH_URL"), "OS_AUTH_URL"),
                environment.get("OS_REGION_NAME"),
                OpenStackLogin.fromEnvironment(environment),
                owner,
                templates);
    }

    private static String keystoneV3(String address) {
        String base = address.replaceFirst("/+$", "");
        if (!isPlainWebAddress(base) || base.endsWith("/v2.0")) {
            // The text is not repeated, since it may hold a password.
            throw new BadInputException("The OpenStack endpoint must be the address of Keystone v3 with no login in "
                    + "it, such as https://keystone.example.org:5000/v3");
        }
        return base.endsWith("/v3") ? base : base + "/v3";
    }

    private static boolean isPlainWebAddress(String address) {
        try {
            URI uri = new URI(address);
            return ("https".equals(uri.getScheme()) || "http".equals(uri.getScheme()))
                    && uri.getHost() != null
                    && uri.getUserInfo() == null
                    && uri.getQuery() == null
                    && uri.getFragment() == null;
        } catch (URISyntaxException e) {
            return false;
        }
    }
}
