"""Planning deliveries: which depots to open, and the round that each depot's van drives.

The choice of depots is a constrained model in dimod, and each round is a tour. It saves a plot
of each round in the current folder.
"""

import dimod
import numpy as np

import hop
from hop.dimod import HopCQMSampler

SITES = 6
CUSTOMERS = 40

# The customers that one depot can serve, and what it costs to open, in kilometres of driving.
CAPACITY = 15
RENT = 60.0

RANDOM = np.random.default_rng(0)
SITE_PLACES = RANDOM.uniform(0, 50, size=(SITES, 2))
CUSTOMER_PLACES = RANDOM.uniform(0, 50, size=(CUSTOMERS, 2))
DISTANCES = np.linalg.norm(CUSTOMER_PLACES[:, None] - SITE_PLACES, axis=2)


def depot_model() -> dimod.ConstrainedQuadraticModel:
    """Each customer gets one open depot, at the least cost in rent and distance."""
    is_open = [dimod.Binary(("open", site)) for site in range(SITES)]
    serves = {
        (customer, site): dimod.Binary((customer, site))
        for customer, site in np.ndindex(CUSTOMERS, SITES)
    }

    model = dimod.ConstrainedQuadraticModel()
    driving = dimod.quicksum(DISTANCES[pair] * chosen for pair, chosen in serves.items())
    model.set_objective(driving + RENT * dimod.quicksum(is_open))
    for customer in range(CUSTOMERS):
        model.add_discrete([(customer, site) for site in range(SITES)])
    for site in range(SITES):
        load = dimod.quicksum(serves[customer, site] for customer in range(CUSTOMERS))
        model.add_constraint(load - CAPACITY * is_open[site] <= 0)
    return model


def choose_depots() -> dict[int, list[int]]:
    """The customers of each depot that opens."""
    best = HopCQMSampler().sample_cqm(depot_model(), num_sweeps=50_000, seed=0).first
    if not best.is_feasible:
        raise RuntimeError("the depots cannot serve every customer")
    return {
        site: [customer for customer in range(CUSTOMERS) if best.sample[customer, site]]
        for site in range(SITES)
        if best.sample["open", site]
    }


def plan_round(site: int, customers: list[int]) -> hop.TourResult:
    places = np.vstack([SITE_PLACES[site], CUSTOMER_PLACES[customers]])
    return hop.tsp(points=places, names=["depot", *customers], from_="depot")


def main() -> None:
    for site, customers in choose_depots().items():
        trip = plan_round(site, customers)
        trip.plot(f"round-{site}.png")
        print(f"Depot {site} drives {trip.length:.0f} km: {trip.names}")


if __name__ == "__main__":
    main()
