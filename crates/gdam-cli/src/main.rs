//! The `gdam` command: store your own graphs and recall them.

mod commands;
mod inputs;
mod outputs;
mod terminal;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::commands::{compare, convert, edit, eval, inspect, list, recall};

const EXAMPLES: &str = "\
Examples:
  gdam build air.gdam flights.csv.gz --by carrier --source origin --target dest --where 'month<=6'
  gdam recall air.gdam flights.csv.gz --where month=12 --where 'day<=7' --drop-unknown

Exit status: 0 when the command ran, whatever the verdicts; 1 for bad input; 2 for bad usage.";

/// An associative memory for graphs: store many over the same nodes, then give it a noisy or
/// partial one to learn which it is and what it should look like.
#[derive(Parser)]
#[command(name = "gdam", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Make a store from files of graphs
    Build(edit::Build),
    /// Add graphs to a store
    Add(edit::Add),
    /// Take graphs out of a store
    Remove(edit::Remove),
    /// Switch a store to another geometry
    Set(edit::Set),
    /// Show what a store holds and how it reads queries
    List(list::List),
    /// Find the stored graph that each query is, and recall it
    Recall(recall::Recall),
    /// Measure how well each geometry recalls, and name the best
    Eval(eval::Eval),
    /// Measure how far apart two graphs are
    Compare(compare::Compare),
    /// Show how files are read
    Inspect(inspect::Inspect),
    /// Write graphs in another format
    Convert(convert::Convert),
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let out = &mut io::BufWriter::new(io::stdout().lock());
    let ran = match command {
        Command::Build(build) => build.run(out),
        Command::Add(add) => add.run(out),
        Command::Remove(remove) => remove.run(out),
        Command::Set(set) => set.run(out),
        Command::List(list) => list.run(out),
        Command::Recall(recall) => recall.run(out),
        Command::Eval(eval) => eval.run(out),
        Command::Compare(compare) => compare.run(out),
        Command::Inspect(inspect) => inspect.run(out),
        Command::Convert(convert) => convert.run(out),
    };
    match ran.and_then(|()| Ok(out.flush()?)) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has all that it wants, as `head` does.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            terminal::say("error", format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}
