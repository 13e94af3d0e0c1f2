//! The fixed columns of the PDB format.

use super::{Atom, Models, Residue, parse, parse_point};
use crate::error::refuse;
use crate::{Error, Result};

pub(super) fn read<'a>(text: &'a [u8], models: &mut Models<'a>) -> Result<()> {
    let mut reader = Reader { models, current: None, awaits_end: false };
    let mut start = 0;
    for end in memchr::memchr2_iter(b'\n', b'\r', text).chain([text.len()]) {
        reader.record(&text[start..end]).map_err(|error| error.at_offset(text, start))?;
        start = end + 1;
    }
    if reader.awaits_end {
        let error = Error::malformed("truncated: the last MODEL has no ENDMDL");
        return Err(error.at_offset(text, text.trim_ascii_end().len()));
    }
    Ok(())
}

struct Reader<'m, 'a> {
    models: &'m mut Models<'a>,
    current: Option<usize>,
    awaits_end: bool,
}

impl<'a> Reader<'_, 'a> {
    #[inline]
    fn record(&mut self, line: &'a [u8]) -> Result<()> {
        let next_number = self.models.count() as i64 + 1;
        if line.starts_with(b"ATOM") || line.starts_with(b"HETATM") {
            // Simulation programs part their frames with END alone.
            let model = *self.current.get_or_insert_with(|| self.models.start(next_number));
            self.atom(model, line)?;
        } else if let (true, Some(model)) = (line.starts_with(b"TER"), self.current) {
            self.models.end_chains(model);
        } else if let Some(rest) = line.strip_prefix(b"MODEL") {
            let number = rest.split(u8::is_ascii_whitespace).find(|field| !field.is_empty());
            let number = number.map_or(Ok(next_number), |field| parse(field, "model number"))?;
            (self.current, self.awaits_end) = (Some(self.models.start(number)), true);
        } else if line.starts_with(b"ENDMDL")
            || line.trim_ascii_end() == b"END"
            || line.starts_with(b"END ")
        {
            (self.current, self.awaits_end) = (None, false);
        }
        Ok(())
    }

    #[inline]
    fn atom(&mut self, model: usize, line: &'a [u8]) -> Result<()> {
        let is_hetero = line[0] == b'H';
        let field = |from: usize, to: usize| {
            line.get(from..to.min(line.len())).unwrap_or_default().trim_ascii()
        };
        let is_alpha = field(12, 16) == b"CA";
        if line.len() < 54 && (is_alpha || !is_hetero) {
            let (record, columns) = (if is_hetero { "HETATM" } else { "ATOM" }, line.len());
            refuse!("this {record} record has {columns} columns, but its coordinates end at 54");
        }
        if !is_alpha {
            return Ok(());
        }
        let (number, segment) = (&line[22..26], field(72, 76));
        // Some programs count their residues in these columns.
        let is_counter =
            line.get(75).is_some_and(u8::is_ascii_digit) && segment.iter().all(u8::is_ascii_digit);
        let atom = Atom {
            chain: field(21, 22),
            segment: if is_counter { b"" } else { segment },
            compound: field(17, 20),
            element: field(76, 78),
            residue: Residue {
                number: hybrid_36(number).map_or_else(|| parse(number, "residue number"), Ok)?,
                insertion: field(26, 27).first().copied().map(char::from),
            },
            is_hetero,
            is_alternative: line[16] != b' ',
            point: parse_point([&line[30..38], &line[38..46], &line[46..54]])?,
        };
        self.models.add(model, &atom)
    }
}

/// A number past 9999: four columns count on in base 36 from A000 to ZZZZ, and then from a000.
fn hybrid_36(field: &[u8]) -> Option<i32> {
    const PER_LETTER: i32 = 36 * 36 * 36;
    let first = match field[0] {
        b'A'..=b'Z' => 10_000,
        b'a'..=b'z' => 10_000 + 26 * PER_LETTER,
        _ => return None,
    };
    Some(first + i32::from_str_radix(str::from_utf8(field).ok()?, 36).ok()? - 10 * PER_LETTER)
}
