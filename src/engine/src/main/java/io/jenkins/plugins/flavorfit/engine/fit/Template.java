package io.jenkins.plugins.flavorfit.engine.fit;

import java.util.Set;

/**
 * One kind of machine that a cloud can launch, in any of its flavors. The provider knows the rest by {@code name}.
 *
 * @param image what is measured on a machine is kept for its image
 * @param allowed the classes of flavor that may be used besides the standard one
 */
public record Template(String name, String image, Set<FlavorClass> allowed, NameFilter names, Upkeep upkeep) {
    /** The name of the only template, for hosts that have just one. */
    public static final String DEFAULT_NAME = "default";

    public Template {
        allowed = Set.copyOf(allowed);
    }

    public Template(String name, String image, Set<FlavorClass> allowed) {
        this(name, image, allowed, NameFilter.ANY, Upkeep.NONE);
    }

    public static Template of(String name) {
        return new Template(name, name, Set.of());
    }

    public Template with(Upkeep changed) {
        return new Template(name, image, allowed, names, changed);
    }

    public Template with(NameFilter changed) {
        return new Template(name, image, allowed, changed, upkeep);
    }

    public boolean allows(FlavorClass flavorClass) {
        return flavorClass == FlavorClass.STANDARD || allowed.contains(flavorClass);
    }
}
