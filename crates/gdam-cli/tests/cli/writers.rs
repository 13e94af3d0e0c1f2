//! A store survives crashes, rivals and damage.

use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use crate::sandbox::Sandbox;

fn count(sandbox: &Sandbox) -> usize {
    sandbox.json("list s.gdam")[0]["ids"].as_array().unwrap().len()
}

#[test]
fn writers_at_once_lose_nothing() {
    let sandbox = Sandbox::with_shapes();
    let start = |writer: usize| {
        sandbox.write_edges(&format!("w{writer}.csv"), &format!("a,n{writer},1"));
        sandbox.command(&format!("add s.gdam w{writer}.csv")).stdout(Stdio::null()).spawn().unwrap()
    };
    for mut writer in (0..12).map(start).collect::<Vec<_>>() {
        assert!(count(&sandbox) >= 3);
        assert!(writer.wait().unwrap().success());
    }
    assert_eq!(count(&sandbox), 15);
}

#[test]
fn a_writer_killed_in_the_middle_leaves_the_store_whole() {
    let sandbox = Sandbox::with_shapes();
    let before = sandbox.read("s.gdam");
    let rows: Vec<_> = (0..2000).map(|leaf| format!("a,n{leaf},1")).collect();
    sandbox.write_edges("big.csv", &rows.join("\n"));
    // The system kills a process whose file outgrows this limit, which is in the middle of a write.
    let limited = format!(
        "ulimit -c 0; ulimit -f 8; exec {:?} add s.gdam big.csv",
        env!("CARGO_BIN_EXE_gdam")
    );
    let mut writer = std::process::Command::new("sh");
    assert!(
        !writer
            .args(["-c", &limited])
            .current_dir(sandbox.path(""))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(sandbox.read("s.gdam"), before);

    sandbox.ok("add s.gdam big.csv");
    assert_eq!(count(&sandbox), 4);
    assert!(sandbox.names_in(".").iter().all(|name| !name.starts_with('.')));
}

#[test]
fn a_change_keeps_links_and_permissions() {
    let sandbox = Sandbox::with_shapes();
    std::fs::set_permissions(sandbox.path("s.gdam"), PermissionsExt::from_mode(0o640)).unwrap();
    sandbox.link("link.gdam", "s.gdam");
    sandbox.ok("remove link.gdam ring");
    assert_eq!(count(&sandbox), 2);
    assert_eq!(sandbox.path("s.gdam").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_bad_store_says_what_is_wrong_with_it() {
    let sandbox = Sandbox::with_shapes();
    let good = sandbox.read("s.gdam");
    let flipped = |at: usize| [&good[..at], &[good[at] ^ 1], &good[at + 1..]].concat();
    let cases = [
        (good[..good.len() - 1].to_vec(), "truncated"),
        (flipped(good.len() - 3), "checksum"),
        (flipped(8), "version 3"),
        (sandbox.read("star.csv"), "not a gdam store"),
    ];
    for (bytes, fact) in cases {
        sandbox.write("bad.gdam", &bytes);
        sandbox.refuses("verify bad.gdam", &["bad.gdam", fact]);
        sandbox.refuses("recall bad.gdam star.csv", &["bad.gdam", fact]);
        sandbox.refuses("add bad.gdam star.csv", &["bad.gdam", fact]);
        assert_eq!(sandbox.read("bad.gdam"), bytes);
    }
}
