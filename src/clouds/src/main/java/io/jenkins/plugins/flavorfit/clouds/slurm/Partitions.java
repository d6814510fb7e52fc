package io.jenkins.plugins.flavorfit.clouds.slurm;

import io.jenkins.plugins.flavorfit.engine.cloud.CloudException;
import io.jenkins.plugins.flavorfit.engine.cloud.Failure;
import io.jenkins.plugins.flavorfit.engine.fit.Arch;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The cluster's partitions and nodes, as {@code scontrol} shows them. Unlike {@code sinfo}, it tells what jobs can really have. */
final class Partitions {
    /** Nodes that are alike are counted on the login node, since there may be many thousands. */
    static final String COMMAND =
            "shown=$(scontrol -a -o show partitions && scontrol -a -o show nodes) || exit; printf '%s\\n' \"$shown\" | awk '"
                    + "/^PartitionName=/ { print; next } "
                    + "{ line = \"\"; for (i = 1; i <= NF; i++) if ($i ~ /^(Arch|CPUEfctv|CPUTot|Gres|RealMemory|MemSpecLimit|State|Partitions)=/) line = line \" \" $i; alike[line]++ } "
                    + "END { for (line in alike) print \"Alike=\" alike[line] line }'";

    private static final Pattern FIELD = Pattern.compile("(\\w+)=(\\S*)");
    private static final Pattern GPU = Pattern.compile("(?:^|,)(gpu(?::[^:,()]+)?:[1-9]\\d{0,3})(?=$|[,(])");
    private static final Pattern OUT_OF_SERVICE = Pattern.compile("DOWN|DRAIN|FAIL|INVAL");

    private final Map<String, Map<String, String>> partitions = new LinkedHashMap<>();
    private final List<Map<String, String>> nodes = new ArrayList<>();

    Partitions(List<String> lines) {
        for (String line : lines) {
            Map<String, String> fields = new HashMap<>();
            // A node's comment and reason come last, and can hold anything.
            FIELD.matcher(line).results().forEach(field -> fields.putIfAbsent(field.group(1), field.group(2)));
            if (line.startsWith("PartitionName=")) {
                partitions.put(fields.getOrDefault("PartitionName", ""), fields);
            } else if (line.startsWith("Alike=")) {
                nodes.add(fields);
            }
        }
    }

    List<String> names() {
        return List.copyOf(partitions.keySet());
    }

    /** @param wanted empty for the default partition */
    List<Shape> shapes(List<String> wanted) throws CloudException {
        List<String> chosen = wanted.isEmpty()
                ? partitions.entrySet().stream()
                        .filter(entry -> "YES".equals(entry.getValue().get("Default")))
                        .map(Map.Entry::getKey)
                        .toList()
                : wanted;
        if (chosen.isEmpty()) {
            throw missing("default partition");
        }
        List<Shape> shapes = new ArrayList<>();
        for (String name : chosen) {
            Map<String, String> limits = partitions.get(name);
            if (limits == null) {
                throw missing("partition '" + name + "'");
            }
            shapes.addAll(shapesOf(name, limits));
        }
        return shapes;
    }

    private CloudException missing(String what) {
        return new CloudException(
                Failure.Kind.NOT_FOUND, "the cluster has no " + what + "; choose from: " + String.join(", ", names()));
    }

    private List<Shape> shapesOf(String partition, Map<String, String> limits) {
        Map<String, Shape> byName = new TreeMap<>();
        for (Map<String, String> node : nodes) {
            boolean member = Arrays.asList(node.getOrDefault("Partitions", "").split(","))
                    .contains(partition);
            if (member
                    && !node.getOrDefault("State", "").contains("FUTURE")
                    && node.getOrDefault("Arch", "x86_64").matches("x86_64|aarch64")) {
                Shape shape = shapeOf(partition, limits, node);
                byName.merge(shape.name(), shape, Shape::plus);
            }
        }
        // A shape whose nodes are all down stays, so that builds wait for it and are not refused.
        return byName.values().stream()
                .map(shape -> shape.withNodes(
                        (int) Math.max(1, Math.min(shape.nodes(), number(limits, "MaxNodes", Integer.MAX_VALUE)))))
                .toList();
    }

    private static Shape shapeOf(String partition, Map<String, String> limits, Map<String, String> node) {
        long cores = Math.min(
                number(node, "CPUEfctv", number(node, "CPUTot", 1)),
                number(limits, "MaxCPUsPerNode", Integer.MAX_VALUE));
        long memory = Math.min(
                number(node, "RealMemory", 1) - number(node, "MemSpecLimit", 0),
                Math.min(
                        number(limits, "MaxMemPerNode", Integer.MAX_VALUE),
                        cores * number(limits, "MaxMemPerCPU", Integer.MAX_VALUE)));
        String maxTime = limits.getOrDefault("MaxTime", "");
        return new Shape(
                partition,
                (int) cores,
                Math.max(1, memory),
                GPU.matcher(node.getOrDefault("Gres", ""))
                        .results()
                        .map(gpu -> gpu.group(1))
                        .toList(),
                Arch.parse(node.getOrDefault("Arch", "x86_64")),
                maxTime.contains(":") ? Durations.parseMillis(maxTime) : Durations.NEVER,
                OUT_OF_SERVICE.matcher(node.getOrDefault("State", "")).find() ? 0 : (int) number(node, "Alike", 0));
    }

    /** Slurm writes UNLIMITED, or 0, for what is not set. */
    private static long number(Map<String, String> fields, String key, long otherwise) {
        String text = fields.getOrDefault(key, "");
        return text.matches("[1-9]\\d{0,8}") ? Long.parseLong(text) : otherwise;
    }
}
