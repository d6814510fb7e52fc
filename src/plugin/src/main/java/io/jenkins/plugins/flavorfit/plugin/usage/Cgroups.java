package io.jenkins.plugins.flavorfit.plugin.usage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A cgroup for each build, below the agent's own, so that limits on the agent still hold. It runs on the agent. */
final class Cgroups {
    private static final String AGENT_LEAF = "flavorfit-agent";
    private static final int MAX_WEIGHT = 10_000;

    private final boolean unified;
    private final Path memory;
    private final Path cpu;

    /** @param membership as in {@code /proc/self/cgroup} */
    Cgroups(Path mount, String membership) {
        unified = Files.exists(mount.resolve("cgroup.controllers"));
        memory = unified ? own(mount, membership, "") : own(mount.resolve("memory"), membership, "memory");
        cpu = unified ? memory : own(mount.resolve("cpu"), membership, "cpu");
    }

    static Cgroups ofThisProcess() {
        return new Cgroups(Path.of("/sys/fs/cgroup"), ProcessTable.read(Path.of("/proc/self/cgroup")));
    }

    private static Path own(Path hierarchy, String membership, String controller) {
        return membership
                .lines()
                .map(line -> line.split(":/?", 3))
                .filter(fields ->
                        fields.length == 3 && List.of(fields[1].split(",", -1)).contains(controller))
                .map(fields -> hierarchy.resolve(fields[2].replaceFirst("(^|/)" + AGENT_LEAF + "$", "")))
                .findFirst()
                .orElse(hierarchy);
    }

    /** Returns the files into which a process writes its id to join. Cores are a share, so idle ones are not wasted. */
    List<String> create(String name, long bytes, int cores) throws IOException {
        if (!Files.isWritable(memory.resolve("cgroup.procs"))) {
            throw new IOException("the agent may not write to the cgroup " + memory);
        }
        try {
            if (unified) {
                delegate();
            }
            for (Path group : groups(name)) {
                Files.createDirectories(group);
            }
            Path limited = memory.resolve(name);
            write(limited.resolve(unified ? "memory.max" : "memory.limit_in_bytes"), bytes);
            Path swap = limited.resolve(unified ? "memory.swap.max" : "memory.memsw.limit_in_bytes");
            if (Files.exists(swap)) {
                write(swap, unified ? 0 : bytes);
            }
            write(
                    cpu.resolve(name).resolve(unified ? "cpu.weight" : "cpu.shares"),
                    unified ? Math.min(MAX_WEIGHT, 100 * cores) : 1024L * cores);
        } catch (IOException e) {
            remove(name);
            throw e;
        }
        return new ArrayList<>(groups(name).stream()
                .map(group -> group.resolve("cgroup.procs").toString())
                .toList());
    }

    /** In version 2, only the root cgroup may have both processes and children with limits. */
    private void delegate() throws IOException {
        if (!ProcessTable.read(memory.resolve("cgroup.controllers")).contains("memory")) {
            throw new IOException("the cgroup " + memory + " has no memory controller");
        }
        if (Files.exists(memory.resolve("cgroup.type"))) {
            Path leaf = Files.createDirectories(memory.resolve(AGENT_LEAF));
            for (String pid : Files.readAllLines(memory.resolve("cgroup.procs"))) {
                Files.writeString(leaf.resolve("cgroup.procs"), pid);
            }
        }
        Files.writeString(memory.resolve("cgroup.subtree_control"), "+memory +cpu");
    }

    long kills(String name) {
        Path events = memory.resolve(name).resolve(unified ? "memory.events" : "memory.oom_control");
        return ProcessTable.number(ProcessTable.read(events), "oom_kill ");
    }

    /** False while a process is left in it. */
    boolean remove(String name) {
        return groups(name).stream()
                .filter(group -> Files.exists(group) && !group.toFile().delete())
                .toList()
                .isEmpty();
    }

    private List<Path> groups(String name) {
        return Stream.of(memory, cpu)
                .distinct()
                .map(parent -> parent.resolve(name))
                .toList();
    }

    private static void write(Path file, long value) throws IOException {
        Files.writeString(file, Long.toString(value));
    }
}
