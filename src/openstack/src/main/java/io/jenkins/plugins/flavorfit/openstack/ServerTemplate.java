package io.jenkins.plugins.flavorfit.openstack;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a server is made from, apart from its flavor.
 *
 * @param image a name or an id
 * @param network a name or an id
 * @param keyPair null or blank for none
 * @param securityGroups names or ids; if empty, the project's default group applies
 */
public record ServerTemplate(String image, String network, @Nullable String keyPair, List<String> securityGroups) {
    public ServerTemplate {
        image = Texts.required(image, "The OpenStack image");
        network = Texts.required(network, "The OpenStack network");
        keyPair = Texts.optional(keyPair);
        securityGroups = securityGroups.stream()
                .map(String::strip)
                .filter(group -> !group.isEmpty())
                .toList();
    }
}
