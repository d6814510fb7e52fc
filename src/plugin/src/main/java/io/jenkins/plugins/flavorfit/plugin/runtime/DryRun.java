package io.jenkins.plugins.flavorfit.plugin.runtime;

import hudson.model.Item;
import io.jenkins.plugins.flavorfit.FlavorfitCloud;
import io.jenkins.plugins.flavorfit.engine.BadInputException;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.Offer;
import io.jenkins.plugins.flavorfit.engine.plan.Decision;
import io.jenkins.plugins.flavorfit.engine.plan.Machine;
import io.jenkins.plugins.flavorfit.engine.plan.Plan;
import io.jenkins.plugins.flavorfit.engine.plan.Why;
import io.jenkins.plugins.flavorfit.engine.quantity.Durations;
import io.jenkins.plugins.flavorfit.plugin.builds.Ask;
import io.jenkins.plugins.flavorfit.plugin.builds.Route;
import io.jenkins.plugins.flavorfit.plugin.label.BuildLabel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What the clouds' planners would decide for builds that were all queued now.
 *
 * @param pricePerHour of the machines that would be launched for them
 */
@Restricted(NoExternalUse.class)
public record DryRun(List<Answer> answers, double pricePerHour) {
    private static final int MAX_DEMANDS = 1000;
    private static final long PATIENCE_MILLIS = Durations.MINUTE;
    private static final long POLL_MILLIS = 100;

    /** From best to worst. */
    public enum Outcome {
        FITS("would run on an agent that is up"),
        LAUNCH("would get a new machine"),
        WAIT("would wait"),
        NEVER("can never run");

        private final String phrase;

