//! A Parquet file, of which only the columns that are asked for are decoded.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bytes::Bytes;
use foldhash::HashMap;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::reader::get_typed_column_reader;
use parquet::data_type::{
    BoolType, ByteArrayType, DataType, DoubleType, FixedLenByteArrayType, FloatType, Int32Type,
    Int64Type, Int96Type,
};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescriptor;

use crate::error::{excerpt, refuse};
use crate::limits::{self, MAX_NODES};
use crate::table::{Column, Columnar};
use crate::{Error, Result};

/// How many cells are decoded at once.
const BATCH: usize = 1 << 13;

/// What pandas calls an index that has no name.
const INDEX: &str = "__index_level_0__";

pub(super) struct File {
    reader: SerializedFileReader<Bytes>,
    /// The columns that hold one value in each row, with an index first, as a text file has it.
    leaves: Vec<usize>,
}

impl File {
    pub fn open(bytes: Vec<u8>) -> Result<Self> {
        let reader = guarded(|| Ok(SerializedFileReader::new(Bytes::from(bytes))?))?;
        let columns = reader.metadata().file_metadata().schema_descr().columns();
        let mut leaves: Vec<_> =
            (0..columns.len()).filter(|&leaf| columns[leaf].max_rep_level() == 0).collect();
        let mut notes =
            reader.metadata().file_metadata().key_value_metadata().into_iter().flatten();
        let pandas = notes.find(|note| note.key == "pandas").and_then(|note| note.value.as_deref());
        let indices =
            pandas.and_then(|json| json.split_once("\"index_columns\":")?.1.split(']').next());
        let is_index =
            |name: &str| indices.is_some_and(|list| list.contains(&format!("\"{name}\"")));
        leaves.sort_by_cached_key(|&leaf| !is_index(columns[leaf].name()));
        Ok(Self { reader, leaves })
    }

    fn descriptor(&self, leaf: usize) -> &ColumnDescriptor {
        &self.reader.metadata().file_metadata().schema_descr().columns()[leaf]
    }

    /// What `convert` makes of each of the first `rows` cells, or `missing`.
    fn cells<T: DataType, Cell: Copy>(
        &self,
        leaf: usize,
        rows: usize,
        missing: Cell,
        mut convert: impl FnMut(&T::T) -> Result<Cell>,
    ) -> Result<Vec<Cell>> {
        let present = self.descriptor(leaf).max_def_level();
        let (mut cells, mut levels, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for group in 0..self.reader.num_row_groups() {
            let mut reader = get_typed_column_reader::<T>(
                self.reader.get_row_group(group)?.get_column_reader(leaf)?,
            );
            // Each turn reads a cell or ends the group.
            while cells.len() < rows {
                levels.clear();
                values.clear();
                let wanted = BATCH.min(rows - cells.len());
                let (read, ..) =
                    reader.read_records(wanted, Some(&mut levels), None, &mut values)?;
                if read == 0 {
                    break;
                }
                limits::reserve(&mut cells, read)?;
                levels.resize(read, present);
                let mut values = values.iter();
                for &level in &levels {
                    let value = if level == present { values.next() } else { None };
                    cells.push(value.map_or(Ok(missing), &mut convert)?);
                }
            }
            if cells.len() == rows {
                return Ok(cells);
            }
        }
        refuse!("the Parquet file is damaged: a column has {} of its {rows} rows", cells.len())
    }

    fn numbers<T: DataType>(
        &self,
        leaf: usize,
        rows: usize,
        number: impl Fn(&T::T) -> f64,
    ) -> Result<Column> {
        self.cells::<T, _>(leaf, rows, f64::NAN, |value| Ok(number(value))).map(Column::Numbers)
    }

    fn times<T: DataType>(
        &self,
        leaf: usize,
        rows: usize,
        time: impl Fn(&T::T) -> i64,
    ) -> Result<Column> {
        self.cells::<T, _>(leaf, rows, i64::MIN, |value| Ok(time(value))).map(Column::Times)
    }

    /// Integers are often names, which may have more digits than a float.
    fn integers<T: DataType>(
        &self,
        leaf: usize,
        rows: usize,
        integer: impl Fn(&T::T) -> i128,
    ) -> Result<Column> {
        let (mut known, mut values) = (HashMap::default(), Vec::new());
        let codes = self.cells::<T, _>(leaf, rows, u32::MAX, |value| {
            let value = integer(value);
            if let Some(&code) = known.get(&value) {
                return Ok(code);
            }
            let code = push_value(&mut values, value.to_string())?;
            known.insert(value, code);
            Ok(code)
        })?;
        Ok(Column::Coded { codes, values })
    }

    fn texts<T: DataType>(
        &self,
        leaf: usize,
        rows: usize,
        bytes: impl Fn(&T::T) -> &[u8],
    ) -> Result<Column> {
        let (mut known, mut values) = (HashMap::<Box<[u8]>, _>::default(), Vec::new());
        let is_uuid = matches!(self.descriptor(leaf).logical_type_ref(), Some(LogicalType::Uuid));
        let codes = self.cells::<T, _>(leaf, rows, u32::MAX, |value| {
            let value = bytes(value);
            if let Some(&code) = known.get(value) {
                return Ok(code);
            }
            let text = match str::from_utf8(value) {
                Ok(text) if !is_uuid => text.to_owned(),
                _ => hexadecimal(value, is_uuid),
            };
            let code = push_value(&mut values, text)?;
            known.insert(value.into(), code);
            Ok(code)
        })?;
        Ok(Column::Coded { codes, values })
    }

    fn decode(&self, leaf: usize, rows: usize) -> Result<Column> {
        use ConvertedType::{DATE, DECIMAL, TIMESTAMP_MICROS, TIMESTAMP_MILLIS, UINT_32, UINT_64};
        let column = self.descriptor(leaf);
        let scale = || 10_f64.powi(column.type_scale());
        let decimal = |bytes: &[u8]| signed(bytes) as f64 / scale();
        let unit = match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Timestamp(time)), _) => Some(time.unit),
            (_, TIMESTAMP_MILLIS) => Some(TimeUnit::MILLIS),
            (_, TIMESTAMP_MICROS) => Some(TimeUnit::MICROS),
            _ => None,
        };
        let is_half = matches!(column.logical_type_ref(), Some(LogicalType::Float16));
        match (column.physical_type(), column.converted_type()) {
            (Type::BOOLEAN, _) => self.numbers::<BoolType>(leaf, rows, |&x| x.into()),
            (Type::FLOAT, _) => self.numbers::<FloatType>(leaf, rows, |&x| x.into()),
            (Type::DOUBLE, _) => self.numbers::<DoubleType>(leaf, rows, |&x| x),
            (Type::INT32, DATE) => self
                .times::<Int32Type>(leaf, rows, |&x| i64::from(x).saturating_mul(86_400_000_000)),
            (Type::INT32, DECIMAL) => {
                self.numbers::<Int32Type>(leaf, rows, |&x| f64::from(x) / scale())
            }
            (Type::INT32, UINT_32) => {
                self.integers::<Int32Type>(leaf, rows, |&x| (x as u32).into())
            }
            (Type::INT32, _) => self.integers::<Int32Type>(leaf, rows, |&x| x.into()),
            (Type::INT64, _) if let Some(unit) = unit => {
                self.times::<Int64Type>(leaf, rows, |&x| match unit {
                    TimeUnit::MILLIS => x.saturating_mul(1000),
                    TimeUnit::MICROS => x,
                    TimeUnit::NANOS => x.div_euclid(1000),
                })
            }
            (Type::INT64, DECIMAL) if column.type_scale() != 0 => {
                self.numbers::<Int64Type>(leaf, rows, |&x| x as f64 / scale())
            }
            (Type::INT64, UINT_64) => {
                self.integers::<Int64Type>(leaf, rows, |&x| (x as u64).into())
            }
            (Type::INT64, _) => self.integers::<Int64Type>(leaf, rows, |&x| x.into()),
            (Type::INT96, _) => self.times::<Int96Type>(leaf, rows, |x| x.to_micros()),
            (Type::BYTE_ARRAY, DECIMAL) => {
                self.numbers::<ByteArrayType>(leaf, rows, |x| decimal(x.data()))
            }
            (Type::BYTE_ARRAY, _) => self.texts::<ByteArrayType>(leaf, rows, |x| x.data()),
            (_, DECIMAL) if column.type_scale() == 0 => {
                self.integers::<FixedLenByteArrayType>(leaf, rows, |x| signed(x.data()))
            }
            (_, DECIMAL) => {
                self.numbers::<FixedLenByteArrayType>(leaf, rows, |x| decimal(x.data()))
            }
            _ if is_half => self.numbers::<FixedLenByteArrayType>(leaf, rows, |x| {
                x.data()
                    .first_chunk()
                    .map_or(f64::NAN, |&bytes| half::f16::from_le_bytes(bytes).into())
            }),
            _ => self.texts::<FixedLenByteArrayType>(leaf, rows, |x| x.data()),
        }
    }
}

