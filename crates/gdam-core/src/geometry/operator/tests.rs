use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use proptest::prelude::*;
use rand::RngExt;

use super::column::Columns;
use super::degrees::{Degrees, Packing};
use super::descent::{Ground, Walk};
use super::layout::Cells;
use super::lines::Lines;
use super::search::{Origin, State};
use super::*;
use crate::norm::BOUND_SAFETY;
use crate::testing::{Draw, assert_close, cases, graph};
use crate::{Error, Fit, Graphs, HIDDEN, Index, Kind, Progress, RecallOptions, Rows};

/// The graph with some signs flipped, and each edge given one direction or both.
fn of_kind(draw: &mut Draw, kind: Kind, original: &Laplacian) -> Laplacian {
    let mut edges = Vec::new();
    for (u, v, weight) in original.edges() {
        let weight = if kind.signed && (7 * u + v) % 3 == 0 { -weight } else { weight };
        edges.push((u, v, weight));
        if kind.directed && draw.0.random_bool(0.6) {
            edges.push((v, u, weight));
        }
    }
    Laplacian::of_kind(kind, original.node_count(), edges).unwrap()
}

fn widened(graph: &Laplacian, nodes: usize) -> Laplacian {
    graph.renumbered(nodes, &Vec::from_iter((0..graph.node_count()).map(Some))).unwrap()
}

fn partly_seen(draw: &mut Draw, graph: &Laplacian) -> Laplacian {
    graph.with_unseen((1..graph.node_count()).filter(|_| draw.0.random_bool(0.3))).unwrap()
}

/// The definition, by the dense solver.
fn reference(geometry: Geometry, query: &Laplacian, memory: &Laplacian) -> f64 {
    let mut pair = [query.seen_by(memory).unwrap(), memory.seen_by(query).unwrap()];
    if pair[0].seen_count() < 2 {
        pair[0] = Cow::Borrowed(query);
    }
    let [a, b] = pair.map(|graph| graph.scaled(geometry.scale_of(&graph).unwrap()).unwrap());
    a.distance(&b).unwrap()
}

/// Every bound, with each kind of cells, for the graphs as they are.
fn assert_bounds_hold(graphs: Vec<Laplacian>, query: &Laplacian) {
    let labels = vec![0; graphs.len()];
    let (view, state, need) = (View::new(&graphs, &labels), Scaled::from(query), Need::within(0.0));
    let (scaling, cover) = (Scaling::new(view, Geometry::Paper), query.cover().unwrap());
    for cells in [Cells::None, Cells::Bits, Cells::Bytes] {
        let mut layout = Layout::new(view, false).unwrap();
        layout.cells = cells;
        let (layout, solver) = (&layout, Solver::Fast);
        let mut rows = vec![0; graphs.len() * layout.row_bytes()];
        row::write_all(layout, Geometry::Paper, view, 0..graphs.len(), &mut rows).unwrap();
        let runs = vec![(0, &rows[..])];
        let searcher =
            Searcher { view, runs, layout, scaling, typical_distance: 1.0, need, solver };
        let own = Degrees::new(layout, state, 1.0);
        for candidate in degrees::scan(&searcher, &[&own], 0..graphs.len()).0.remove(0) {
            let (index, gap, column) = Packing::new(layout).open(candidate);
            let (norm, row) = (query.distance(&graphs[index]).unwrap(), searcher.row(index));
            let mut bounds = vec![f64::from(gap) * own.unit];
            if cells == Cells::None {
                let (memory, node) =
                    (graphs[index].cover().unwrap(), layout.node_of(column, query.node_count()));
                bounds.push(Columns::new((&*cover).into()).bound((&*memory).into(), node, norm));
            } else if let lines = Lines::new(layout, scaling, state, &own)
                && let Some(memory) = lines.memory(row)
            {
                let (simd, mut walk) = (pulp::Scalar::new(), Walk::new(layout, memory));
                let ground = Ground { simd, lines: &lines, packing: Packing::new(layout) };
                walk.begin(ground, memory, (norm / own.unit) as f32);
                walk.advance(ground);
                while walk.plan(ground) {
                    walk.advance(ground);
                }
                let found = [walk.bound, lines.column_bound(simd, memory, column, gap)];
                bounds.extend(found.map(|bound| f64::from(bound) * own.unit));
            }
            assert!(
                bounds.iter().all(|bound| BOUND_SAFETY * bound <= norm),
                "{cells:?}: {bounds:?} > {norm:e}"
            );
        }
    }
}

