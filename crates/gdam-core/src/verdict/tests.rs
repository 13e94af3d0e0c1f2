//! Each kind of verdict under each geometry, and the rate on stores where fixed limits fail.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::tail::Tail;
use crate::testing::{Draw, graph};
use crate::{
    Calibration, FalseAccept, Geometry, Ground, HIDDEN, Index, Judgement, Laplacian, Memory,
    Verdict,
};

struct Judge {
    memory: Memory,
    calibration: Calibration,
}

impl Judge {
    /// Graph k has the label k mod `labels`.
    fn new(graphs: &[Laplacian], labels: usize, geometry: Geometry) -> Self {
        let labels = (0..graphs.len()).map(|k| k % labels).collect();
        let memory = Memory::with_labels(graphs.to_vec(), labels, geometry).unwrap();
        Self { calibration: Calibration::new(&memory.prepare().unwrap()).unwrap(), memory }
    }

    fn index(&self) -> Index<'_> {
        self.memory.prepare().unwrap()
    }

    fn judge(&self, query: &Laplacian, dropped: f64) -> Judgement {
        let (recall, rate) = (self.memory.recall(query).unwrap(), FalseAccept::default());
        let judgement =
            self.calibration.judge(&self.index(), query, &recall, dropped, rate).unwrap();
        assert_eq!(judgement.verdict == Verdict::Match, judgement.p_value <= rate.get());
        judgement
    }

    #[track_caller]
    fn expect(&self, query: &Laplacian, verdict: Verdict) {
        let judgement = self.judge(query, 0.0);
        assert_eq!(judgement.verdict, verdict, "{:?}: {judgement:?}", self.memory);
    }

    /// The share of `queries` that `index` vouches for at `rate`.
    fn accepted(&self, index: &Index, queries: &[Laplacian], rate: f64) -> f64 {
        let rate = FalseAccept::new(rate).unwrap();
        let is_match = |&(query, found): &(&Laplacian, _)| {
            let judgement = self.calibration.judge_contenders(index, query, found, 0.0, rate);
            judgement.unwrap().verdict == Verdict::Match
        };
        let found = queries.iter().zip(index.contenders(queries).unwrap());
        found.filter(is_match).count() as f64 / queries.len() as f64
    }
}

fn unrelated(draw: &mut Draw, count: usize, nodes: usize) -> Vec<Laplacian> {
    (0..count).map(|_| graph(nodes, draw.edges(nodes, 0.3, 0.2))).collect()
}

/// Each weight times exp(σz).
fn varied(draw: &mut Draw, original: &Laplacian, sigma: f64) -> Laplacian {
    let mut factor = || (sigma * draw.0.sample::<f64, _>(StandardNormal)).exp();
    graph(original.node_count(), original.edges().map(|(u, v, weight)| (u, v, weight * factor())))
}

#[test]
fn damaged_copies_match_and_strangers_do_not_in_stores_of_any_size() {
    let draw = &mut Draw::new(0);
    let (graphs, mut unknown) = (unrelated(draw, 32, 60), 0);
    for (geometry, size) in Geometry::ALL.into_iter().flat_map(|g| [1, 2, 3, 12].map(|n| (g, n))) {
        let judge = Judge::new(&graphs[..size], size, geometry);
        judge.expect(&graphs[0], Verdict::Match);
        judge.expect(&Laplacian::empty(60).unwrap(), Verdict::Unknown);
        let damaged = varied(draw, &graphs[0], 0.1);
        judge.expect(&damaged, if size > 1 { Verdict::Match } else { Verdict::Ambiguous });
        let reason = judge.judge(&damaged, 0.0).reason;
        assert!(reason.to_string().contains("too small"), "{reason}");

        let strangers = graphs[12..].iter().map(|query| judge.judge(query, 0.0).verdict);
        unknown += strangers.filter(|&verdict| verdict == Verdict::Unknown).count();
        assert!(judge.accepted(&judge.index(), &graphs[12..], 0.02) <= 0.05);
    }
    // By design a tenth of strangers are near a label, give or take much in a single small store.
    assert!(unknown >= 180, "{unknown} of 240");
}