impl Columnar for File {
    fn names(&self) -> Vec<String> {
        let name = |&leaf: &usize| self.descriptor(leaf).path().string();
        self.leaves
            .iter()
            .map(name)
            .map(|name| if name == INDEX { String::new() } else { name })
            .collect()
    }

    fn rows(&self) -> Result<usize> {
        let rows = self.reader.metadata().file_metadata().num_rows();
        limits::check("rows", rows as u128, limits::MAX_EDGES)
    }

    fn column(&self, place: usize, rows: usize) -> Result<Cow<'_, Column>> {
        let leaf = self.leaves[place];
        let name = format!(", in column {}", excerpt(self.descriptor(leaf).name()));
        guarded(|| self.decode(leaf, rows))
            .map(Cow::Owned)
            .map_err(|error| error.advising(name.into()))
    }
}

/// A big-endian integer of any length, in two's complement.
fn signed(bytes: &[u8]) -> i128 {
    let sign = bytes.first().map_or(0, |&first| i128::from(first as i8 >> 7));
    bytes.iter().fold(sign, |number, &byte| number << 8 | i128::from(byte))
}

fn hexadecimal(bytes: &[u8], is_uuid: bool) -> String {
    let dash = |at| if is_uuid && [4, 6, 8, 10].contains(&at) { "-" } else { "" };
    bytes.iter().enumerate().map(|(at, byte)| format!("{}{byte:02x}", dash(at))).collect()
}

fn push_value(values: &mut Vec<String>, value: String) -> Result<u32> {
    let code =
        limits::check("distinct values in a column", values.len() as u128 + 1, MAX_NODES)? - 1;
    values.push(value);
    Ok(code as u32)
}

/// The library meets some damage with a panic.
fn guarded<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| refuse!("the Parquet file is damaged"))
}

impl From<ParquetError> for Error {
    fn from(error: ParquetError) -> Self {
        let cause = error.to_string();
        Self::malformed(match cause.contains("brotli") {
            true => {
                "this Parquet file is packed with Brotli; save it with snappy, zstd or gzip".into()
            }
            false => format!("the Parquet file is truncated or damaged ({})", cause.escape_debug()),
        })
    }
}