/// Counts what is read, and has some last nodes that no graph uses.
struct Probed {
    graphs: Vec<Laplacian>,
    dead_nodes: usize,
    reads: AtomicUsize,
}

impl Probed {
    fn new(graphs: Vec<Laplacian>, dead_nodes: usize) -> Self {
        Self { graphs, dead_nodes, reads: AtomicUsize::new(0) }
    }
}

impl Graphs for Probed {
    fn node_count(&self) -> usize {
        self.graphs.node_count()
    }

    fn live_node_count(&self) -> usize {
        self.node_count() - self.dead_nodes
    }

    fn is_directed(&self) -> bool {
        self.graphs.is_directed()
    }

    fn graph(&self, index: usize) -> Result<Cow<'_, Laplacian>> {
        self.reads.fetch_add(1, Relaxed);
        self.graphs.graph(index)
    }
}

#[test]
fn bounds_hold_where_they_are_tight_or_rounding_is_large() {
    let hub = |weight| graph(30, (1..30).map(|leaf| (0, leaf, weight)));
    let weights = [0.0, 1e-60, 0.1, 1.0, 1e10, 1e10 + 1e-3, 1e10 * (1.0 + 7e-8), 1e60];
    for weight in weights {
        assert_bounds_hold(weights.map(hub).into(), &hub(weight));
    }
    // The degrees cancel, and their rounding errors do not.
    let balanced = |weight: f64| {
        let edges = (0..30).map(|u| (u, (u + 1) % 30, if u % 2 == 0 { weight } else { -1e10 }));
        Laplacian::of_kind(Kind { signed: true, directed: false }, 30, edges).unwrap()
    };
    assert_bounds_hold(
        [1e10, 1e10 + 1.0, 1e10 + 700.0].map(balanced).into(),
        &balanced(1e10 + 2.0),
    );
}

#[test]
fn bounds_hold_when_only_some_nodes_are_tracked() {
    let mut draw = Draw::new(0);
    let graphs: Vec<_> = (0..5).map(|_| graph(900, draw.edges(900, 2e-4, 1.0))).collect();
    let query = draw.thinned(&graphs[0], 0.2);
    assert_bounds_hold(graphs, &query);
}

#[test]
fn rows_spare_reading_most_graphs() {
    let mut draw = Draw::new(1);
    for (decades, signed, directed) in [(0.0, false, false), (0.5, false, false), (0.5, true, true)]
    {
        let any = |_| {
            let plain = graph(60, draw.edges(60, 0.3, decades));
            of_kind(&mut draw, Kind { signed, directed }, &plain)
        };
        let mut graphs: Vec<_> = (0..401).map(any).collect();
        let (stranger, labels) = (graphs.remove(400), Vec::from_iter(0..400));
        let graphs = Probed::new(graphs, 0);
        let view = View::new(&graphs, &labels);
        let fit = Fit::new(view, Geometry::Spectral).unwrap();
        let rows = Rows::new(view, &fit).unwrap();
        graphs.reads.store(0, Relaxed);
        Index::new(view, &fit, &rows).unwrap().nearest(&stranger, 3, Solver::Fast).unwrap();
        assert!((3..40).contains(&graphs.reads.load(Relaxed)), "{:?} reads", graphs.reads);
    }
}

#[test]
fn a_graph_that_shares_no_pair_with_the_query_is_no_perfect_match() {
    let ring = graph(6, (0..6).map(|u| (u, (u + 1) % 6, 1.0 + u as f64)));
    let memory = crate::Memory::with_labels(
        vec![ring.with_unseen(0..3).unwrap(), ring.clone()],
        vec![0, 1],
        Geometry::Paper,
    );
    let query = ring.scaled(1.1).unwrap().with_unseen(3..6).unwrap();
    assert_eq!(memory.unwrap().recall(&query).unwrap().matches[0].index, 1);
}