        Outcome(String phrase) {
            this.phrase = phrase;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param needs the demand and where its figures came from, or null if no cloud has the labels */
    public record Answer(
            String label, @Nullable String needs, Outcome outcome, @Nullable String flavor, String reason) {
        public String text() {
            return "'" + label + "' " + outcome.phrase + (flavor == null ? "" : ", flavor " + flavor) + ": " + reason
                    + (needs == null ? "" : ". It needs " + needs);
        }

        private boolean isSettled() {
            return flavor != null;
        }
    }

    /** Each cloud in turn is asked about the builds that the ones before it could not take. */
    public static DryRun of(List<String> texts, @Nullable Item owner) throws InterruptedException {
        // Clouds that only observe answer if there is no other.
        List<FlavorfitCloud> claiming = Runtimes.get().claiming();
        List<FlavorfitCloud> clouds = claiming.isEmpty() ? Runtimes.get().serving() : claiming;
        List<BuildLabel> labels = read(texts, clouds);
        List<Answer> answers = new ArrayList<>();
        for (int i = 0; i < labels.size(); i++) {
            answers.add(
                    new Answer(texts.get(i), null, Outcome.NEVER, null, Route.whyNoTemplate(labels.get(i), clouds)));
        }
        double price = 0;
        for (FlavorfitCloud cloud : clouds) {
            Map<String, Ask> asks = new LinkedHashMap<>();
            for (int i = 0; i < labels.size(); i++) {
                Ask ask = Ask.of(Integer.toString(i), "", System.currentTimeMillis(), owner, labels.get(i), cloud);
                if (ask != null && !answers.get(i).isSettled()) {
                    asks.put(ask.job().id(), ask);
                }
            }
            if (!asks.isEmpty()) {
                price += record(plan(cloud, asks.values().stream().map(Ask::job).toList()), asks, answers);
            }
        }
        return new DryRun(answers, price);
    }

    /** What one cloud would decide. The id of each ask's job is its position. */
    public static List<Answer> in(FlavorfitCloud cloud, List<String> labels, List<Ask> asks)
            throws InterruptedException {
        List<Answer> answers = new ArrayList<>();
        labels.forEach(label -> answers.add(new Answer(label, null, Outcome.NEVER, null, "the cloud gave no answer")));
        Map<String, Ask> byId = new LinkedHashMap<>();
        asks.forEach(ask -> byId.put(ask.job().id(), ask));
        record(plan(cloud, asks.stream().map(Ask::job).toList()), byId, answers);
        return answers;
    }

    private static List<BuildLabel> read(List<String> texts, List<FlavorfitCloud> clouds) {
        if (texts.isEmpty() || texts.size() > MAX_DEMANDS) {
            throw new BadInputException(
                    "give 1 to " + MAX_DEMANDS + " demands, like demands: ['linux && cores=4 && mem=14GB']");
        }
        if (clouds.isEmpty()) {
            throw new BadInputException(
                    "there is no flavorfit cloud; an administrator can add one under Manage Jenkins, Clouds");
        }
        List<BuildLabel> labels = texts.stream().map(BuildLabel::parse).toList();
        for (BuildLabel label : labels) {
            if (label.error() != null) {
                throw new BadInputException(Route.whyNoTemplate(label, clouds));
            }
        }
        return labels;
    }

    /** A cloud that was just configured has yet to list its flavors. */
    private static Plan plan(FlavorfitCloud cloud, List<Job> jobs) throws InterruptedException {
        CloudRuntime runtime = Runtimes.get().of(cloud);
        long deadline = System.currentTimeMillis() + PATIENCE_MILLIS;
        try {
            while (runtime != null) {
                boolean lastTry = System.currentTimeMillis() > deadline;
                Optional<Plan> plan = runtime.ask(controller -> lastTry || controller.hasHeardFromCloud()
                                ? Optional.of(controller.dryRun(jobs))
                                : Optional.<Plan>empty())
                        .get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
                if (plan.isPresent()) {
                    return plan.get();
                }
                Thread.sleep(POLL_MILLIS);
            }
            throw new BadInputException("cloud " + cloud.name + " has just been changed; try again");
        } catch (ExecutionException | TimeoutException e) {
            throw new BadInputException("cloud " + cloud.name + " did not answer; try again", e);
        }
    }

    /** Returns the hourly price of the launches for these jobs. */
    private static double record(Plan plan, Map<String, Ask> asks, List<Answer> answers) {
        double price = 0;
        for (Decision decision : plan.decisions()) {
            List<Job> ours = decision.jobs().stream()
                    .filter(job -> asks.containsKey(job.id()))
                    .toList();
            if (decision instanceof Decision.Launch launch && !ours.isEmpty()) {
                price += launch.nodes() * launch.offer().flavor().priceOrZero();
            }
            if (decision.reason() instanceof Why.Gathering gathering && !ours.isEmpty()) {
                price += gathering.offer().flavor().priceOrZero() / gathering.jobs();
            }
            for (Job job : ours) {
                int index = Integer.parseInt(job.id());
                Answer before = answers.get(index);
                Answer answer = answer(
                        before.label(),
                        Objects.requireNonNull(asks.get(job.id())).account(),
                        decision);
                if (answer.outcome().compareTo(before.outcome()) <= 0) {
                    answers.set(index, answer);
                }
            }
        }
        return price;
    }

    private static Answer answer(String label, String needs, Decision decision) {
        Outcome outcome = Outcome.NEVER;
        Offer offer = null;
        if (decision instanceof Decision.Place place) {
            outcome = Outcome.FITS;
            offer = place.machine().offer();
        } else if (decision instanceof Decision.Launch launch) {
            outcome = Outcome.LAUNCH;
            offer = launch.offer();
        } else if (decision instanceof Decision.Wait wait) {
            outcome = Outcome.WAIT;
            Machine meant = wait.machine();
            offer = meant != null && meant.suits(wait.job()) ? meant.offer() : null;
            if (wait.reason() instanceof Why.Gathering gathering) {
                outcome = Outcome.LAUNCH;
                offer = gathering.offer();
            }
        }
        return new Answer(
                label,
                needs,
                outcome,
                offer == null ? null : offer.flavor().name(),
                decision.reason().text());
    }
}