#[test]
fn a_blend_of_two_labels_is_ambiguous() {
    let graphs = unrelated(&mut Draw::new(1), 6, 60);
    for geometry in Geometry::ALL {
        let blend = Laplacian::mean(&graphs[..2]).unwrap();
        Judge::new(&graphs, 6, geometry).expect(&blend, Verdict::Ambiguous);
    }
}

#[test]
fn copies_are_rivals_only_under_another_label() {
    let draw = &mut Draw::new(2);
    let graphs = unrelated(draw, 8, 60);
    let twice = [&graphs[..], &graphs[..]].concat();
    for geometry in Geometry::ALL {
        let [same, other] = [8, 16].map(|labels| Judge::new(&twice, labels, geometry));
        let one_twin = Judge::new(&twice[..9], 9, geometry);
        for query in [graphs[0].clone(), draw.thinned(&graphs[0], 0.1)] {
            same.expect(&query, Verdict::Match);
            other.expect(&query, Verdict::Ambiguous);
        }
        one_twin.expect(&draw.thinned(&graphs[1], 0.1), Verdict::Match);
    }
}

#[test]
fn an_exact_copy_matches_among_near_duplicates() {
    let first = unrelated(&mut Draw::new(3), 1, 60).remove(0);
    let nudged = Laplacian::weighted_sum(&[(1.0, &first), (1.0, &graph(60, [(0, 1, 1e-6)]))]);
    let stored = [nudged.unwrap(), first];
    for geometry in Geometry::ALL {
        let judge = Judge::new(&stored, 2, geometry);
        stored.iter().for_each(|query| judge.expect(query, Verdict::Match));
    }
}

#[test]
fn only_the_papers_rule_minds_total_weight() {
    let graphs = unrelated(&mut Draw::new(4), 6, 60);
    let both = [graphs[0].clone(), graphs[0].scaled(3.0).unwrap()];
    for geometry in Geometry::ALL {
        let [light, twin] = match geometry.ignores_units() {
            true => [Verdict::Match, Verdict::Ambiguous],
            false => [Verdict::Unknown, Verdict::Match],
        };
        Judge::new(&graphs, 6, geometry).expect(&graphs[0].scaled(0.1).unwrap(), light);
        Judge::new(&both, 2, geometry).expect(&graphs[0], twin);
    }
}

#[test]
fn what_was_dropped_counts_against_a_query() {
    let graphs = unrelated(&mut Draw::new(5), 6, 30);
    let judge = Judge::new(&graphs, 6, Geometry::default());
    let [whole, most, scrap] = [0.0, 0.1, 0.995].map(|dropped| judge.judge(&graphs[0], dropped));
    assert!(whole.p_value < most.p_value && most.verdict == Verdict::Match);
    assert!(whole.reason.is_plain() && !most.reason.is_plain());
    assert_eq!((scrap.verdict, scrap.reason.ground), (Verdict::Unknown, Ground::MostlyDropped));
    assert!(scrap.reason.to_string().contains("99.5%"), "{}", scrap.reason);
}

