//! Damaged files give graphs or an error that names the file, and never a panic.
//!
//! `GDAM_FUZZ_CASES` sets the length of the run, and `GDAM_FUZZ_SEED` its seed.

use gdam_io::{
    Format, Source, named_nodes, read_labels, read_node_names, read_signals, read_structure,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::properties::{format, graph, name, written};
use crate::{npy, options, read, structures, zipped};

const TEXTS: [&str; 9] = [
    "t,x,y\n0,1.5,2\n1,3,4\n",
    "#1\t#2\n0.5\t1\n2\tn/a\n",
    "0 1 {'weight': 2}\n1 2 {}\n",
    "0 1 2 3\n1 0 0 0\n2 0 0 0\n3 0 0 0\n",
    "1,.5,,0,0\n.5,1,,0,0\n,,,,\n0,0,,1,2\n0,0,,2,1\n",
    ",X1,b.c\n1,1,NA\nb-c,-1,1\n",
    "time,source,target,weight\n2024-03-31 09:30:00.5+02:00,a,b,1\n31.3.2024,b,a,2\n",
    "source,target,weight\n% up,b,1\n# a,b,2\na,#b,-3\n",
    "# a\nb 1\n# b\nc 2\n",
];

const FLAGS: [&str; 16] = [
    "",
    "",
    "--format matrix",
    "--format edges --directed",
    "--header --transpose",
    "--no-header --symmetrize sum",
    "--symmetrize max",
    "--by 1,2 --where 3>0",
    "--every week --where 1>=2024-03",
    "--by 1 --every hour",
    "--separator space --negative abs",
    "--source 2 --weight km --by 1 --remembered",
    "--triangle lower",
    "--variable A --sheet Calls",
    "--variable stack --weight none",
    "--format-1",
];

fn valid_file() -> impl Strategy<Value = Vec<u8>> {
    let graphs =
        (graph(), format()).prop_map(|(graph, format): (_, Format)| written(&graph, format).0);
    let cube = npy("|u1", true, "(2, 2, 2)", &[0, 1, 1, 0, 0, 2, 2, 0]);
    let mut others: Vec<Vec<u8>> = TEXTS.map(Into::into).into();
    others.extend([structures::pdb(), structures::cif()].map(String::into_bytes));
    others.extend([
        zipped(&[("A.npy", &cube), ("B.npy", &cube)]),
        cube,
        npy("|i1", false, "(2, 3)", &[1; 6]),
    ]);
    #[cfg(feature = "all-formats")]
    {
        use crate::binary::{BOOK, DENSE, LOG, SEVERAL, SPARSE_4};
        others.extend([BOOK, DENSE, LOG, SEVERAL, SPARSE_4].map(Vec::from));
    }
    prop_oneof![1 => graphs, 2 => select(others)]
}

fn config() -> ProptestConfig {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let rng_seed = RngSeed::Fixed(number("GDAM_FUZZ_SEED", 4_u32).into());
    ProptestConfig {
        rng_seed,
        failure_persistence: None,
        ..ProptestConfig::with_cases(number("GDAM_FUZZ_CASES", 6000))
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn damage_gives_a_result_or_an_error_that_names_the_file(
        mut bytes in valid_file(),
        edits in vec((any::<Index>(), 0..20_usize, prop_oneof![name().prop_map(String::into_bytes), vec(any::<u8>(), 0..2)]), 1..4),
        flags in select(&FLAGS[..]),
    ) {
        for (at, length, replacement) in edits {
            let at = at.index(bytes.len() + 1);
            let length = if length < 14 { replacement.len() } else { length - 14 };
            bytes.splice(at..(at + length).min(bytes.len()), replacement);
        }
        let source = Source::bytes("g", &*bytes);
        let graphs = read(bytes, flags);
        for (_, graph) in graphs.iter().flat_map(|read| &read.graphs) {
            prop_assert_eq!(named_nodes(graph.nodes.iter())?.len(), graph.laplacian.node_count());
        }
        let errors = [graphs.err(), read_signals(&source, &options(flags)?).err(), read_structure(&source).err(), read_labels(&source).err(), read_node_names(&source).err()];
        prop_assert!(errors.iter().flatten().all(|error| error.file() == Some("g")));
    }
}
