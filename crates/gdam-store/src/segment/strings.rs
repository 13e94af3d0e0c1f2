//! Numbered strings of bytes, with a hash table that is searched where it lies.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::Result;
use crate::part::{OUT_OF_BOUNDS, Part, Sink};

const VACANT: u32 = u32::MAX;

/// The size of a table of strings.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Shape {
    pub count: u32,
    text_bytes: u64,
}

impl Shape {
    /// The end of each string, the hash table and the text.
    pub fn bytes(self) -> u64 {
        let count = u64::from(self.count);
        self.text_bytes.saturating_add(8 * count + 4 * slot_count(count))
    }
}

/// At most half of them are taken.
fn slot_count(strings: u64) -> u64 {
    (2 * strings).next_power_of_two()
}

fn hash(string: &[u8]) -> u64 {
    xxh3_64(string)
}

/// The slots in which a string may be, in order.
fn probes(hash: u64, slots: usize) -> impl Iterator<Item = usize> {
    (0..slots).map(move |step| (hash as usize).wrapping_add(step) & (slots - 1))
}

/// A string and its hash, to be looked up in several tables.
#[derive(Clone, Copy)]
pub struct Key<'a>(&'a [u8], u64);

impl<'a> Key<'a> {
    pub fn new(string: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self(string.as_ref(), hash(string.as_ref()))
    }
}

/// A table that starts at `start` of `part`, and lies within it.
#[derive(Clone, Copy)]
pub struct Strings<'a> {
    pub part: &'a Part,
    pub start: usize,
    pub shape: Shape,
}

impl<'a> Strings<'a> {
    pub fn get(self, number: usize) -> Result<&'a [u8]> {
        if number >= self.shape.count as usize {
            return Err(self.part.damaged(OUT_OF_BOUNDS));
        }
        let end_of = |number| self.part.item(self.start, number).map(u64::from_le_bytes);
        let (start, end) = (number.checked_sub(1).map_or(Ok(0), end_of)?, end_of(number)?);
        if start > end || end > self.shape.text_bytes {
            return Err(self.part.damaged(OUT_OF_BOUNDS));
        }
        let text = self.start + (self.shape.bytes() - self.shape.text_bytes) as usize;
        self.part.get(text + start as usize..text + end as usize)
    }

    pub fn name(self, number: usize) -> Result<&'a str> {
        str::from_utf8(self.get(number)?).map_err(|_| self.part.damaged("a name is not UTF-8"))
    }

    /// The highest number that the string has.
    pub fn find(self, Key(string, hash): Key) -> Result<Option<usize>> {
        let slots = self.start + 8 * self.shape.count as usize;
        for slot in probes(hash, slot_count(self.shape.count.into()) as usize) {
            match u32::from_le_bytes(self.part.item(slots, slot)?) {
                VACANT => return Ok(None),
                number if self.get(number as usize)? == string => return Ok(Some(number as usize)),
                _ => {}
            }
        }
        Err(self.part.damaged("one of its hash tables is full"))
    }
}

/// A table that is still growing.
#[derive(Default)]
pub struct StringsWriter {
    ends: Vec<u64>,
    slots: Vec<u32>,
    text: Vec<u8>,
}

impl StringsWriter {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn find(&self, key: Key) -> Option<usize> {
        let number = self.slots[self.slot_of(key)?];
        (number != VACANT).then_some(number as usize)
    }

    pub fn push(&mut self, string: &[u8]) -> usize {
        self.text.extend_from_slice(string);
        self.ends.push(self.text.len() as u64);
        let (number, slots) = (self.len() - 1, slot_count(self.len() as u64) as usize);
        let grows = slots != self.slots.len();
        if grows {
            self.slots.clear();
            self.slots.resize(slots, VACANT);
        }
        for number in if grows { 0 } else { number }..=number {
            if let Some(slot) = self.slot_of(Key::new(self.get(number))) {
                self.slots[slot] = number as u32;
            }
        }
        number
    }

    pub fn find_or_push(&mut self, key: Key) -> usize {
        self.find(key).unwrap_or_else(|| self.push(key.0))
    }

    pub fn write(self, sink: &mut dyn Sink) -> Result<Shape> {
        let slots = if self.slots.is_empty() { &[VACANT] } else { &self.slots[..] };
        self.ends.iter().try_for_each(|end| sink.write(&end.to_le_bytes()))?;
        slots.iter().try_for_each(|slot| sink.write(&slot.to_le_bytes()))?;
        sink.write(&self.text)?;
        Ok(Shape { count: self.len() as u32, text_bytes: self.text.len() as u64 })
    }

    fn get(&self, number: usize) -> &[u8] {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[number] as usize]
    }

    /// Where the string is, or would go. `None` while the table is empty.
    fn slot_of(&self, Key(string, hash): Key) -> Option<usize> {
        let suits = |number| number == VACANT || self.get(number as usize) == string;
        probes(hash, self.slots.len()).find(|&slot| suits(self.slots[slot]))
    }
}
