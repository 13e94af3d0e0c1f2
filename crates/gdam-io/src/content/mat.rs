//! MATLAB's files of versions 4 to 7: the real arrays in them, dense or sparse.
//!
//! Of the crates for this format, `matfile` reads no sparse matrix, and `matrw` panics on a damaged
//! file and unpacks every variable without a limit. Here only the chosen one is unpacked.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::ZlibDecoder;

use super::array::read_exact;
use super::npz::{expand, indices_of, sparse};
use super::variables::choose_array;
use super::{Array, Content};
use crate::error::{excerpt, refuse};
use crate::limits::{self, MAX_EDGES, MAX_NODES};
use crate::source::Unpacking;
use crate::{Error, ReadOptions, Result};

const HEADER_BYTES: usize = 128;
const MATRIX: u32 = 14;
const COMPRESSED: u32 = 15;
const SPARSE_CLASS: u8 = 5;
const COMPLEX_FLAG: u32 = 1 << 11;
const LOGICAL_FLAG: u32 = 1 << 9;

/// Names and shapes take some tens of bytes.
const MAX_LABEL_BYTES: u64 = 1 << 12;
const MAX_VARIABLES: u64 = 100_000;

pub(super) fn open<'a>(file: &'a [u8], options: &ReadOptions) -> Result<Content<'a>> {
    let order = match file.get(HEADER_BYTES - 2..HEADER_BYTES) {
        Some(b"IM") => '<',
        Some(b"MI") => '>',
        _ => return open_version_4(file, options),
    };
    let (mut rest, mut elements, mut arrays) = (&file[HEADER_BYTES..], Vec::new(), Vec::new());
    while !rest.is_empty() {
        let (_, length) = Elements { reader: Box::new(rest), order }.tag()?;
        let (element, after) = rest.split_at_checked(8 + length as usize).ok_or_else(truncated)?;
        // What has no name is the workspace of a function or an object.
        if let Some(found) = Variable::open(element, order)?.filter(|found| !found.name.is_empty())
        {
            limits::check("variables", arrays.len() as u128 + 1, MAX_VARIABLES)?;
            let shape = if found.is_real() { found.shape } else { Vec::new() };
            arrays.push((found.name, shape));
            elements.push(element);
        }
        rest = after;
    }
    Variable::open(elements[choose_array(arrays, options)?], order)?.ok_or_else(truncated)?.read()
}

/// A variable whose values are still to be read.
struct Variable<'a> {
    name: String,
    shape: Vec<usize>,
    flags: u32,
    rest: Elements<'a>,
}

impl<'a> Variable<'a> {
    fn open(element: &'a [u8], order: char) -> Result<Option<Self>> {
        let mut rest = Elements { reader: Box::new(element), order };
        let mut tag = rest.tag()?;
        if tag.0 == COMPRESSED {
            rest.reader = Box::new(BufReader::new(Unpacking(ZlibDecoder::new(rest.reader))));
            tag = rest.tag()?;
        }
        if tag.0 != MATRIX || tag.1 == 0 {
            return Ok(None);
        }
        let flags = rest.numbers(MAX_LABEL_BYTES)?.first().map_or(0, |&flags| flags as u32);
        // An object, such as a table or a graph, has its name where others have their shape.
        let has_shape = flags as u8 != 17;
        let shape = if has_shape {
            indices_of("the shape", rest.numbers(MAX_LABEL_BYTES)?)?
        } else {
            Vec::new()
        };
        let name =
            rest.numbers(MAX_LABEL_BYTES)?.into_iter().map(|code| char::from(code as u8)).collect();
        Ok(Some(Self { name, shape, flags, rest }))
    }

    fn is_real(&self) -> bool {
        (SPARSE_CLASS..=15).contains(&(self.flags as u8)) && self.flags & COMPLEX_FLAG == 0
    }

    fn read(mut self) -> Result<Content<'a>> {
        if !self.is_real() {
            refuse!(
                "{} is not an array of real numbers; save the matrix as a variable of its own",
                excerpt(&self.name)
            );
        }
        if self.flags as u8 != SPARSE_CLASS {
            let (array, bytes) = self.rest.array()?;
            let array = Array { shape: self.shape, ..array };
            if array.len()? as u64 * array.item_bytes()? as u64 != bytes {
                refuse!("{} has {bytes} bytes, which do not fit its shape", excerpt(&self.name));
            }
            return Ok(Content::Dense(array));
        }
        let n = square(&self.shape)?;
        let mut rows = indices_of("the rows", self.rest.numbers(8 * MAX_EDGES)?)?;
        let starts = indices_of("the columns", self.rest.numbers(8 * MAX_NODES + 8)?)?;
        // There may be room for more entries than are in use.
        let count =
            starts.last().copied().filter(|&count| count <= rows.len()).ok_or_else(truncated)?;
        rows.truncate(count);
        // MATLAB writes truth values as bytes, whatever type it gives them.
        let values = match self.flags & LOGICAL_FLAG {
            0 => self.rest.numbers(8 * MAX_EDGES)?,
            _ => limits::filled(1.0, count)?,
        };
        io::copy(&mut self.rest.reader, &mut io::sink())?;
        if values.len() < count {
            return Err(truncated());
        }
        Ok(sparse(n, rows, expand(&starts, n, count)?, values))
    }
}

/// A run of elements, each a tag and then data that is padded to eight bytes.
struct Elements<'a> {
    reader: Box<dyn BufRead + 'a>,
    order: char,
}

