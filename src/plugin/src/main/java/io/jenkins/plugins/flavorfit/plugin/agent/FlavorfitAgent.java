package io.jenkins.plugins.flavorfit.plugin.agent;

import hudson.Extension;
import hudson.Util;
import hudson.model.Computer;
import hudson.model.Descriptor;
import hudson.model.Executor;
import hudson.model.Item;
import hudson.model.Node;
import hudson.model.Queue;
import hudson.model.TaskListener;
import hudson.model.queue.CauseOfBlockage;
import hudson.model.queue.WorkUnit;
import hudson.slaves.AbstractCloudSlave;
import hudson.slaves.ComputerLauncher;
import hudson.slaves.JNLPLauncher;
import io.jenkins.plugins.flavorfit.AgentTemplate;
import io.jenkins.plugins.flavorfit.FlavorfitCloud;
import io.jenkins.plugins.flavorfit.Sharing;
import io.jenkins.plugins.flavorfit.engine.dispatch.ResolvedRequest;
import io.jenkins.plugins.flavorfit.engine.model.BuildRequest;
import io.jenkins.plugins.flavorfit.engine.model.Demand;
import io.jenkins.plugins.flavorfit.engine.model.Fit;
import io.jenkins.plugins.flavorfit.engine.model.Isolation;
import io.jenkins.plugins.flavorfit.engine.model.Machine;
import io.jenkins.plugins.flavorfit.engine.model.Resources;
import io.jenkins.plugins.flavorfit.engine.spec.DispatchPolicy;
import io.jenkins.plugins.flavorfit.plugin.builds.Builds;
import io.jenkins.plugins.flavorfit.plugin.builds.QueueItemState;
import io.jenkins.plugins.flavorfit.plugin.label.BuildLabel;
import io.jenkins.plugins.flavorfit.plugin.support.Wakeable;
import java.io.IOException;
import java.io.Serial;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jenkins.model.Jenkins;
import net.sf.json.JSONObject;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.StaplerRequest2;

/** A node on one of our machines. The machine's own runs only the builds that have no sandbox. */
@Restricted(NoExternalUse.class)
public class FlavorfitAgent extends AbstractCloudSlave {
    @Serial
    private static final long serialVersionUID = 1;

    private static final Object SAVING = new Object();

    private final String runtimeKey;
    private final String address;

    /** Null in what the first release saved, where the node's name is the machine's id. */
    private final @Nullable String machineId;
    /** As it was last configured, since the agent must be reachable even after its template is deleted. */
    private volatile AgentTemplate template;

    /** Its name is stored. */
    private volatile List<PersistedReservation> bookings = new ArrayList<>();
    /** Null in what the first release saved. */
    private volatile @Nullable SandboxHost host;

    /** What the reconciler last published of it, or null before that. */
    private transient volatile @Nullable Terms terms;

    private transient volatile @Nullable String scopeAskedFor;
    private transient volatile @Nullable String loss;
    private transient boolean beingRemoved;

    /** What the queue's hooks need to know. */
    public record Terms(Machine machine, DispatchPolicy policy, FlavorfitCloud cloud) {
        String scopeOf(@Nullable Item job, Isolation isolation) {
            return Sharing.originOf(job).scopeUnder(policy.scopeRule(), isolation);
        }
    }

    public FlavorfitAgent(String runtimeKey, Machine machine, AgentTemplate template, FlavorfitCloud cloud)
            throws Descriptor.FormException, IOException {
        this(
                machine.id(),
                template.workDirectoryOn(machine.id(), Objects.requireNonNull(machine.address())),
                template.isInbound() ? new JNLPLauncher() : new ShellLauncher(),
                runtimeKey,
                machine,
                template,
                cloud);
        host = new SandboxHost(template.isolation().kind());
    }

    FlavorfitAgent(
            String name,
            String folder,
            ComputerLauncher launcher,
            String runtimeKey,
            Machine machine,
            AgentTemplate template,
            FlavorfitCloud cloud)
            throws Descriptor.FormException, IOException {
        super(name, folder, launcher);
        this.runtimeKey = runtimeKey;
        machineId = machine.id();
        this.template = template;
        address = Objects.requireNonNull(machine.address());
        setNodeDescription(machine.offer().flavor().name() + " in cloud " + cloud.name);
        // Where builds share an agent, each takes at least one core, so executors never run out before room does.
        setNumExecutors(
                template.isolation().equals(Isolation.NONE)
                        ? Math.max(1, machine.offer().flavor().cores())
                        : 1);
        setRetentionStrategy(new FlavorfitRetentionStrategy());
        follow(template, cloud);
    }

