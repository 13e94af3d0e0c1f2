//! The flag that says how to write graphs.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use clap::Args;
use gdam::{Entry, Job, Output};
use gdam_io::Format;
pub use gdam_io::Protected;

use crate::values::one_of;

#[derive(Args)]
pub struct Writing {
    /// The format to write graphs in [default: by the extension, or csv]
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<Format>(Format::NAMES.iter().copied()))]
    to: Option<Format>,
}

impl Writing {
    /// Where to write, and how.
    pub fn to<'a>(&self, path: &'a Path, protected: &Protected<'a>) -> Output<'a> {
        Output { path, format: self.to, inputs: protected.0 }
    }

    /// Writes to a file, a folder or, for `-`, to `out`.
    pub fn write(
        &self,
        path: &Path,
        entries: Vec<Entry>,
        protected: &Protected,
        out: &mut impl Write,
        job: &Job,
    ) -> Result<()> {
        let output = self.to(path, protected);
        if path.as_os_str() == "-" {
            return Ok(out.write_all(&output.encode(entries, job)?)?);
        }
        Ok(output.write(entries, job)?)
    }
}
