use gdam_io::{ReadOptions, Result, Signals, Source, read_signals};

use crate::{npy, said};

fn signals(bytes: impl Into<Vec<u8>>) -> Result<Signals> {
    read_signals(&Source::bytes("s", bytes), &ReadOptions::default())
}

#[test]
fn signals_are_read_with_or_without_names() {
    let numbered = ["0", "1"];
    for (text, channels) in [
        ("0.5 -1\n2 3e0\n", numbered),
        ("Walking,\n0.5,-1\n2,3\n", numbered),
        ("0,5 -1,0\n2,0 3,0\n", numbered),
        (",0,1\n0,0.5,-1\n1,2,3\n", numbered),
        ("0,1\n0.5,-1\n2,3\n", numbered),
        ("x,y,time\n0.5,-1,10\n2,3,11\n", ["x", "y"]),
        ("time,773,412\n0,0.5,-1\n1,2,3\n", ["773", "412"]),
        ("x\ty\n0.5\t-1\n2\t3\n", ["x", "y"]),
        ("Time (s);x;y;remark\ns;g;g;\n0;0,5;-1;ok\n1;2;3;ok\n", ["x", "y"]),
    ] {
        let read = signals(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(
            (&read.values[..], read.sample_count()),
            (&[0.5, -1.0, 2.0, 3.0][..], 2),
            "{text:?}"
        );
        assert_eq!(*read.channels, channels, "{text:?}");
    }
    let by_column = signals(npy("|u1", true, "(3, 2)", &[1, 3, 5, 2, 4, 6])).unwrap();
    assert_eq!(by_column.values, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
}

#[test]
fn numbers_that_may_name_the_sensors_are_not_taken_for_a_sample() {
    for samples in ["61.5,64\n", "61,64\n62,60\n"].map(|rows| rows.repeat(6)) {
        let error = signals(format!("773869,767541\n{samples}")).unwrap_err();
        assert!(said(error).contains("--header or --no-header"));
        assert!(signals(format!("0,0\n{samples}")).is_ok());
    }
    for text in
        ["400.5,401.5\n".to_owned() + &"0.1,0.9\n0.5,0.2\n".repeat(3), "0,1,2\n5,1,0\n".into()]
    {
        assert!(said(signals(text).unwrap_err()).contains("--header or --no-header"));
    }
    assert_eq!(*signals("T,x\n5,1\n3,2\n").unwrap().channels, ["T", "x"]);
}

#[test]
fn graphs_are_not_taken_for_signals() {
    let matrix = npy("|u1", false, "(3, 3)", &[0, 1, 2, 1, 0, 3, 2, 3, 0]);
    for graph in [matrix, "source,target,weight\n0,1,0.5\n".into()] {
        assert!(said(signals(graph).unwrap_err()).contains("--no-signals"));
    }
}

#[test]
fn bad_samples_are_refused_with_their_line() {
    for (text, line) in [
        ("1 2\n3\n4 5\n", 2),
        ("1\n2 3\n4 5\n", 1),
        ("x,y\n1,2\n3,nan\n", 3),
        ("1.5,2\n3,x\n", 2),
        ("1.5,x\n3,4\n5,6\n", 1),
    ] {
        assert_eq!(signals(text).map_err(|error| error.line()), Err(Some(line)), "{text:?}");
    }
}

#[test]
fn a_mark_before_every_name_is_no_part_of_it() {
    assert_eq!(
        *signals("#1\t#2\t#5\n-1.5\t0.5\t1\n2.5\t1\t3\n").unwrap().channels,
        ["1", "2", "5"]
    );
}