#[test]
fn the_triangle_inequality_is_not_trusted_across_unseen_nodes() {
    // The second graph is a part of the first, and on that part the query is far from both.
    let whole = graph(5, [(0, 1, 1.0), (1, 2, 2.0), (3, 4, 1000.0)]);
    let query = graph(5, [(0, 1, 2.0), (1, 2, 1.0), (3, 4, 1000.0)]);
    let (graphs, labels) = (vec![whole.clone(), whole.with_unseen(3..5).unwrap()], [0, 1]);
    let view = View::new(&graphs, &labels);
    let fit = Fit::new(view, Geometry::Spectral).unwrap();
    let rows = Rows::new(view, &fit).unwrap();
    let temperature = crate::Temperature::Absolute(1e4);
    let recall = Index::new(view, &fit, &rows)
        .unwrap()
        .recall(&query, &RecallOptions { temperature, ..Default::default() });
    assert!(recall.unwrap().steps > 1);
}

#[test]
fn a_norm_stops_when_it_is_cancelled() {
    let path = |weight| graph(50_000, (1..50_000).map(|u| (u - 1, u, weight)));
    let progress = Progress::default();
    progress.cancel();
    let norm = path(1.0).watched_norm_of_difference(&path(2.0), Solver::Fast, &progress);
    assert_eq!(norm, Err(Error::Cancelled));
}

