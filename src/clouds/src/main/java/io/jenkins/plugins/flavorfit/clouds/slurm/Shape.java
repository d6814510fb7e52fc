package io.jenkins.plugins.flavorfit.clouds.slurm;

import io.jenkins.plugins.flavorfit.engine.fit.Arch;
import io.jenkins.plugins.flavorfit.engine.fit.Flavor;
import io.jenkins.plugins.flavorfit.engine.fit.FlavorClass;
import io.jenkins.plugins.flavorfit.engine.quantity.Size;
import java.util.List;

/**
 * Nodes of one partition that are alike.
 *
 * @param gpus as {@code --gres} takes them, such as {@code gpu:a100:4}
 * @param nodes the most that a block can have
 */
record Shape(
        String partition, int cores, long memoryMib, List<String> gpus, Arch arch, long maxWalltimeMillis, int nodes) {
    /** Nodes of one model differ by some MiB, so the name has whole GiB. */
    String name() {
        StringBuilder name = new StringBuilder(partition + "-" + cores + "c-" + memoryMib / 1024 + "g");
        for (String gpu : gpus) {
            int last = gpu.lastIndexOf(':');
            name.append('-').append(countOf(gpu)).append('x').append(gpu, gpu.lastIndexOf(':', last - 1) + 1, last);
        }
        return name.toString();
    }

    private static int countOf(String gpu) {
        return Integer.parseInt(gpu.substring(gpu.lastIndexOf(':') + 1));
    }

    /** A node that is powered down tells no architecture, and so counts as the usual one. */
    Shape plus(Shape alike) {
        return new Shape(
                partition,
                cores,
                Math.min(memoryMib, alike.memoryMib),
                gpus,
                arch == Arch.X86_64 ? alike.arch : arch,
                maxWalltimeMillis,
                nodes + alike.nodes);
    }

    Shape withNodes(int count) {
        return new Shape(partition, cores, memoryMib, gpus, arch, maxWalltimeMillis, count);
    }

    Flavor flavor(long longestMillis) {
        return new Flavor(
                        name(),
                        cores,
                        Size.mib(memoryMib),
                        null,
                        gpus.stream().mapToInt(Shape::countOf).sum(),
                        arch,
                        null,
                        gpus.isEmpty() ? FlavorClass.STANDARD : FlavorClass.ACCELERATOR)
                .inBatchQueue(new Flavor.Batch(Math.min(maxWalltimeMillis, longestMillis), nodes));
    }
}
