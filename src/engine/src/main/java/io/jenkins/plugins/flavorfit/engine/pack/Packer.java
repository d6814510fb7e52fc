package io.jenkins.plugins.flavorfit.engine.pack;

import io.jenkins.plugins.flavorfit.engine.fit.Catalog;
import io.jenkins.plugins.flavorfit.engine.fit.Job;
import io.jenkins.plugins.flavorfit.engine.fit.Offer;
import io.jenkins.plugins.flavorfit.engine.fit.Resources;
import io.jenkins.plugins.flavorfit.engine.fit.Shelf;
import io.jenkins.plugins.flavorfit.engine.plan.Decision;
import io.jenkins.plugins.flavorfit.engine.plan.Why;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Takes jobs from large to small, and lets each join the new machine whose price it raises least. */
public final class Packer {
    private static final int OPEN_MACHINES = 64;

    private static final class Bin {
        final List<Job> jobs = new ArrayList<>();
        Resources used = Resources.NONE;
        Offer offer;

        Bin(Offer offer) {
            this.offer = offer;
        }
    }

    private record Company(Shelf shelf, String scope) {}

    private Packer() {}

    /** Every job must fit its shelf. */
    public static List<Decision.Launch> pack(List<Job> jobs, Catalog catalog) {
        Map<Company, List<Job>> companies = new LinkedHashMap<>();
        for (Job job : jobs) {
            companies
                    .computeIfAbsent(new Company(catalog.shelf(job), job.scope()), key -> new ArrayList<>())
                    .add(job);
        }
        List<Decision.Launch> launches = new ArrayList<>();
        companies.forEach((company, members) -> {
            for (Bin bin : pack(members, company.shelf())) {
                launches.add(new Decision.Launch(
                        bin.offer, bin.jobs, new Why.CheapestFit(bin.offer, bin.jobs.size(), bin.used)));
            }
        });
        return launches;
    }

    private static List<Bin> pack(List<Job> jobs, Shelf shelf) {
        jobs.sort(Comparator.comparingDouble(job -> -alone(job, shelf).hourlyCost()));
        List<Bin> bins = new ArrayList<>();
        for (Job job : jobs) {
            Offer offer = alone(job, shelf);
            double leastExtra = offer.hourlyCost() * (1 + 1e-9);
            Bin best = null;
            for (Bin bin : bins.subList(Math.max(0, bins.size() - OPEN_MACHINES), bins.size())) {
                boolean shares =
                        !job.demand().exclusive() && !bin.jobs.get(0).demand().exclusive();
                Offer grown = shares ? shelf.cheapest(bin.used.plus(job.needs())) : null;
                if (grown != null && grown.hourlyCost() - bin.offer.hourlyCost() < leastExtra) {
                    leastExtra = grown.hourlyCost() - bin.offer.hourlyCost();
                    best = bin;
                    offer = grown;
                }
            }
            if (best == null) {
                best = new Bin(offer);
                bins.add(best);
            }
            best.offer = offer;
            best.used = best.used.plus(job.needs());
            best.jobs.add(job);
        }
        return bins;
    }

    private static Offer alone(Job job, Shelf shelf) {
        return Objects.requireNonNull(shelf.cheapest(job.needs()));
    }
}
