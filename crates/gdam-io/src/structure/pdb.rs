//! The fixed columns of the PDB format.

use super::{Atom, Models, parse};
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
        let next_number = self.models.numbers.len() as i64 + 1;
        if line.starts_with(b"ATOM") || line.starts_with(b"HETATM") {
            // Simulation programs part their frames with END alone.
            let model = *self.current.get_or_insert_with(|| self.models.start(next_number));
            if line[0] == b'A' {
                self.atom(model, line)?;
            }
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
        if line.len() < 54 {
            refuse!("this ATOM record has {} columns, but its coordinates end at 54", line.len());
        }
        if line[12..16].trim_ascii() != b"CA" || line[17..20].trim_ascii() == b"CA" {
            return Ok(());
        }
        let atom = Atom {
            chain: line[21..22].trim_ascii(),
            number: &line[22..26],
            insertion: Some(line[26]).filter(|&code| code != b' '),
            is_alternative: line[16] != b' ',
            position: [&line[30..38], &line[38..46], &line[46..54]],
        };
        self.models.add(model, &atom)
    }
}