#[test]
fn strangers_are_accepted_at_the_rate_whatever_they_show() {
    let draw = &mut Draw::new(6);
    let graphs = unrelated(draw, 500, 24);
    let (stored, strangers) = graphs.split_at(100);
    for geometry in Geometry::ALL {
        let judge = Judge::new(stored, 100, geometry);
        for (seen, dropped) in [(24, 0.0), (24, 0.3), (24, 0.9), (16, 0.1), (8, 0.0), (3, 0.0)] {
            let mut damage = |graphs: &[Laplacian]| -> Vec<_> {
                let damaged =
                    |g| draw.thinned(g, dropped).seen_only(&draw.order(24)[..seen]).unwrap();
                graphs.iter().map(damaged).collect()
            };
            let (known, strangers) = (damage(stored), damage(strangers));
            for rate in [0.01, 0.05, 0.2] {
                // Both the calibration and the strangers are samples.
                let error = f64::sqrt(rate * (1.0 - rate) * (1.0 / 100.0 + 1.0 / 400.0));
                let accepted = judge.accepted(&judge.index(), &strangers, rate);
                let case =
                    format!("{geometry}, {seen} seen, {dropped} dropped: {accepted} at {rate}");
                assert!(accepted <= rate + 3.0 * error, "{case}");
                // Under the paper's rule these strangers are nearer the empty graph, and none leads.
                let should_reach = seen == 24 && dropped == 0.0 && geometry.ignores_units();
                assert!(!should_reach || accepted >= rate - 3.0 * error, "{case}");
            }
            if dropped <= 0.1 && seen >= 8 {
                assert!(judge.accepted(&judge.index(), &known, 0.02) > 0.7, "{geometry}, {seen}");
            }
        }
    }
}

/// Small graphs, among which a stranger easily leads by chance.
#[test]
fn heavy_tails_and_tiny_graphs_keep_to_the_rate() {
    type Make = fn(&mut Draw, &Laplacian) -> Laplacian;
    let families: [(usize, usize, f64, f64, Make); 3] = [
        (100, 15, 0.6, 4.0, |draw, whole| draw.thinned(whole, 0.3)),
        (50, 5, 1.0, 1.0, |draw, whole| varied(draw, whole, 0.5)),
        (200, 6, 0.5, 0.0, |draw, whole| draw.thinned(whole, 0.2)),
    ];
    let (draw, mut vouched) = (&mut Draw::new(12), 0);
    for (count, nodes, density, sigma, damage) in families {
        let one = |_| {
            let plain = graph(nodes, draw.edges(nodes, density, 0.0));
            varied(draw, &plain, sigma)
        };
        let graphs: Vec<_> = (0..count + 500).map(one).collect();
        let queries: Vec<_> = graphs.iter().map(|whole| damage(draw, whole)).collect();
        let judge = Judge::new(&graphs[..count], count, Geometry::default());
        let strangers = judge.accepted(&judge.index(), &queries[count..], 0.02);
        let (right, wrong): (Vec<_>, Vec<_>) = (0..count)
            .filter(|&k| judge.judge(&queries[k], 0.0).verdict == Verdict::Match)
            .partition(|&k| judge.memory.recall(&queries[k]).unwrap().matches[0].index == k);
        let case = format!("{nodes} nodes: {} right, {wrong:?} wrong, {strangers}", right.len());
        assert!(strangers <= 0.05 && 100 * wrong.len() <= count && !right.is_empty(), "{case}");
        vouched += right.len();
    }
    assert!(vouched >= 350 / 8, "{vouched} of 350");
}

#[test]
fn a_neighbour_from_the_same_site_is_outside_the_labels_spread() {
    let draw = &mut Draw::new(7);
    let common = graph(30, draw.edges(30, 0.6, 1.0));
    let sites: Vec<_> = (0..5).map(|_| varied(draw, &common, 0.8)).collect();
    let mut scans = |count: usize| {
        let subjects: Vec<_> = sites.iter().map(|site| varied(draw, site, 0.3)).collect();
        subjects.iter().cycle().take(count).map(|subject| varied(draw, subject, 0.1)).collect()
    };
    let (known, others): (Vec<_>, Vec<_>) = (scans(50), scans(25));
    let judge = Judge::new(&known[..25], 5, Geometry::default());
    assert!(judge.accepted(&judge.index(), &known[25..], 0.02) >= 0.9);
    for other in &others {
        assert!(matches!(judge.judge(other, 0.0).reason.ground, Ground::OutsideSpread { .. }));
    }
    judge.expect(&draw.thinned(&known[25], 0.3), Verdict::Match);
}

/// Families of `size` labels each, the members of one being `families` apart in the list.
fn families(draw: &mut Draw, families: usize, size: usize) -> Vec<Laplacian> {
    let founders = unrelated(draw, families, 16);
    founders
        .iter()
        .cycle()
        .take(families * size)
        .map(|founder| varied(draw, founder, 0.5))
        .collect()
}

