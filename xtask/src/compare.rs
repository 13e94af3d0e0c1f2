//! `cargo xtask compare`: sets gdam beside its peers, on the same inputs in the same run.
//!
//! The peers are Python's, so the cases are in `benches/compare`. Each group gets a process and a
//! folder of its own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf, absolute};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use gdam_plot::Table;
use serde::Serialize;
use serde_json::json;

use crate::repository::{fill, in_repository, read, write};

const PAGES: [&str; 3] = ["README.md", "docs/accuracy.md", "docs/performance.md"];

/// Settings meant for other programs must not slow either side down.
const UNSET: [&str; 5] = [
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "RAYON_NUM_THREADS",
];

const AVX2_ONLY: [(&str, &str); 4] = [
    ("GDAM_AVX2_ONLY", "1"),
    ("OPENBLAS_CORETYPE", "Haswell"),
    ("NPY_DISABLE_CPU_FEATURES", "X86_V4 AVX512_ICL AVX512_SPR"),
    ("FAISS_OPT_LEVEL", "AVX2"),
];

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
enum Group {
    /// Right answers and verdicts on ten real tasks; needs --data
    Accuracy,
    /// Recall among 10,000 weighted graphs, and from the real stores without signs
    Search,
    /// Those 10,000 again, with AVX-512 switched off on both sides
    Avx2,
    /// Stores of correlation matrices: the fit, queries, eval and the file's size
    Signed,
    /// The operator norm, spectra and the whole SBM experiment
    Norms,
    /// check, audit and complete
    Questions,
    /// Reading files
    Read,
    /// Changing and asking a store of 200,000 graphs
    Store,
    /// From 100,000 graphs to a million; needs 10 GB of disk
    Million,
}

#[derive(Args)]
pub struct Options {
    /// What to compare [default: all but million]
    #[arg(value_name = "GROUP")]
    groups: Vec<Group>,
    /// The folder that holds identity/, fmri/ and pdb/
    #[arg(long, value_name = "DIR", env = "GDAM_DATA")]
    data: Option<PathBuf>,
    /// A Python that has benches/requirements.txt and gdam [default: one set up in target/peers]
    #[arg(long, value_name = "PROGRAM", env = "GDAM_PYTHON")]
    python: Option<PathBuf>,
    /// The gdam command to time [default: a release build]
    #[arg(long, value_name = "PROGRAM")]
    command: Option<PathBuf>,
    /// An earlier gdam command, to set the readers and a signed store's recall beside
    #[arg(long, value_name = "PROGRAM")]
    baseline: Option<PathBuf>,
    /// The seed of the synthetic graphs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Time each case once, at a fiftieth of its size, only to see that it runs
    #[arg(long)]
    quick: bool,
    /// Also rewrite these groups' tables in the README and docs/
    #[arg(long, requires = "data", conflicts_with_all = ["quick", "seed"])]
    docs: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let python = options.python.as_deref().map_or_else(install_peers, program)?;
    let (budget, scale) = if options.quick { (0.001, 0.02) } else { (1.5, 1.0) };
    let mut settings = json!({
        "command": options.command.as_deref().map_or_else(build_command, program)?,
        "baseline": options.baseline.as_deref().map(program).transpose()?,
        "xtask": std::env::current_exe()?,
        "data": options.data.as_deref().map(absolute).transpose()?,
        "budget": budget,
        "scale": scale,
        "seed": options.seed,
    });
    let is_wanted = |group: &&Group| match options.groups[..] {
        [] => **group != Group::Million,
        _ => options.groups.contains(group),
    };
    for &group in Group::value_variants().iter().filter(is_wanted) {
        settings["group"] = json!(group);
        let folder = tempfile::tempdir()?;
        let mut command = Command::new(&python);
        command.arg("-B").arg(in_repository("benches/compare")).arg(settings.to_string());
        UNSET.iter().fold(command.current_dir(&folder), Command::env_remove);
        if group == Group::Avx2 {
            command.envs(AVX2_ONLY);
        }
        let tables: BTreeMap<String, Vec<Vec<String>>> =
            serde_json::from_slice(&output(&mut command)?)?;
        for (name, rows) in tables {
            let table = Table::new(&rows[0]).rows(&rows[1..]).to_markdown();
            // A summary only repeats rows for the README.
            if !name.ends_with("-summary") {
                println!("\n{name}\n\n{table}");
            }
            if options.docs {
                publish(&name, &table)?;
            }
        }
    }
    Ok(())
}

/// Puts a table in whichever page has its markers.
fn publish(name: &str, table: &str) -> Result<()> {
    for path in PAGES.map(in_repository) {
        if let Some(page) = fill(&read(&path)?, name, table) {
            return write(&path, &page);
        }
    }
    eprintln!("No page has markers for the table {name:?}");
    Ok(())
}

/// The cases run in another folder. A bare name is for the shell's search path.
fn program(path: &Path) -> Result<PathBuf> {
    Ok(if path.components().count() > 1 { absolute(path)? } else { path.to_owned() })
}

fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(output.stdout)
}

fn build_command() -> Result<PathBuf> {
    let target = in_repository("target");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--package", "gdam-cli", "--target-dir"]).arg(&target);
    output(cargo.current_dir(in_repository("xtask")))?;
    Ok(target.join("release/gdam"))
}

fn install_peers() -> Result<PathBuf> {
    let environment = in_repository("target/peers");
    let python = environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    eprintln!("Installing the peers and gdam's Python package in {}", environment.display());
    output(Command::new("python3").args(["-m", "venv"]).arg(&environment))?;
    let packages = ["benches/requirements.txt", "crates/gdam-py"].map(in_repository);
    let install = ["-m", "pip", "install", "--quiet", "--requirement"];
    output(Command::new(&python).args(install).args(packages))?;
    Ok(python)
}
