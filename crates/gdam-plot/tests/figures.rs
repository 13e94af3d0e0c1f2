//! Every kind of figure stays well-formed, small and inert, whatever it is given.

use gdam_plot::{Bars, Chart, Figure, HeatMap, Page, Series, Table};
use proptest::prelude::*;
use quick_xml::events::Event;

const HOSTILE: &str = "</text></svg><script>alert(\"&\")</script>\u{0}\u{202E}";

fn every_kind(name: &str, values: &[f64]) -> Vec<Figure> {
    let pairs = || values.iter().copied().zip(values.iter().copied().rev());
    let line = Series::line(name, pairs()).errors(values.iter().copied());
    let chart =
        Chart::new(name, name).title(name).series(line).series(Series::scatter(name, pairs()));
    let (side, (low, high)) = (values.len().isqrt(), pairs().next().unwrap_or_default());
    vec![
        chart.figure(),
        chart.clone().x_range(low, high).guide(low).figure(),
        chart.log_x().log_y().figure(),
        values
            .iter()
            .fold(Bars::new(name), |bars, &value| bars.bar(name, value))
            .noted(name)
            .figure(),
        HeatMap::sequential(side, values).names([name; 3]).axes(name, name).figure(),
        HeatMap::diverging(side, values).range(low, high).value_name(name).figure(),
    ]
}

/// Parses the figure as XML, checks its elements and attributes, and returns its texts.
fn texts(figure: &Figure) -> Vec<String> {
    let svg = figure.to_svg();
    assert!(!svg.contains(char::is_control));
    let (mut reader, mut texts) = (quick_xml::Reader::from_str(&svg), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(element) => {
                let tag = format!("{element:?}");
                assert!(
                    !["script", "NaN", "inf", "width=\\\"-"].iter().any(|bad| tag.contains(bad)),
                    "{tag}"
                );
            }
            Event::Text(text) => texts.push(text.to_string()),
            Event::Eof => return texts,
            _ => {}
        }
    }
}

fn awkward_number() -> impl Strategy<Value = f64> {
    let special = [0.0, 1.0, 1.0 + 1e-15, 1e200, -1e200, f64::MAX, f64::MIN, 5e-324, f64::NAN];
    prop_oneof![prop::sample::select(special.to_vec()), prop::num::f64::ANY, -10.0..10.0]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_numbers_give_well_formed_figures(values in prop::collection::vec(awkward_number(), 0..12)) {
        for figure in every_kind(HOSTILE, &values) {
            texts(&figure);
            prop_assert!(figure.to_svg().len() < 60_000);
        }
    }
}

#[test]
fn ticks_are_round_and_distinct_at_any_size() {
    let ticks = |low: f64, high: f64| {
        texts(&Chart::new("", "").x_range(low, high).y_range(low, high).size(300, 200).figure())
    };
    assert_eq!(ticks(0.0, 1.0)[..6], ["0.0", "0.2", "0.4", "0.6", "0.8", "1.0"]);
    assert_eq!(ticks(0.0, 2e200)[..3], ["0", "1e200", "2e200"]);
    assert!(ticks(7.0, 7.0).contains(&"7.0".to_owned()));
}

#[test]
fn a_long_name_keeps_both_ends() {
    let name = format!("start{}end", "x".repeat(100_000));
    let figure = Bars::new("").bar(name, 1.0).figure();
    assert!(texts(&figure).iter().any(|text| text.starts_with("start") && text.ends_with("end")));
    assert!(figure.to_svg().len() < 3000);
}

#[test]
fn a_large_heat_map_is_small_and_shows_a_lone_cell() {
    let mut values = vec![0.0; 1000 * 1000];
    let blank = HeatMap::sequential(1000, &values).range(0.0, 1.0).figure().to_svg();
    values[501_777] = 1.0;
    let marked = HeatMap::sequential(1000, &values).range(0.0, 1.0).figure().to_svg();
    assert_ne!(blank, marked);
    assert!(marked.len() < 20_000);
}

#[test]
fn text_in_a_page_stays_text() {
    let mut page = Page::new(HOSTILE);
    for figure in every_kind(HOSTILE, &[1.0, 2.0, 3.0, 4.0]) {
        let table = Table::new([HOSTILE]).row([HOSTILE, HOSTILE]);
        page.heading(HOSTILE).subheading(HOSTILE).paragraph(HOSTILE).list([HOSTILE]).code(HOSTILE);
        page.table(table.clone()).folded_table(HOSTILE, table).figure(figure, HOSTILE);
    }
    let html = page.to_html();
    assert!(html.contains("&lt;script&gt;"));
    assert!(!html.contains("<script") && !html.contains(['\u{0}', '\u{202E}']));
}

#[test]
fn a_crowded_heat_map_names_its_hubs() {
    let (side, hubs) = (100, [41, 42, 97]);
    let at_hub = |cell: usize| hubs.contains(&(cell / side)) || hubs.contains(&(cell % side));
    let values: Vec<f64> = (0..side * side).map(|cell| f64::from(at_hub(cell))).collect();
    let map = HeatMap::sequential(side, &values).names((0..side).map(|node| format!("n{node}")));
    let texts = texts(&map.figure());
    for hub in hubs {
        assert_eq!(texts.iter().filter(|text| **text == format!("n{hub}")).count(), 2);
    }
}

#[test]
fn long_names_in_a_heat_map_keep_what_differs() {
    let names = [12, 13].map(|person| format!("longitudinal_study_{person}_diffusion_weighted"));
    let texts = texts(&HeatMap::sequential(2, &[0.0; 4]).names(names).figure());
    assert!(texts.contains(&"…13_…".to_owned()), "{texts:?}");
}
