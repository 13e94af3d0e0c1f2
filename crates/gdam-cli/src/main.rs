//! The `gdam` command: store your own graphs and recall them.

mod commands;
mod outputs;
mod reading;
mod terminal;
mod values;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use gdam::Job;

use self::commands::{
    audit, check, compare, complete, convert, distances, edit, eval, export, inspect, list, recall,
};

const EXAMPLES: &str = "\
Examples:
  gdam build air.gdam flights.csv.gz --by carrier --source origin --target dest --where 'month<=6'
  gdam recall air.gdam flights.csv.gz --where month=12 --where 'day<=7' --drop-unknown

Exit status: 0 when the command ran, whatever the verdicts; 1 for bad input; 2 for bad usage;
3 when `check --fail-above` finds an unusual graph.";

/// An associative memory for graphs: store many over the same nodes, then give it a noisy or
/// partial one to learn which it is and what it should look like.
#[derive(Parser)]
#[command(name = "gdam", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print only results and errors: no notes, progress or summary of a change
    #[arg(long, short, global = true)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Make a store from files of graphs
    Build(edit::Build),
    /// Add graphs to a store, which is made if it is missing
    Add(edit::Add),
    /// Take graphs out of a store
    Remove(edit::Remove),
    /// Switch a store to another geometry
    Set(edit::Set),
    /// Give back the space of removed graphs, and fit the store afresh
    Compact(edit::Compact),
    /// Check every byte of a store
    Verify(list::Verify),
    /// Show what a store holds and how it reads queries
    List(list::List),
    /// Write stored graphs to files
    Export(export::Export),
    /// Find the stored graph that each query is, and recall it
    Recall(recall::Recall),
    /// Say how unusual each query is, and what changed
    Check(check::Check),
    /// Estimate the edges at each query's unseen nodes
    Complete(complete::Complete),
    /// Find the duplicates, wrong labels, missing nodes and outliers in a store
    Audit(audit::Audit),
    /// Print the distances between the stored graphs, or from queries to them
    Distances(distances::Distances),
    /// Measure how well each geometry recalls, and how often the verdicts err
    Eval(eval::Eval),
    /// Measure how far apart two graphs are, and what changed
    Compare(compare::Compare),
    /// Show how files are read
    Inspect(inspect::Inspect),
    /// Write graphs in another format
    Convert(convert::Convert),
    /// Print the script that completes gdam's commands and flags in a shell
    Completions { shell: Shell },
}

impl Command {
    fn run(self, out: &mut impl Write, job: &Job) -> Result<ExitCode> {
        match self {
            Self::Build(build) => build.run(out, job)?,
            Self::Add(add) => add.run(out, job)?,
            Self::Remove(remove) => remove.run(out, job)?,
            Self::Set(set) => set.run(out, job)?,
            Self::Compact(compact) => compact.run(out, job)?,
            Self::Verify(verify) => verify.run(out, job)?,
            Self::List(list) => list.run(out)?,
            Self::Export(export) => export.run(out, job)?,
            Self::Recall(recall) => recall.run(out, job)?,
            Self::Check(check) => return check.run(out, job),
            Self::Complete(complete) => complete.run(out, job)?,
            Self::Audit(audit) => audit.run(out, job)?,
            Self::Distances(distances) => distances.run(out, job)?,
            Self::Eval(eval) => eval.run(out, job)?,
            Self::Compare(compare) => compare.run(out, job)?,
            Self::Inspect(inspect) => inspect.run(out, job)?,
            Self::Convert(convert) => convert.run(out, job)?,
            Self::Completions { shell } => {
                // The generator panics on a closed pipe, so it writes to memory.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "gdam", &mut script);
                out.write_all(&script)?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse_from(reading::join_choices(std::env::args_os()));
    if arguments.quiet {
        terminal::be_quiet();
    }
    let (out, job) = (&mut io::BufWriter::new(io::stdout().lock()), Job::default());
    let ran = arguments.command.run(out, &job);
    terminal::print_notes(&job);
    // A reader that closes the pipe has all that it wants, as `head` does.
    let is_closed = |error: &io::Error| error.kind() == ErrorKind::BrokenPipe;
    let flushed = |status| match out.flush() {
        Err(error) if !is_closed(&error) => Err(error.into()),
        _ => Ok(status),
    };
    match ran.and_then(flushed) {
        Ok(status) => status,
        Err(error) if error.downcast_ref().is_some_and(is_closed) => ExitCode::SUCCESS,
        Err(error) => {
            let message = (error.downcast_ref().map(gdam::Error::message))
                .or_else(|| error.downcast_ref().map(gdam_io::Error::message));
            let worded = message.map_or_else(|| format!("{error:#}"), |m| terminal::worded(&m));
            terminal::say("error", worded);
            ExitCode::FAILURE
        }
    }
}
