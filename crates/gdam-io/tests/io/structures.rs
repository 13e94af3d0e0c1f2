use std::ops::RangeInclusive;

use gdam_io::{Chain, Residue, Result, Source, Structure, read_structure};

#[derive(Clone)]
struct Atom {
    record: &'static str,
    name: &'static str,
    alternative: &'static str,
    compound: &'static str,
    chain: &'static str,
    number: i32,
    insertion: &'static str,
    /// Counts the molecules: `TER` parts them in PDB, and `label_asym_id` in mmCIF.
    molecule: usize,
    point: [f64; 3],
}

/// Residue `place` of an α-helix, numbered from 1.
fn residue(place: i32) -> Atom {
    let (sine, cosine) = (100.0 * f64::from(place)).to_radians().sin_cos();
    Atom {
        record: "ATOM",
        name: "CA",
        alternative: "",
        compound: "ALA",
        chain: "A",
        number: place + 1,
        insertion: "",
        molecule: 0,
        point: [2.3 * cosine, 2.3 * sine, 1.5 * f64::from(place)].map(|x| (x * 1e3).round() / 1e3),
    }
}

fn helix(places: RangeInclusive<i32>) -> Vec<Atom> {
    places.map(residue).collect()
}

fn hetero(compound: &'static str, atom: Atom) -> Atom {
    Atom { record: "HETATM", compound, ..atom }
}

fn pdb_atoms(atoms: &[Atom]) -> String {
    let line = |(at, atom): (usize, &Atom)| {
        let Atom { record, name, alternative, compound, chain, number, insertion, .. } = atom;
        let end = if at > 0 && atoms[at - 1].molecule != atom.molecule { "TER\n" } else { "" };
        let [x, y, z] = atom.point;
        format!(
            "{end}{record:6}    1  {name:3}{alternative:1}{compound:3} {chain:1}{number:4}\
             {insertion:1}   {x:8.3}{y:8.3}{z:8.3}\n"
        )
    };
    atoms.iter().enumerate().map(line).collect()
}

fn as_pdb(models: &[Vec<Atom>]) -> String {
    let model = |(number, atoms): (i32, &Vec<Atom>)| {
        format!("MODEL {number:8}\n{}ENDMDL\n", pdb_atoms(atoms))
    };
    (3..).zip(models).map(model).collect()
}

fn as_cif(models: &[Vec<Atom>]) -> String {
    let tags = "group_PDB label_atom_id label_alt_id label_comp_id label_asym_id auth_asym_id \
                auth_seq_id pdbx_PDB_ins_code Cartn_x Cartn_y Cartn_z pdbx_PDB_model_num";
    let mut text = "data_x\n_note\n;\n_atom_site.id in a text field\n;\nloop_\n".to_owned();
    text.extend(tags.split(' ').map(|tag| format!("_atom_site.{tag}\n")));
    for (model, atoms) in (3..).zip(models) {
        for atom in atoms {
            let Atom { record, name, compound, number, molecule, point: [x, y, z], .. } = atom;
            let [alternative, chain, insertion] = [atom.alternative, atom.chain, atom.insertion]
                .map(|value| if value.is_empty() { "?" } else { value });
            text += &format!(
                "{record} \"{name}\" {alternative} {compound} M{molecule} {chain} {number} \
                 {insertion}\n{x} {y} {z} {model}\n"
            );
        }
    }
    text + "#\nloop_\n_other.id\n1\n"
}

/// Two models with what files have beside a plain chain. The second lacks residue 3.
fn ensemble() -> [Vec<Atom>; 2] {
    let model = |last| {
        let mut atoms = vec![
            Atom { name: "N", ..residue(9) },
            Atom { chain: "B", number: -1, ..residue(0) },
            Atom { chain: "B", alternative: "A", ..residue(1) },
            Atom { chain: "B", alternative: "B", number: 2, ..residue(9) },
            Atom { chain: "B", number: 2, insertion: "A", ..residue(2) },
        ];
        atoms.extend(last);
        atoms.push(residue(20));
        atoms
    };
    [model(Some(Atom { chain: "B", number: 3, ..residue(3) })), model(None)]
}

pub fn pdb() -> String {
    as_pdb(&ensemble())
}

pub fn cif() -> String {
    as_cif(&ensemble())
}

fn structure(text: &str) -> Result<Structure> {
    read_structure(&Source::bytes("p", text))
}

/// The longest chain, which both formats must agree on.
#[track_caller]
fn chain(atoms: &[Atom]) -> Chain {
    let models = [atoms.to_vec()];
    let read = structure(&as_pdb(&models)).unwrap();
    assert_eq!(read, structure(&as_cif(&models)).unwrap());
    read.longest_chain().unwrap().clone()
}

#[track_caller]
fn assert_is_helix(chain: &Chain, places: impl IntoIterator<Item = i32>) {
    let (positions, points): (Vec<_>, Vec<_>) =
        places.into_iter().map(|place| (place as usize, residue(place).point)).unzip();
    assert_eq!((&chain.positions, &chain.coordinates[0]), (&positions, &points));
}

#[test]
fn both_formats_give_the_residues_common_to_all_models() {
    let read = structure(&pdb()).unwrap();
    assert_eq!(read, structure(&cif()).unwrap());
    assert_eq!(read.models, [3, 4]);
    let chain = read.longest_chain().unwrap();
    assert_eq!((&*chain.name, chain.coordinates.len()), ("B", 2));
    let residues = [(-1, None), (2, None), (2, Some('A'))];
    assert_eq!(chain.residues, residues.map(|(number, insertion)| Residue { number, insertion }));
    assert_is_helix(chain, 0..3);
    assert!(read.chain("C").unwrap_err().to_string().contains("\"A\", \"B\""));
}