#[test]
fn a_layout_survives_saving_and_refuses_other_bytes() {
    let graphs = vec![graph(700, (0..200).map(|u| (3 * u, 3 * u + 1, 2.0)))];
    let layout = Layout::new(View::new(&graphs, &[0]), true).unwrap();
    let bytes = layout.to_bytes();
    assert_eq!(Layout::from_bytes(&bytes), Some(layout));
    for damaged in [&bytes[..2], &bytes[..7], &[3, 0, 0, 0, 0, 0], &[0, 0, 255, 255, 255, 255]] {
        assert_eq!(Layout::from_bytes(damaged), None);
    }
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn no_bound_exceeds_the_norm(seed: u64, nodes in 1..70_usize, signed: bool, directed: bool) {
        let mut draw = Draw::new(seed);
        let (graphs, query) = draw.memories_and_query(nodes, 5);
        let mut convert = |graph: &Laplacian| of_kind(&mut draw, Kind { signed, directed }, graph);
        assert_bounds_hold(graphs.iter().map(&mut convert).collect(), &convert(&query));
    }

    /// The first graphs are fitted. The later ones are heavier and have more nodes, and some
    /// graphs and queries are hidden or partly seen.
    #[test]
    fn a_search_finds_what_the_definition_does(
        seed: u64, nodes in 2..30_usize, top in 1..6_usize, labels in 2..20_usize, reach in 0.0..1.5,
        signed: bool, directed: bool, spectral: bool, gaps: bool, dead_nodes in 0..3_usize,
    ) {
        let (draw, kind) = (&mut Draw::new(seed), Kind { signed, directed });
        let geometry = if spectral { Geometry::Spectral } else { Geometry::Paper };
        let (mut early, _) = draw.memories_and_query(nodes, 14);
        if seed % 3 == 0 {
            early.fill_with(|| graph(nodes, draw.edges(nodes, 0.5, 0.0)));
        }
        let early: Vec<_> = early.iter().map(|graph| of_kind(draw, kind, graph)).collect();
        let live = nodes + seed as usize % 4;
        let mut graphs: Vec<_> = early.iter().map(|graph| widened(graph, live)).collect();
        for heavier in [1.0, 1.0, 3.0, 1e3, 1e20, 1e-20, 1.0, 1.0, 1.0] {
            let (base, extra) = (graphs[draw.0.random_range(0..14)].clone(), draw.any(live));
            let share = 0.3 * base.total_weight() / extra.total_weight().max(1.0);
            let terms = [(heavier, &base), (heavier * share, &of_kind(draw, kind, &extra))];
            graphs.push(Laplacian::weighted_sum(&terms).unwrap());
        }
        for graph in graphs.iter_mut().skip(17).filter(|_| gaps) {
            *graph = partly_seen(draw, graph);
        }
        let mut queries = graphs.split_off(20);
        queries.extend([graphs[15].clone(), graphs[16].clone()]);
        queries.extend(vec![queries[0].clone(); 4]);
        let labels: Vec<_> = (0..20).map(|index| if index % 7 == 3 { HIDDEN } else { index % labels }).collect();

        let model = Operator::fit(View::new(&early, &labels[..14]), geometry).unwrap();
        let fit = Fit::new(View::new(&early, &labels[..14]), geometry).unwrap();
        let mut rows = Rows::new(View::new(&early, &labels[..14]), &fit).unwrap();
        let padded = |graphs: &[Laplacian]| Vec::from_iter(graphs.iter().map(|g| widened(g, live + dead_nodes)));
        let (stored, asked) = (Probed::new(padded(&graphs), dead_nodes), padded(&queries));
        let view = View::new(&stored, &labels);
        rows.extend(view, &fit).unwrap();

        let need = Need { top, reach: reach * reference(geometry, &queries[0], &graphs[0]), rival: Some(&labels) };
        let [fast, dense] = [Solver::Fast, Solver::Dense].map(|solver| {
            model.around(Stored { view, rows: &rows }, &Vec::from_iter(&asked), need, solver).unwrap()
        });
        for ((query, fast), dense) in queries.iter().zip(&fast).zip(&dense).take(6) {
            let all = view.visible().map(|index| Neighbour { index, distance: reference(geometry, query, &graphs[index]) });
            let all: Vec<_> = all.collect();
            let expected = need.select(all.clone(), |_| 0.0);
            // Scaling rounds the weights, which shows between copies.
            let rounding = 1e-13 * query.total_weight() * geometry.scale_of(query).unwrap();
            let is_near = |a: f64, b: f64| (a - b).abs() <= 1e-9 * b + rounding;
            for found in [fast, dense] {
                let radius = expected.neighbours.last().unwrap().distance;
                for near in &all {
                    match found.neighbours.iter().find(|other| other.index == near.index) {
                        Some(other) => prop_assert!(is_near(other.distance, near.distance), "{other:?} for {near:?}"),
                        None => prop_assert!(near.distance > radius || is_near(near.distance, radius), "{near:?} is missing"),
                    }
                }
                prop_assert!(is_near(found.rival.unwrap().distance, expected.rival.unwrap().distance));
            }
        }
    }

    #[test]
    fn any_number_of_threads_finds_what_a_scan_finds(
        seed: u64, nodes in 1..80_usize, top in 1..6_usize, labels in 2..20_usize, reach in 0.0..1.5,
    ) {
        let mut draw = Draw::new(seed);
        let (mut graphs, mut query) = draw.memories_and_query(nodes, 30);
        if seed % 3 != 0 {
            graphs.fill_with(|| graph(nodes, draw.edges(nodes, 0.5, (seed % 3 - 1) as f64)));
            query = draw.thinned(&graphs[0], 0.2);
        }
        let labels: Vec<usize> = (0..30).map(|index| index % labels).collect();
        let distance = |index: usize| query.distance_with(&graphs[index], Solver::Fast).unwrap();
        let need = Need { top, reach: reach * distance(0), rival: Some(&labels) };
        let scan = (0..30).map(|index| Neighbour { index, distance: distance(index) });
        let expected = Found { is_metric: true, ..need.select(scan.collect(), |_| 0.0) };
        assert_close(expected.nearest().distance, query.distance(&graphs[expected.nearest().index]).unwrap(), 1e-9);

        let view = View::new(&graphs, &labels);
        let (layout, geometry) = (Layout::new(view, true).unwrap(), Geometry::Paper);
        let mut rows = vec![0; 30 * layout.row_bytes()];
        row::write_all(&layout, geometry, view, 0..30, &mut rows).unwrap();
        let (runs, scaling) = (vec![(0, &rows[..])], Scaling::new(view, geometry));
        let searcher = Searcher { view, runs, layout: &layout, scaling, typical_distance: 1.0, need, solver: Solver::Fast };
        for threads in [1, 2, 7] {
            let state = State { graph: (&query).into(), origin: Origin::Mixture };
            prop_assert_eq!(&searcher.by_cascades(&[state], threads).unwrap()[0], &expected);
        }
    }
}
