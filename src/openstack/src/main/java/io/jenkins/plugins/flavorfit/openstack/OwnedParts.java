package io.jenkins.plugins.flavorfit.openstack;

import com.google.common.base.Ticker;
import com.google.common.hash.Hashing;
import com.google.gson.JsonObject;
import io.jenkins.plugins.flavorfit.engine.cloud.CloudException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The volumes, ports and floating IPs that carry one owner's tag, which is part of the request that creates them. */
final class OwnedParts {
    private static final long SWEEP_NANOS = Duration.ofMinutes(5).toNanos();

    private final Session session;
    private final String owner;
    private final Ticker ticker;

    /** Neutron cannot set tags at creation, so the description is the tag. An owner may be too long for it. */
    private final String mark;

    /** The types that a template uses, or of which one of ours has been seen. */
    private final Set<Part.Type> inUse = ConcurrentHashMap.newKeySet();

    private volatile long sweptAt;

    record Made(String id, @Nullable String floatingIpAddress) {}

    private record Listed(
            String id,
            @Nullable String name,
            @Nullable String description,
            @Nullable String status,
            @Nullable Map<String, String> metadata,
            @Nullable String deviceId,
            @Nullable List<Attachment> attachments) {
        List<String> serverIds() {
            Stream<String> ofVolume = Stream.ofNullable(attachments)
                    .flatMap(List::stream)
                    .flatMap(attachment -> Stream.ofNullable(attachment.serverId()));
            return Texts.given(
                    Stream.concat(Stream.ofNullable(deviceId), ofVolume).toList());
        }
    }

    private record Attachment(@Nullable String serverId) {}

    OwnedParts(Session session, OpenStackSettings settings, Ticker ticker) {
        this.session = session;
        this.ticker = ticker;
        owner = settings.owner();
        mark = "flavorfit-"
                + Hashing.sha256()
                        .hashString(owner, StandardCharsets.UTF_8)
                        .toString()
                        .substring(0, 32);
        sweptAt = ticker.read() - SWEEP_NANOS;
        for (Part.Type type : Part.Type.values()) {
            if (settings.templates().values().stream().anyMatch(type::isUsedBy)) {
                inUse.add(type);
            }
        }
    }

    Made create(Part.Type type, String machineId, Map<String, Object> fields) throws CloudException {
        Map<String, Object> tagged = new HashMap<>(fields);
        tagged.putAll(
                switch (type) {
                    case VOLUME -> Map.of("name", machineId, "metadata", NovaServer.tags(owner, machineId));
                    case PORT -> Map.of("name", machineId, "description", mark);
                    case FLOATING_IP -> Map.of("description", mark + " " + machineId);
                });
        return session.call("create the " + type.noun + " of " + machineId, cloud -> {
            JsonObject answer = cloud.changes().post(type.collection(cloud), Map.of(type.key, tagged));
            return Answers.read(answer.get(type.key), Made.class);
        });
    }

    /** Now and then it also looks for the types that no template uses, as an earlier template may have. */
    List<Part> list() throws CloudException {
        boolean sweep = ticker.read() - sweptAt >= SWEEP_NANOS;
        List<Part> parts = new ArrayList<>();
        for (Part.Type type : Part.Type.values()) {
            if (inUse.contains(type)) {
                parts.addAll(list(type));
            } else if (sweep) {
                parts.addAll(sweep(type));
            }
        }
        if (sweep) {
            sweptAt = ticker.read();
        }
        return parts;
    }

    private List<Part> sweep(Part.Type type) {
        try {
            List<Part> found = list(type);
            if (!found.isEmpty()) {
                inUse.add(type);
            }
            return found;
        } catch (CloudException e) {
            // A cloud need not have a service that we do not use. The next sweep asks again.
            return List.of();
        }
    }

    private List<Part> list(Part.Type type) throws CloudException {
        List<Listed> all = session.call(
                "list the " + type.noun + "s",
                cloud -> Answers.readAll(type.key + "s", Listed.class, marker -> switch (type) {
                    case VOLUME -> cloud.listings().volumes(cloud.cinder(), marker);
                    case PORT -> cloud.listings().ports(cloud.neutron(), mark, marker);
                    case FLOATING_IP -> cloud.listings().floatingIps(cloud.neutron(), marker);
                }));
        List<Part> ours = new ArrayList<>();
        for (Listed item : all) {
            String machineId = machineOf(type, item);
            if (machineId != null) {
                String status = type == Part.Type.VOLUME ? String.valueOf(item.status()) : "";
                ours.add(new Part(type, item.id(), machineId, status, item.serverIds()));
            }
        }
        return ours;
    }

    /** Null for what is not ours. A copy of our volume may have its metadata, so the name must agree too. */
    private @Nullable String machineOf(Part.Type type, Listed item) {
        String name = item.name();
        String description = String.valueOf(item.description());
        Map<String, String> metadata = Objects.requireNonNullElse(item.metadata(), Map.of());
        return switch (type) {
            case VOLUME ->
                name != null
                                && metadata.entrySet()
                                        .containsAll(
                                                NovaServer.tags(owner, name).entrySet())
                        ? name
                        : null;
            case PORT -> description.equals(mark) ? name : null;
            case FLOATING_IP -> description.startsWith(mark + " ") ? description.substring(mark.length() + 1) : null;
        };
    }

    void delete(List<Part> parts) throws CloudException {
        for (Part part : parts) {
            if (!part.isBusy()) {
                session.call(
                        "delete the " + part.type().noun + " of " + part.machineId(), cloud -> delete(cloud, part));
            }
        }
    }

    private static boolean delete(Services cloud, Part part) throws CloudException {
        try {
            cloud.changes().delete(URI.create(part.type().collection(cloud) + "/" + part.id()));
            return true;
        } catch (RuntimeException e) {
            ErrorAnswer answer = Failures.answerIn(e);
            if (answer != null && answer.isNotFound()) {
                return false;
            }
            throw e;
        }
    }
}
