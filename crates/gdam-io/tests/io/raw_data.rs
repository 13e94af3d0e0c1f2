use gdam_io::{
    ReadOptions, Residue, Result, Signals, Source, Structure, read_signals, read_structure,
};

use crate::npy;

/// Record, atom, alternative, chain, residue, insertion code and x.
type Atom = (&'static str, &'static str, char, char, i32, char, f64);

const FIRST: &[Atom] = &[
    ("ATOM", "N", ' ', 'B', 1, ' ', 9.0),
    ("ATOM", "CA", ' ', 'B', 2, 'A', 3.0),
    ("ATOM", "CA", 'A', 'B', 2, ' ', 2.0),
    ("ATOM", "CA", 'B', 'B', 2, ' ', 9.0),
    ("ATOM", "CA", ' ', 'B', -1, ' ', 1.0),
    ("ATOM", "CA", ' ', 'B', 3, ' ', 9.0),
    ("HETATM", "CA", ' ', 'B', 4, ' ', 9.0),
    ("ATOM", "CA", ' ', 'A', 1, ' ', 7.0),
];

const SECOND: &[Atom] = &[
    ("ATOM", "CA", ' ', 'B', -1, ' ', 4.0),
    ("ATOM", "CA", ' ', 'B', 2, ' ', 5.0),
    ("ATOM", "CA", ' ', 'B', 2, 'A', 6.0),
    ("HETATM", "CA", ' ', 'B', 4, ' ', 9.0),
    ("ATOM", "CA", ' ', 'A', 1, ' ', 8.0),
];

pub fn pdb() -> String {
    let line = |&(record, name, alternative, chain, residue, code, x): &Atom| {
        format!(
            "{record:6}    1  {name:3}{alternative}GLY {chain}{residue:4}{code}   {x:8.3}   0.000  -1.000\n"
        )
    };
    let model = |(number, atoms): (i32, &[Atom])| {
        format!("MODEL {number:8}\n{}ENDMDL\n", atoms.iter().map(line).collect::<String>())
    };
    [(3, FIRST), (5, SECOND)].map(model).concat()
}

pub fn cif() -> String {
    let tags = "group_PDB label_atom_id label_alt_id label_asym_id auth_asym_id auth_seq_id \
                pdbx_PDB_ins_code Cartn_x Cartn_y Cartn_z pdbx_PDB_model_num";
    let mut text = "data_x\n_note\n;\n_atom_site.id in a text field\n;\nloop_\n".to_owned();
    text.extend(tags.split(' ').map(|tag| format!("_atom_site.{tag}\n")));
    for (number, atoms) in [(3, FIRST), (5, SECOND)] {
        for &(record, name, alternative, chain, residue, code, x) in atoms {
            let [alternative, code] = [alternative, code].map(|c| if c == ' ' { '?' } else { c });
            text += &format!(
                "{record} \"{name}\" {alternative} Z {chain} {residue} {code}\n{x} 0 -1 {number}\n"
            );
        }
    }
    text + "#\nloop_\n_other.id\n1\n"
}

fn structure(text: &str) -> Result<Structure> {
    read_structure(&Source::bytes("p", text))
}

#[test]
fn both_formats_give_the_residues_common_to_all_models() {
    let read = structure(&pdb()).unwrap();
    assert_eq!(read, structure(&cif()).unwrap());
    assert_eq!(read.models, [3, 5]);
    let chain = read.longest_chain().unwrap();
    assert_eq!(chain.name, "B");
    let residues = [(-1, None), (2, None), (2, Some('A'))];
    assert_eq!(chain.residues, residues.map(|(number, insertion)| Residue { number, insertion }));
    let expected = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]].map(|model| model.map(|x| [x, 0.0, -1.0]));
    assert_eq!(chain.coordinates, expected);
    assert!(read.chain("C").unwrap_err().to_string().contains("\"A\", \"B\""));
}

#[test]
fn damaged_structures_are_refused() {
    let (pdb, cif) = (pdb(), cif());
    let unmarked: String =
        pdb.split_inclusive('\n').filter(|line| line.starts_with("ATOM")).collect();
    for (text, message) in [
        (&*pdb.replace("   3.000", "   3.0x0"), "line 3: the coordinate is \"3.0x0\""),
        (&pdb[..pdb.len() - 7], "no ENDMDL"),
        (&pdb[..pdb.len() - 12], "line 16: this ATOM record has 50 columns"),
        (&unmarked, "second Cα"),
        (&cif[..cif.rfind(" -1 5").unwrap()], "truncated"),
        ("<html>Not found</html>", "no atoms"),
    ] {
        let error = structure(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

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
        assert!(error.to_string().contains("--header or --no-header"), "{error}");
        assert!(signals(format!("0,0\n{samples}")).is_ok());
    }
    for text in
        ["400.5,401.5\n".to_owned() + &"0.1,0.9\n0.5,0.2\n".repeat(3), "0,1,2\n5,1,0\n".into()]
    {
        assert!(signals(text).unwrap_err().to_string().contains("--header or --no-header"));
    }
    assert_eq!(*signals("T,x\n5,1\n3,2\n").unwrap().channels, ["T", "x"]);
}

#[test]
fn graphs_are_not_taken_for_signals() {
    let matrix = npy("|u1", false, "(3, 3)", &[0, 1, 2, 1, 0, 3, 2, 3, 0]);
    for graph in [matrix, "source,target,weight\n0,1,0.5\n".into()] {
        assert!(signals(graph).unwrap_err().to_string().contains("--no-signals"));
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