    public static @Nullable FlavorfitAgent named(String nodeName) {
        return Jenkins.get().getNode(nodeName) instanceof FlavorfitAgent agent ? agent : null;
    }

    /** The machine's own. */
    public static @Nullable FlavorfitAgent on(String machineId) {
        return ofMachines().stream()
                .filter(agent -> agent.machineId().equals(machineId))
                .findFirst()
                .orElse(null);
    }

    public static List<FlavorfitAgent> all() {
        return Util.filter(Jenkins.get().getNodes(), FlavorfitAgent.class);
    }

    /** Without those in sandboxes. */
    public static List<FlavorfitAgent> ofMachines() {
        return all().stream()
                .filter(agent -> agent.getClass() == FlavorfitAgent.class)
                .toList();
    }

    public static List<FlavorfitAgent> allOn(String machineId) {
        return all().stream()
                .filter(agent -> agent.machineId().equals(machineId))
                .toList();
    }

    public SandboxHost host() {
        return Objects.requireNonNullElseGet(host, () -> new SandboxHost(Isolation.Kind.NONE));
    }

    /** Takes on changed settings. The caller saves the node. */
    public void follow(AgentTemplate changed, FlavorfitCloud cloud) throws IOException {
        template = changed;
        setNodeProperties(changed.getNodeProperties());
        setMode(cloud.isTakeUnlabelled() && changed.isTakeUnlabelled() ? Mode.NORMAL : Mode.EXCLUSIVE);
        setLabelString(BuildLabel.agentLabels(changed.getLabels()));
    }

    public String machineId() {
        return Objects.requireNonNullElse(machineId, getNodeName());
    }

    /** Returns false if that is under way already. */
    synchronized boolean setBeingRemoved(boolean removed) {
        boolean changed = beingRemoved != removed;
        beingRemoved = removed;
        return changed;
    }

    public String runtimeKey() {
        return runtimeKey;
    }

    public AgentTemplate template() {
        return template;
    }

    String address() {
        Terms known = terms;
        return Objects.requireNonNullElse(known == null ? null : known.machine().address(), address);
    }

    /** Notes why it is about to go, for the builds that are lost with it. The first cause stands. */
    public void expectLoss(String cause) {
        loss = Objects.requireNonNullElse(loss, cause);
    }

    public @Nullable String loss() {
        return loss;
    }

    void askForScope(String scope) {
        if (scopeAskedFor == null) {
            scopeAskedFor = scope;
            Wakeable.wakeAll();
        }
    }

