//! The jobs of the `commands` suite. In each, `@` stands for one of three sizes.

use super::context::SIZES;

pub(super) struct Job {
    pub(super) command: &'static str,
    /// The same work as a statement for `peers/calls.py`, if Python has it.
    pub(super) python: Option<&'static str>,
    /// What stands for `@` at each size.
    pub(super) fillings: [&'static str; 3],
}

const fn job(command: &'static str) -> Job {
    Job { command, python: None, fillings: SIZES }
}

impl Job {
    const fn python(self, statement: &'static str) -> Self {
        Self { python: Some(statement), ..self }
    }

    const fn at(self, fillings: [&'static str; 3]) -> Self {
        Self { fillings, ..self }
    }
}

pub(super) const NEURONS_OF_NETWORKS: [&str; 3] = ["4", "17", "20"];
pub(super) const CITIES: [&str; 3] = ["10", "200", "2000"];
pub(super) const NODES: [&str; 3] = ["10", "1000", "10000"];
pub(super) const DENSE_VARIABLES: [&str; 3] = ["10", "500", "1581"];
pub(super) const ITEMS: [&str; 3] = ["10", "200", "2000"];
pub(super) const FACILITIES: [&str; 3] = ["6", "30", "95"];

/// A job may read the model that an earlier one stored.
pub(super) const JOBS: &[Job] = &[
    job("store @.npy -o @.hop").python("hop.store(array('@.npy'))"),
    job("store @.csv --rule hebb -o @.hop").python("hop.store('@.csv', rule='hebb')"),
    job("store @ --rule dense -o dense-@.hop").python("hop.store('@', rule='dense')"),
    job("store @.npy --rule projection -o projection-@.hop")
        .python("hop.store(array('@.npy'), rule='projection')"),
    job("store small-@.npy --rule storkey -o storkey-@.hop")
        .python("hop.store(array('small-@.npy'), rule='storkey')"),
    job("store small-@.npy --rule margin -o other.hop")
        .python("hop.store(array('small-@.npy'), rule='margin')"),
    job("store small-@.npy --unlearn 100 -o other.hop")
        .python("hop.store(array('small-@.npy'), unlearn=100)"),
    job("store @.npy --rule softmax -o real-@.hop")
        .python("hop.store(array('@.npy'), rule='softmax')"),
    job("store sparse-@.npy --rule covariance -o sparse-@.hop")
        .python("hop.store(array('sparse-@.npy'), rule='covariance')"),
    job("store @.npy --sequence -o film-@.hop").python("hop.store(array('@.npy'), sequence=True)"),
    job("recall @.hop --noise 0.1 -o out.npy").python("model('@.hop').recall(noise=0.1).states"),
    job("recall @.hop --noise 0.1"),
    job("recall @.hop --noise 0.1 -o out.npy --plot out.png")
        .python("model('@.hop').recall(noise=0.1).plot('out.png')"),
    job("recall @.hop --noise 0.1 -o out.npy --plot out.svg"),
    job("recall @.hop --noise 0.1 -o out.npy --plot out.gif"),
    job("recall @.hop --noise 0.1 -o out.npy --update ode")
        .python("model('@.hop').recall(noise=0.1, update='ode').outputs"),
    job("recall @.hop --noise 0.1 -o out.npy --temperature 0.3")
        .python("model('@.hop').recall(noise=0.1, temperature=0.3).states"),
    job("recall dense-@.hop --noise 0.1 -o out.npy")
        .python("model('dense-@.hop').recall(noise=0.1).states"),
    job("recall projection-@.hop --noise 0.1 -o out.npy")
        .python("model('projection-@.hop').recall(noise=0.1).states"),
    job("recall storkey-@.hop --noise 0.1 -o out.npy")
        .python("model('storkey-@.hop').recall(noise=0.1).states"),
    job("recall real-@.hop --noise 0.1 -o out.npy")
        .python("model('real-@.hop').recall(noise=0.1).states"),
    job("recall sparse-@.hop --noise 0.1 -o out.npy")
        .python("model('sparse-@.hop').recall(noise=0.1).states"),
    job("recall film-@.hop --noise 0.1 -o out.npy")
        .python("model('film-@.hop').trace(noise=0.1).states"),
    job("inspect @.hop").python("model('@.hop').inspect()"),
    job("basins @.hop --trials 2 --noise 0.1,0.3")
        .python("model('@.hop').basins(trials=2, noise=[0.1, 0.3])"),
    job("states @.hop --sample 100").python("model('@.hop').states(sample=100)"),
    job("bam store @.npy @.npy -o pairs-@.hop")
        .python("hop.store_pairs(array('@.npy'), array('@.npy'))"),
    job("bam recall pairs-@.hop --x @.npy --noise 0.1 -o out.npy")
        .python("model('pairs-@.hop').recall(x=array('@.npy'), noise=0.1).states"),
    job("network weights-@.csv -o net-@.hop")
        .python("hop.network(array('weights-@.csv'))")
        .at(NEURONS_OF_NETWORKS),
    job("states net-@.hop").python("model('net-@.hop').states()").at(NEURONS_OF_NETWORKS),
    job("capacity --loads 0.05,0.1,0.15 --trials 20 --neurons @")
        .python("hop.capacity(loads=[0.05, 0.1, 0.15], trials=20, neurons=@)")
        .at(["50", "1000", "3162"]),
    job("tsp cities-@.csv").python("hop.tsp(points=array('cities-@.csv'))").at(CITIES),
    job("maxcut graph-@.txt").python("hop.maxcut(graph('graph-@.txt'))").at(NODES),
    job("maxcut graph-@.txt --samples 100")
        .python("hop.maxcut(graph('graph-@.txt'), samples=100)")
        .at(NODES),
    job("qubo qubo-@.npy").python("hop.qubo(array('qubo-@.npy'))").at(DENSE_VARIABLES),
    job("solve knapsack-@.lp").python("hop.solve('knapsack-@.lp')").at(ITEMS),
    job("qap flows-@.npy distances-@.npy")
        .python("hop.qap(array('flows-@.npy'), array('distances-@.npy'))")
        .at(FACILITIES),
    job("demo @").at(["memory", "tsp", "maxcut"]),
];