#[test]
fn modified_residues_belong_to_the_chain() {
    let mut atoms = helix(0..=29);
    for (place, compound) in [(0, "MSE"), (9, "SEP"), (10, "MSE"), (29, "MSE")] {
        atoms[place] = hetero(compound, atoms[place].clone());
    }
    assert_is_helix(&chain(&atoms), 0..30);
    assert_eq!(chain(&atoms).modified[8..12], [false, true, true, false]);

    // Some writers start a new molecule at each change of record.
    for place in 1..30 {
        let is_new = atoms[place].record != atoms[place - 1].record;
        atoms[place].molecule = atoms[place - 1].molecule + usize::from(is_new);
    }
    assert_is_helix(&chain(&atoms), 0..30);

    let alone = [helix(0..=3), vec![hetero("MSE", residue(8))], helix(12..=15)].concat();
    assert_is_helix(&chain(&alone), (0..4).chain([8]).chain(12..16));
}

#[test]
fn a_gap_keeps_its_length() {
    let gappy = chain(&[helix(0..=3), helix(7..=19), helix(21..=29)].concat());
    assert_is_helix(&gappy, (0..4).chain(7..20).chain(21..30));
    assert_eq!(gappy.length(), 30);

    let lettered = |(place, insertion)| Atom { number: 1, insertion, ..residue(place) };
    assert_is_helix(&chain(&[(0, ""), (1, "A"), (4, "D")].map(lettered)), [0, 1, 4]);

    let lacks_one = [helix(0..=5), [helix(0..=2), helix(4..=5)].concat()];
    assert_is_helix(&structure(&as_pdb(&lacks_one)).unwrap().chains[0], [0, 1, 2, 4, 5]);
}

#[test]
fn a_jump_in_numbers_is_a_gap_only_where_the_atoms_are_apart() {
    let mut fusion = helix(0..=29);
    fusion[10..20].iter_mut().for_each(|atom| atom.number += 991);
    assert_is_helix(&chain(&fusion), 0..30);
    fusion.remove(20);
    assert_is_helix(&chain(&fusion), (0..20).chain(21..30));
}

#[test]
fn ions_ligands_and_later_molecules_stay_out() {
    let second = |place| Atom { molecule: 1, ..residue(place) };
    for others in [
        vec![Atom { compound: "CA2", number: 200, ..second(40) }],
        vec![Atom { compound: "CA2", ..residue(30) }],
        vec![hetero("CA", residue(30))],
        vec![hetero("SAM", residue(40)), hetero("GLU", residue(50))],
        vec![Atom { compound: "SAH", ..residue(40) }],
        vec![hetero("GLY", Atom { number: 1, ..residue(40) })],
        vec![hetero("HOH", Atom { name: "O", ..residue(30) })],
        (30..40).map(second).collect(),
        (0..10).map(second).collect(),
    ] {
        let mut atoms = [helix(0..=29), others].concat();
        assert_is_helix(&chain(&atoms), 0..30);
        atoms.iter_mut().for_each(|atom| atom.chain = "");
        assert_is_helix(&chain(&atoms), 0..30);
    }
}

#[test]
fn a_segment_is_a_chain() {
    let segment = |places, id: &str| {
        pdb_atoms(&helix(places)).replace('\n', &format!("  1.00 10.00      {id} C\n"))
    };
    let read = structure(&(segment(0..=29, "PROA") + &segment(0..=9, "PROB"))).unwrap();
    assert_is_helix(read.chain("A").unwrap(), 0..30);
    assert_is_helix(read.chain("PROB").unwrap(), 0..10);

    let counted: String = (0..5).map(|at| segment(at..=at, &format!("{at:04}"))).collect();
    assert_is_helix(structure(&counted).unwrap().longest_chain().unwrap(), 0..5);
}

#[test]
fn numbers_go_on_past_9999_in_hybrid_36() {
    let mut text = pdb_atoms(&helix(0..=4));
    for (place, written) in (1..).zip(["9999", "A000", "A00Z", "ZZZZ", "a000"]) {
        text = text.replace(&format!("ALA A{place:4}"), &format!("ALA A{written}"));
    }
    let read = structure(&text).unwrap();
    let numbers: Vec<_> = read.chains[0].residues.iter().map(|residue| residue.number).collect();
    assert_eq!(numbers, [9999, 10_000, 10_035, 1_223_055, 1_223_056]);
}

#[test]
fn damaged_structures_are_refused() {
    let (pdb, cif) = (pdb(), cif());
    for (text, message) in [
        (&*pdb.replace("   2.300", "   2.3x0"), "line 3: the coordinate is \"2.3x0\""),
        (&pdb.replace("B  -1", "B****"), "line 3: the residue number is \"****\""),
        (&pdb[..pdb.len() - 7], "no ENDMDL"),
        (&pdb[..pdb.len() - 12], "line 16: this ATOM record has 50 columns"),
        (&pdb_atoms(&helix(0..=3)).repeat(2), "line 5: residue 1 of chain \"A\" has a second Cα"),
        (&cif[..cif.rfind(" 30 4").unwrap()], "truncated"),
        ("<html>Not found</html>", "no atoms"),
    ] {
        let error = structure(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