    /** That of the build that named the machine while it had none, until it has one. */
    public @Nullable String scopeAskedFor() {
        return scopeAskedFor;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Jenkins logs a failed pass over its queue.
    public void setTerms(Terms published) {
        terms = published;
        if (scopeAskedFor != null && published.machine().scope() != null) {
            scopeAskedFor = null;
            Queue.getInstance().scheduleMaintenance();
        }
    }

    public @Nullable Terms terms() {
        return terms;
    }

    public @Nullable FlavorfitComputer computer() {
        return toComputer() instanceof FlavorfitComputer computer ? computer : null;
    }

    /**
     * What holds room here: whatever the executors have been given, and node steps that have yet to resume. It is derived
     * each time, because Jenkins assigns many builds in one pass and tells listeners only later.
     */
    public List<BuildRequest> tenants() {
        Map<String, BuildRequest> requests = new LinkedHashMap<>();
        bookings.stream()
                .map(reservation -> reservation.build(template.getName()))
                .forEach(request -> requests.put(request.id(), request));
        FlavorfitComputer computer = computer();
        if (computer != null) {
            computer.disk().awaited().forEach(request -> requests.put(request.id(), request));
        }
        for (Executor executor : computer == null ? List.<Executor>of() : computer.getExecutors()) {
            WorkUnit work = executor.getCurrentWorkUnit();
            BuildRequest request = work == null ? null : buildOf(work.context.item);
            if (request != null) {
                requests.put(request.id(), request);
            }
        }
        return List.copyOf(requests.values());
    }

    /** Null for a build that has ended, and for a resumed node step, which has its persisted reservation. */
    @Nullable
    BuildRequest buildOf(Queue.Item item) {
        QueueItemState state = QueueItemState.find(item);
        QueueItemState.Reservation reservation = state == null ? null : state.reservation();
        if (state != null && state.hasEnded()) {
            return null;
        }
        QueueItemState.Admission admission = QueueItemState.admissionOf(item);
        if (admission != null) {
            return admission.room();
        }
        if (reservation != null) {
            return reservation.request().build();
        }
        Terms known = terms;
        if (known == null || Builds.isResuming(item)) {
            return null;
        }
        Item owner = Builds.jobOf(item.task);
        String scope = known.scopeOf(owner, host().isolation());
        return new BuildRequest(
                QueueItemState.idOf(item),
                owner == null ? item.task.getName() : owner.getFullName(),
                item.getInQueueSince(),
                known.policy().defaultDemand(),
                0,
                scope,
                List.of(template.getName()));
    }

    public boolean takesBuilds() {
        Computer computer = toComputer();
        return computer != null && computer.isOnline() && computer.isAcceptingTasks();
    }

    public boolean hasRoomFor(Demand demand) {
        Terms known = terms;
        return known != null && Fit.hasRoom(demand, known.machine().capacity(), tenantsOfMachine());
    }

    public List<BuildRequest> tenantsOfMachine() {
        return allOn(machineId()).stream()
                .flatMap(agent -> agent.tenants().stream())
                .toList();
    }

    /**
     * What a build here may itself use.
     *
     * @param request null if the planner did not place it
     */
    public Resources limitOf(BuildRequest build, @Nullable ResolvedRequest request) {
        Terms known = terms;
        return request == null || known == null
                ? build.needs()
                : request.limitOn(known.machine().capacity());
    }

    /** Whether the build that is admitted here may start. */
    public boolean isReady() {
        return true;
    }

    @Override
    public @Nullable CauseOfBlockage canTake(Queue.BuildableItem item) {
        CauseOfBlockage veto = new AgentGate(this).vetoOf(item);
        return veto == null ? super.canTake(item) : veto;
    }

    public List<Builds.NodeStepId> reservedNodeSteps() {
        return bookings.stream().map(PersistedReservation::nodeStep).toList();
    }

    /** The room of those of these node steps that run here. */
    public Stream<BuildRequest> roomsOf(List<Builds.NodeStepId> nodeSteps) {
        return bookings.stream()
                .filter(reservation -> nodeSteps.contains(reservation.nodeStep()))
                .map(reservation -> reservation.build(template.getName()));
    }

    /** The positions of the GPUs that node steps hold, by build id. */
    Map<String, List<Integer>> reservedGpus() {
        Map<String, List<Integer>> gpus = new HashMap<>();
        bookings.forEach(
                reservation -> gpus.put(reservation.build(template.getName()).id(), reservation.gpuPositions()));
        return gpus;
    }

    void reserve(Builds.NodeStepId nodeStep, BuildRequest request, List<Integer> gpus) throws IOException {
        change(list -> list.add(new PersistedReservation(nodeStep, request, gpus)));
    }

    void store() throws IOException {
        change(list -> {});
    }

    void free(Builds.NodeStepId nodeStep) throws IOException {
        change(list -> list.removeIf(reservation -> reservation.nodeStep().equals(nodeStep)));
    }

    @SuppressWarnings("deprecation") // Its replacement takes the queue's lock and resets every label.
    private void change(Consumer<List<PersistedReservation>> edit) throws IOException {
        // Otherwise an older list could be the last to be written.
        synchronized (SAVING) {
            List<PersistedReservation> edited = new ArrayList<>(bookings);
            edit.accept(edited);
            bookings = edited;
            // Saving a node that was removed would bring it back at the next start.
            if (equals(named(getNodeName()))) {
                save();
            }
        }
    }

    @Override
    public FlavorfitComputer createComputer() {
        return new FlavorfitComputer(this);
    }

    /** The reconciler releases a machine whose node has gone, and keeps trying across restarts. */
    @Override
    protected void _terminate(TaskListener listener) {
        Wakeable.wakeAll();
    }

    /** All of its settings come from its cloud. */
    @Override
    public Node reconfigure(StaplerRequest2 request, JSONObject form) {
        return this;
    }

    @Extension
    public static final class DescriptorImpl extends SlaveDescriptor {
        @Override
        public String getDisplayName() {
            return "flavorfit agent";
        }

        @Override
        public boolean isInstantiable() {
            return false;
        }
    }
}
