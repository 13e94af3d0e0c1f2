//! NumPy's `.npy` container, read a piece at a time.
//!
//! The `npyz` crate allocates the length that a header claims and overflows on a false shape.

use std::io::{self, BufRead, Read, Write};

use crate::error::{excerpt, refuse};
use crate::limits::{self, MAX_UNPACKED_BYTES};
use crate::{Error, Real, Result};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

/// Real headers take about a hundred bytes.
const MAX_HEADER_BYTES: u64 = 1 << 16;

/// How many values are read at once, so that memory grows only as data arrives.
const PIECE: usize = 1 << 15;

/// An array whose header has been read.
pub(crate) struct Array<'a> {
    pub shape: Vec<usize>,
    pub fortran_order: bool,
    /// MATLAB has no vectors, and puts the graphs of a stack last.
    pub is_matlab: bool,
    /// The bytes that may follow the values.
    pub(super) padding: u64,
    pub(super) dtype: String,
    pub(super) reader: Box<dyn BufRead + 'a>,
}

/// Appends the values in some bytes.
type Decoder = fn(&[u8], &mut Vec<f64>);

impl<'a> Array<'a> {
    pub fn open(mut reader: Box<dyn BufRead + 'a>) -> Result<Self> {
        let mut start = [0; 8];
        read_exact(&mut reader, &mut start)?;
        let mut length = [0; 4];
        match start.split_at(MAGIC.len()) {
            (MAGIC, [1, _]) => read_exact(&mut reader, &mut length[..2])?,
            (MAGIC, [2 | 3, _]) => read_exact(&mut reader, &mut length)?,
            _ => refuse!("this is not a NumPy array of format version 1, 2 or 3"),
        }
        let length = u32::from_le_bytes(length).into();
        let mut header = vec![0; limits::check("bytes of header", length, MAX_HEADER_BYTES)?];
        read_exact(&mut reader, &mut header)?;
        let header = String::from_utf8_lossy(&header).replace('"', "'");
        let Some((dtype, fortran_order, shape)) = parse_header(&header) else {
            refuse!("the header {} does not describe a plain array", excerpt(header.trim_end()));
        };
        Ok(Self {
            shape,
            fortran_order,
            is_matlab: false,
            padding: 0,
            dtype: dtype.to_owned(),
            reader,
        })
    }

    /// Values in memory, in row-major order.
    pub fn of_values<T: Real>(shape: &[usize], values: &'a [T]) -> Self {
        let order = if cfg!(target_endian = "little") { '<' } else { '>' };
        let (dtype, reader) = (
            format!("{order}f{}", size_of::<T>()),
            Box::new(bytemuck::cast_slice::<T, u8>(values)),
        );
        Self {
            shape: shape.to_vec(),
            fortran_order: false,
            is_matlab: false,
            padding: 0,
            dtype,
            reader,
        }
    }

    #[cfg(feature = "mat")]
    pub(super) fn of_matlab(
        dtype: String,
        shape: Vec<usize>,
        reader: Box<dyn BufRead + 'a>,
    ) -> Self {
        Self { shape, fortran_order: true, is_matlab: true, padding: 0, dtype, reader }
    }

    pub(super) fn item_bytes(&self) -> Result<usize> {
        Ok(self.decoder()?.0)
    }

    /// The number of values. Fails unless they are real numbers, and within the limit on size.
    pub fn len(&self) -> Result<usize> {
        let size = self.item_bytes()?;
        let count = self.shape.iter().fold(1_u128, |count, &n| count.saturating_mul(n as u128));
        limits::check(
            "bytes once unpacked",
            count.saturating_mul(size as u128),
            MAX_UNPACKED_BYTES,
        )?;
        Ok(count as usize)
    }

    pub fn is_real(&self) -> bool {
        self.decoder().is_ok()
    }

    /// Whether the values start with little but zeros.
    pub fn starts_sparse(&mut self) -> Result<bool> {
        let start = self.reader.fill_buf()?;
        Ok(16 * start.iter().filter(|&&byte| byte != 0).count() <= start.len())
    }

    /// Whether the values are in the file as they are in memory.
    pub fn holds<T: Real>(&self) -> bool {
        cfg!(target_endian = "little") && self.dtype == format!("<f{}", size_of::<T>())
    }

    /// Replaces `values` by the next `count`, in the file's order.
    pub fn read<T: Real>(&mut self, count: usize, values: &mut Vec<T>) -> Result<()> {
        let (size, decode) = self.decoder()?;
        let (mut bytes, mut decoded, is_direct) = (Vec::new(), Vec::new(), self.holds::<T>());
        values.truncate(count);
        // Memory that is only set aside costs nothing, and a lack of it shows at once.
        limits::reserve(values, count - values.len())?;
        for start in (0..count).step_by(PIECE) {
            let end = count.min(start + PIECE);
            if values.len() < end {
                values.resize(end, T::default());
            }
            if is_direct {
                read_exact(&mut self.reader, bytemuck::cast_slice_mut(&mut values[start..end]))?;
                continue;
            }
            bytes.resize(size * (end - start), 0);
            read_exact(&mut self.reader, &mut bytes)?;
            decoded.clear();
            decode(&bytes, &mut decoded);
            values[start..end]
                .iter_mut()
                .zip(&decoded)
                .for_each(|(value, &read)| *value = T::from_f64(read));
        }
        Ok(())
    }

