use std::fs;

use gdam_io::{
    Cause, Dataset, Format, Kind, Source, read_columns, read_labels, read_node_names, stem,
};

use crate::{gives, gzipped, refuses, zipped};

const EDGE: &[u8] = b"a,b,2\n";

#[test]
fn packing_and_utf16_change_nothing() {
    let utf16 = "\u{feff}a,b,2\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let from_macos = zipped(&[("g.csv", EDGE), ("__MACOSX/._g.csv", b"\0")]);
    for bytes in [gzipped(EDGE), from_macos, zipped(&[("g.csv.gz", &gzipped(EDGE))]), utf16] {
        gives(bytes, "", "a-b:2");
    }
}

#[test]
fn damaged_or_crowded_archives_are_refused() {
    for bytes in [gzipped(EDGE), zipped(&[("g.csv", EDGE)])] {
        refuses(&bytes[..bytes.len() - 5], "", "truncated or damaged");
    }
    refuses(zipped(&[("a.csv", EDGE), ("b.csv", EDGE)]), "", "holds 2 files");
}

#[test]
fn a_dataset_is_a_zip_or_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::create_dir(path("data")).unwrap();
    fs::write(path("data/a.txt"), "one").unwrap();
    fs::write(path("plain.zip"), zipped(&[("data/a.txt", b"one")])).unwrap();
    fs::write(path("wrapped.zip"), zipped(&[("set/data/a.txt", b"one")])).unwrap();
    for name in ["", "plain.zip", "wrapped.zip"] {
        let dataset = Dataset::open(path(name)).unwrap();
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    assert_eq!(dataset.member("data/a.txt").unwrap().read_text().unwrap(), "one")
                });
            }
        });
        assert!(matches!(
            dataset.member("data/b.txt").unwrap_err().cause(),
            Cause::MissingMember(_)
        ));
    }
    fs::write(path("cut.zip"), &zipped(&[("a", b"one")])[..40]).unwrap();
    assert!(
        Dataset::open(path("cut.zip"))
            .unwrap_err()
            .to_string()
            .contains("cut.zip: the zip archive is truncated")
    );
}

#[test]
fn names_tell_the_kind() {
    for (name, expected, kind) in [
        ("d/a.b.GraphML.gz", "a.b", Some(Kind::Graph(Format::GraphMl))),
        ("pdb1d3z.ent.gz", "pdb1d3z", Some(Kind::Structure)),
        ("a.zip", "a", Some(Kind::Archive)),
        ("README.md", "README.md", None),
    ] {
        assert_eq!((&*stem(name), Kind::from_path(name)), (expected, kind));
    }
    assert_eq!(Source::bytes("a.zip", zipped(&[("a.cif", b"")])).kind(), Some(Kind::Structure));
}

#[test]
fn named_columns_fail_with_file_and_line() {
    let fault = |text: &str| {
        let source = Source::bytes("t.csv.gz", gzipped(text.as_bytes()));
        read_columns(&source, &["b"], |record| record.number(0).map(drop)).unwrap_err().to_string()
    };
    assert_eq!(fault("a,b\n1,2\n1,NA\n"), "t.csv.gz, line 3: missing b");
    assert!(fault("a,b,c\n1,2,3\n1,2\n1,2,3\n").contains("line 3: this row has 2 cells"));
    assert!(fault("a,c\n1,2\n").contains("no column \"b\""));
}

#[test]
fn labels_and_node_lists() {
    let source = |text: &str| Source::bytes("t", text);
    for text in
        ["s1,ann\ns2,bo\n", "age;label;id\n3;ann;s1\n4;bo;s2\n", ",file,label\n0,s1,ann\n1,s2,bo\n"]
    {
        assert_eq!(
            read_labels(&source(text)).unwrap(),
            [("s1".into(), "ann".into()), ("s2".into(), "bo".into())]
        );
    }
    assert_eq!(read_labels(&source("s1,ann\ns1,bo\n")).unwrap_err().line(), Some(2));
    assert_eq!(read_node_names(&source("a\r\n\r\n b c \r\na\r\n")).unwrap(), ["a", "b c"]);
    assert!(read_node_names(&source("node\n")).is_err());
}
