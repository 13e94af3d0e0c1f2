//! The `_atom_site` table of an mmCIF file.

use foldhash::HashMap;

use super::{Atom, Models, Residue, parse, parse_point};
use crate::error::refuse;
use crate::{Error, Result};

const CATEGORY: &[u8] = b"_atom_site.";

pub(super) fn is_cif(text: &[u8]) -> bool {
    let first = Tokens { text, at: 0 }.next();
    first.is_some_and(|token| starts_with(token.text, b"data_") || token.text == b"loop_")
}

pub(super) fn read<'a>(text: &'a [u8], models: &mut Models<'a>) -> Result<()> {
    let mut tokens = Tokens { text, at: 0 }.peekable();
    let is_tag = |token: &Token| token.is_bare && starts_with(token.text, CATEGORY);
    while tokens.next_if(|token| !is_tag(token)).is_some() {}
    let Some(start) = tokens.peek().map(|token| token.offset) else { return Ok(()) };
    let mut tags = Vec::new();
    while let Some(tag) = tokens.next_if(is_tag) {
        tags.push(&tag.text[CATEGORY.len()..]);
    }
    let columns = Columns::find(&tags).map_err(|error| error.at_offset(text, start))?;
    let mut positions = HashMap::default();
    let mut molecules = HashMap::default();
    let mut current: Option<(&[u8], usize)> = None;
    let mut row = Vec::with_capacity(tags.len());
    let mut row_start = start;
    for token in tokens.take_while(|token| !token.ends_table()) {
        if row.is_empty() {
            row_start = token.offset;
        }
        row.push(token.text);
        if row.len() < tags.len() {
            continue;
        }
        let mut add = || {
            let written = columns.model.map_or(&b"1"[..], |column| row[column]);
            let model = match current {
                Some((last, model)) if last == written => model,
                _ => {
                    let number = parse(written, "model number")?;
                    *positions.entry(number).or_insert_with(|| models.start(number))
                }
            };
            current = Some((written, model));
            let Some(atom) = columns.alpha_carbon(&row)? else { return Ok(()) };
            // Molecules that share an author's chain name differ in their labels, as by a TER.
            let label = columns.molecule.map(|column| row[column]);
            if molecules.insert((model, atom.chain), label).is_some_and(|last| last != label) {
                models.end_chains(model);
            }
            models.add(model, &atom)
        };
        add().map_err(|error| error.at_offset(text, row_start))?;
        row.clear();
    }
    if !row.is_empty() {
        let message =
            format!("truncated: the last atom has {} of {} values", row.len(), tags.len());
        return Err(Error::malformed(message).at_offset(text, row_start));
    }
    Ok(())
}

struct Columns {
    group: Option<usize>,
    atom: usize,
    compound: Option<usize>,
    element: Option<usize>,
    alternative: Option<usize>,
    molecule: Option<usize>,
    chain: usize,
    number: usize,
    insertion: Option<usize>,
    position: [usize; 3],
    model: Option<usize>,
}

impl Columns {
    fn find(tags: &[&[u8]]) -> Result<Self> {
        let find =
            |name: &str| tags.iter().position(|tag| tag.eq_ignore_ascii_case(name.as_bytes()));
        let require = |names: &[&str]| match names.iter().find_map(|name| find(name)) {
            Some(column) => Ok(column),
            None => refuse!("the table of atoms has no column _atom_site.{}", names[0]),
        };
        Ok(Self {
            group: find("group_PDB"),
            atom: require(&["label_atom_id", "auth_atom_id"])?,
            compound: find("label_comp_id").or(find("auth_comp_id")),
            element: find("type_symbol"),
            alternative: find("label_alt_id"),
            molecule: find("label_asym_id"),
            chain: require(&["auth_asym_id", "label_asym_id"])?,
            number: require(&["auth_seq_id", "label_seq_id"])?,
            insertion: find("pdbx_PDB_ins_code"),
            position: [require(&["Cartn_x"])?, require(&["Cartn_y"])?, require(&["Cartn_z"])?],
            model: find("pdbx_PDB_model_num"),
        })
    }

    fn alpha_carbon<'a>(&self, row: &[&'a [u8]]) -> Result<Option<Atom<'a>>> {
        let value = |column: Option<usize>| {
            column.map(|column| row[column]).filter(|value| !matches!(value, [] | [b'.' | b'?']))
        };
        let is_hetero = match value(self.group) {
            None | Some(b"ATOM") => false,
            Some(b"HETATM") => true,
            Some(_) => refuse!("this atom is neither ATOM nor HETATM: a value is missing or extra"),
        };
        // Under `label_seq_id`, only a polymer's residues have numbers.
        if row[self.atom] != b"CA" || (is_hetero && value(Some(self.number)).is_none()) {
            return Ok(None);
        }
        Ok(Some(Atom {
            chain: value(Some(self.chain)).unwrap_or_default(),
            segment: b"",
            compound: value(self.compound).unwrap_or_default(),
            element: value(self.element).unwrap_or_default(),
            residue: Residue {
                number: parse(row[self.number], "residue number")?,
                insertion: value(self.insertion).map(|code| char::from(code[0])),
            },
            is_hetero,
            is_alternative: value(self.alternative).is_some(),
            point: parse_point(self.position.map(|column| row[column]))?,
        }))
    }
}

struct Token<'a> {
    text: &'a [u8],
    offset: usize,
    /// Neither quoted nor a text field, so that it can be a tag or a keyword.
    is_bare: bool,
}

impl Token<'_> {
    #[inline]
    fn ends_table(&self) -> bool {
        let is_keyword =
            || [b"loop_", b"data_", b"save_"].iter().any(|word| starts_with(self.text, *word));
        self.is_bare && (self.text[0] == b'_' || (self.text.get(4) == Some(&b'_') && is_keyword()))
    }
}

struct Tokens<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        let text = self.text;
        let is_blank = |at: usize| text.get(at).is_none_or(|&byte| byte <= b' ');
        let starts_line = |at: usize| at == 0 || matches!(text[at - 1], b'\n' | b'\r');
        let mut offset = self.at;
        loop {
            match *text.get(offset)? {
                ..=b' ' => offset += 1,
                b'#' => offset += memchr::memchr2(b'\n', b'\r', &text[offset..])?,
                _ => break,
            }
        }
        let first = text[offset];
        if matches!(first, b'\'' | b'"') || (first == b';' && starts_line(offset)) {
            let closes =
                |&at: &usize| if first == b';' { starts_line(at) } else { is_blank(at + 1) };
            let mut marks =
                memchr::memchr_iter(first, &text[offset + 1..]).map(|at| offset + 1 + at);
            let end = marks.find(closes).unwrap_or(text.len());
            self.at = end + 1;
            return Some(Token { text: &text[offset + 1..end], offset, is_bare: false });
        }
        let mut end = offset + 1;
        while !is_blank(end) {
            end += 1;
        }
        self.at = end;
        Some(Token { text: &text[offset..end], offset, is_bare: true })
    }
}

fn starts_with(text: &[u8], prefix: &[u8]) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}