    pub fn read_to_end(mut self) -> Result<Vec<f64>> {
        let mut values = Vec::new();
        self.read(self.len()?, &mut values)?;
        self.finish().map(|()| values)
    }

    /// Reaches the end of the file, which is also where a packed one has its checksum checked.
    pub fn finish(&mut self) -> Result<()> {
        io::copy(&mut self.reader.by_ref().take(self.padding), &mut io::sink())?;
        if !self.reader.fill_buf()?.is_empty() {
            refuse!("there is more data than the array's shape, {:?}, holds", self.shape);
        }
        Ok(())
    }

    /// The text of an array that holds one short ASCII string.
    pub fn read_word(self) -> Result<String> {
        let mut bytes = Vec::new();
        self.reader.take(64).read_to_end(&mut bytes)?;
        Ok(bytes.into_iter().filter(|&byte| byte != 0).map(char::from).collect())
    }

    fn decoder(&self) -> Result<(usize, Decoder)> {
        let big_endian = self.dtype.starts_with('>');
        macro_rules! decoder {
            ($type:ty, $convert:expr) => {{
                const SIZE: usize = size_of::<$type>();
                let little: Decoder = |bytes, values| {
                    let items = bytes.as_chunks::<SIZE>().0.iter();
                    values.extend(items.map(|&item| <$type>::from_le_bytes(item)).map($convert));
                };
                let big: Decoder = |bytes, values| {
                    let items = bytes.as_chunks::<SIZE>().0.iter();
                    values.extend(items.map(|&item| <$type>::from_be_bytes(item)).map($convert));
                };
                (SIZE, if big_endian { big } else { little })
            }};
        }
        Ok(match self.dtype.trim_start_matches(['<', '>', '|', '=']) {
            "b1" => decoder!(u8, |x| f64::from(x != 0)),
            "u1" => decoder!(u8, f64::from),
            "u2" => decoder!(u16, f64::from),
            "u4" => decoder!(u32, f64::from),
            "u8" => decoder!(u64, |x| x as f64),
            "i1" => decoder!(i8, f64::from),
            "i2" => decoder!(i16, f64::from),
            "i4" => decoder!(i32, f64::from),
            "i8" => decoder!(i64, |x| x as f64),
            "f2" => decoder!(half::f16, f64::from),
            "f4" => decoder!(f32, f64::from),
            "f8" => decoder!(f64, |x| x),
            "O" => refuse!(
                "object dtype (pickle) is not supported; save a sparse matrix with \
                 scipy.sparse.save_npz, or a dense one as an array of numbers"
            ),
            "f12" | "f16" => refuse!(
                "long doubles differ from one processor to another; save the array with .astype(float)"
            ),
            _ => refuse!("the dtype is {}, but must be a real number type", excerpt(&self.dtype)),
        })
    }
}

/// Writes the header of a row-major array, for the values to follow.
pub(crate) fn write_header(
    writer: &mut impl Write,
    dtype: &str,
    shape: &[usize],
) -> io::Result<()> {
    let shape: String = shape.iter().map(|n| format!("{n},")).collect();
    let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape}), }}");
    // The values start at byte 128, as in NumPy's own files.
    writer.write_all(MAGIC)?;
    writer.write_all(&[1, 0, 118, 0])?;
    writeln!(writer, "{header:117}")
}

fn parse_header(header: &str) -> Option<(&str, bool, Vec<usize>)> {
    let value = |key| Some(header.split_once(key)?.1.trim_start().strip_prefix(':')?.trim_start());
    let dtype = value("'descr'")?.strip_prefix('\'')?.split_once('\'')?.0;
    let order =
        value("'fortran_order'").filter(|v| v.starts_with("True") || v.starts_with("False"))?;
    let sizes = value("'shape'")?.strip_prefix('(')?.split_once(')')?.0.split(',');
    let sizes = sizes.map(|size| size.trim().trim_end_matches('L')).filter(|size| !size.is_empty());
    Some((
        dtype,
        order.starts_with('T'),
        sizes.map(|size| size.parse().ok()).collect::<Option<_>>()?,
    ))
}

pub(super) fn read_exact(reader: &mut impl Read, bytes: &mut [u8]) -> Result<()> {
    reader.read_exact(bytes).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => {
            Error::malformed("truncated: the array ends before all that its header declares")
        }
        _ => error.into(),
    })
}