impl<'a> Elements<'a> {
    fn word(&mut self) -> Result<u32> {
        let mut bytes = [0; 4];
        read_exact(&mut self.reader, &mut bytes)?;
        Ok(if self.order == '<' { u32::from_le_bytes(bytes) } else { u32::from_be_bytes(bytes) })
    }

    /// The type and the length of the next element. One of up to four bytes has both in one word.
    fn tag(&mut self) -> Result<(u32, u32)> {
        match self.word()? {
            word if word >> 16 > 0 => Ok((word & 0xffff | 1 << 31, word >> 16)),
            kind => Ok((kind, self.word()?)),
        }
    }

    /// The type of the next element as NumPy names it, its length, and the padding after it.
    fn data(&mut self) -> Result<(String, u64, u64)> {
        const TYPES: [&str; 17] = [
            "", "i1", "u1", "i2", "u2", "i4", "u4", "f4", "", "f8", "", "", "i8", "u8", "", "",
            "u1",
        ];
        let (kind, length) = self.tag()?;
        let unit = if kind >> 31 == 1 { 4 } else { 8 };
        match TYPES.get((kind & 0xffff) as usize).filter(|name| !name.is_empty()) {
            Some(name) => {
                let length = u64::from(length);
                Ok((
                    format!("{}{name}", self.order),
                    length,
                    length.next_multiple_of(unit) - length,
                ))
            }
            None => refuse!("the file is damaged: numbers cannot have the type {}", kind & 0xffff),
        }
    }

    fn numbers(&mut self, max_bytes: u64) -> Result<Vec<f64>> {
        let (dtype, length, padding) = self.data()?;
        let bytes = limits::check("bytes in a part of a variable", length.into(), max_bytes)?;
        let mut array =
            Array::of_matlab(dtype, Vec::new(), Box::new(self.reader.by_ref().take(length)));
        array.shape.push(bytes / array.item_bytes()?);
        let numbers = array.read_to_end()?;
        io::copy(&mut self.reader.by_ref().take(padding), &mut io::sink())?;
        Ok(numbers)
    }

    /// The last element, to be read piece by piece, and its length.
    fn array(mut self) -> Result<(Array<'a>, u64)> {
        let (dtype, length, padding) = self.data()?;
        Ok((Array { padding, ..Array::of_matlab(dtype, Vec::new(), self.reader) }, length))
    }
}

/// Version 4 has five numbers, the name and the values for each variable, and no other header.
fn open_version_4<'a>(mut rest: &'a [u8], options: &ReadOptions) -> Result<Content<'a>> {
    let mut variables = Vec::new();
    while !rest.is_empty() {
        let order =
            if rest.starts_with(&[0, 0]) && rest.get(2..4) != Some(&[0, 0]) { '>' } else { '<' };
        let mut header = Elements { reader: Box::new(rest), order };
        let mut word = || header.word().map(|word| word as usize);
        let (kind, shape, is_complex, name_bytes) =
            (word()?, vec![word()?, word()?], word()? > 0, word()?);
        let Some(dtype) = ["f8", "f4", "i4", "i2", "u2", "u1"].get(kind / 10 % 100) else {
            refuse!("this is not a MATLAB file of version 4 to 7");
        };
        let (name, values) = rest[20..].split_at_checked(name_bytes).ok_or_else(truncated)?;
        let mut array = Array::of_matlab(format!("{order}{dtype}"), shape, Box::new(io::empty()));
        let bytes = array.len()? * array.item_bytes()? * (1 + usize::from(is_complex));
        let (values, after) = values.split_at_checked(bytes).ok_or_else(truncated)?;
        (array.reader, rest) = (Box::new(values), after);
        // The last digit is 0 for numbers, 1 for text and 2 for the triples of a sparse matrix.
        let is_sparse = kind % 10 == 2 && array.shape[1] == 3;
        if is_sparse || (kind % 10 == 0 && !is_complex) {
            limits::check("variables", variables.len() as u128 + 1, MAX_VARIABLES)?;
            variables.push((String::from_utf8_lossy(name).replace('\0', ""), is_sparse, array));
        }
    }
    let shape = |is_sparse, array: &Array| if is_sparse { vec![2, 2] } else { array.shape.clone() };
    let arrays =
        variables.iter().map(|(name, is_sparse, array)| (name.clone(), shape(*is_sparse, array)));
    let (_, is_sparse, array) = variables.swap_remove(choose_array(arrays.collect(), options)?);
    if !is_sparse {
        return Ok(Content::Dense(array));
    }
    // Rows, columns and values, from 1. The last triple is the shape.
    let mut rows = array.read_to_end()?;
    let values = rows.split_off(rows.len() / 3 * 2);
    let columns = rows.split_off(rows.len() / 2);
    let from_zero = |list: Vec<f64>| {
        indices_of("an index", list.into_iter().map(|index| index - 1.0).collect())
    };
    let (mut rows, mut columns) = (from_zero(rows)?, from_zero(columns)?);
    let shape: Vec<_> =
        rows.pop().into_iter().chain(columns.pop()).map(|last| last.saturating_add(1)).collect();
    Ok(sparse(square(&shape)?, rows, columns, values))
}

fn square(shape: &[usize]) -> Result<usize> {
    match *shape {
        [rows, columns] if rows == columns => Ok(rows),
        _ => refuse!("the matrix has shape {shape:?}, but must be square"),
    }
}

fn truncated() -> Error {
    Error::malformed("truncated or damaged: a variable ends before all that it declares")
}
