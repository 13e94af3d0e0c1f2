//! A temporary folder to run `gdam` in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox(TempDir);

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With `path.csv`, `star.csv` and `ring.csv` over the nodes a to e, stored in `s.gdam`.
    pub fn with_shapes() -> Self {
        let sandbox = Self::new();
        sandbox.write_edges("path.csv", "a,b,1\nb,c,1\nc,d,1\nd,e,1");
        sandbox.write_edges("star.csv", "a,b,2\na,c,2\na,d,2\na,e,2");
        sandbox.write_edges("ring.csv", "a,c,3\nc,e,3\ne,b,3\nb,d,3\nd,a,3");
        sandbox.ok("build s.gdam path.csv star.csv ring.csv");
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn write_edges(&self, name: &str, rows: &str) {
        self.write(name, format!("source,target,weight\n{rows}\n"));
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Makes a file or a folder from elsewhere appear here.
    pub fn link(&self, name: &str, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }

    /// `gdam` with these arguments, as a shell would run it.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new("sh");
        let line = format!("exec \"$0\" {arguments}");
        command.args(["-c", &line, env!("CARGO_BIN_EXE_gdam")]).current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Ran {
        let ran = self.run(arguments);
        assert_eq!(ran.status, Some(0), "gdam {arguments}: {}", ran.stderr);
        ran
    }

    /// The lines that the command prints with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Vec<Value> {
        let stdout = self.ok(&format!("{arguments} --json")).stdout;
        stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Expects exit status 1, and a message with each of `facts`.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, facts: &[&str]) {
        let Ran { status, stdout, stderr } = self.run(arguments);
        assert_eq!((status, stdout.as_str()), (Some(1), ""), "gdam {arguments}: {stderr}");
        for fact in facts {
            assert!(stderr.contains(fact), "{fact:?} is not in: {stderr}");
        }
    }
}

/// A file or folder of the real datasets.
pub fn data(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("GDAM_DATA").expect("GDAM_DATA is set"))
        .join(name)
        .canonicalize()
        .unwrap()
}