#[test]
fn hiding_a_strangers_rivals_does_not_make_it_a_match() {
    let draw = &mut Draw::new(8);
    let graphs = families(draw, 12, 16);
    let (stored, strangers) = graphs.split_at(72);
    for geometry in Geometry::ALL {
        let judge = Judge::new(stored, 72, geometry);
        for shown in [1, 12] {
            let labels: Vec<_> = (0..72).map(|k| if k < shown { k } else { HIDDEN }).collect();
            let among = judge.index().with_labels(&labels).unwrap();
            assert!(judge.accepted(&among, strangers, 0.02) <= 0.05, "{geometry}, {shown}");
            assert_eq!(judge.accepted(&among, &[varied(draw, &stored[0], 0.03)], 0.02), 1.0);
        }
    }
}

#[test]
fn a_sample_of_a_large_store_still_shows_its_pairs() {
    let draw = &mut Draw::new(9);
    let graphs = families(draw, 2_000, 3);
    let judge = Judge::new(&graphs[..3_000], 3_000, Geometry::Spectral);
    // Half of the families have one member stored, and a new one leads far over any rival.
    assert!(judge.accepted(&judge.index(), &graphs[4_800..5_200], 0.02) <= 0.05);
    let known: Vec<_> = graphs[1_000..1_050].iter().map(|g| varied(draw, g, 0.02)).collect();
    assert!(judge.accepted(&judge.index(), &known, 0.02) >= 0.9);
    assert_eq!(judge.calibration.too_small_for(FalseAccept::default()), None);
}

#[test]
fn the_tail_gives_exponential_leads_their_chance() {
    let draw = &mut Draw::new(10);
    let mut lead = || -draw.0.random::<f64>().ln() / 30.0;
    for (strangers, rate) in [(10, 0.02), (60, 0.002), (200, 0.2)] {
        let mut accepted = 0;
        for _ in 0..200 {
            let tail = Tail::new((0..strangers).map(|_| lead()), strangers).unwrap();
            accepted += (0..200).filter(|_| tail.chance(lead()) <= rate).count();
        }
        let seen = accepted as f64 / 40_000.0;
        assert!((0.6 * rate..1.4 * rate).contains(&seen), "{seen} at {rate}");
    }
}

#[test]
fn a_calibration_is_seeded_and_can_be_saved() {
    let graphs = unrelated(&mut Draw::new(11), 12, 20);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Judge::new(&graphs, 6, Geometry::default()).calibration)
    };
    let calibration = on(1);
    assert_eq!(calibration, on(3));
    let mut bytes = calibration.to_bytes();
    assert_eq!(Calibration::from_bytes(&bytes), Some(calibration));
    assert_eq!(Calibration::from_bytes(&bytes[..bytes.len() / 2]), None);
    bytes[0] += 1;
    assert_eq!(Calibration::from_bytes(&bytes), None);
}

#[test]
fn any_graphs_can_be_calibrated_on_and_judged() {
    for seed in 0..60 {
        let draw = &mut Draw::new(seed);
        let (nodes, count) = (1 + seed as usize % 7, 1 + seed as usize % 5);
        let graphs: Vec<_> = (0..count).map(|_| draw.any(nodes)).collect();
        let judge = Judge::new(&graphs, 1 + seed as usize % 4, Geometry::ALL[seed as usize % 3]);
        for query in [draw.any(nodes), graphs[0].clone(), graphs[0].seen_only(&[0]).unwrap()] {
            assert!((1e-6..=1.0).contains(&judge.judge(&query, 0.0).p_value), "seed {seed}");
        }
    }
}

#[test]
fn a_rate_must_be_a_share() {
    assert_eq!("0.05".parse(), FalseAccept::new(0.05));
    for text in ["0", "1", "2", "-0.1", "nan", "2%"] {
        assert!(text.parse::<FalseAccept>().unwrap_err().to_string().contains("0.02"));
    }
}
