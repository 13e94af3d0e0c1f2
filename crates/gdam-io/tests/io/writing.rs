//! Files appear whole, and never in the place of a store or an input.

use std::fs;

use gdam_io::{Error, Format, GraphBuilder, Protected, encode_graphs, write_atomically};

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("g.csv");
    fs::write(&path, "old").unwrap();
    let failed = write_atomically(&path, |out| {
        out.write_all(&[b'x'; 1 << 17])?;
        Err::<(), _>(Error::malformed("the disk is full"))
    });
    assert!(failed.unwrap_err().to_string().ends_with("g.csv: the disk is full"));
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn links_permissions_and_open_files_stay_what_they_are() {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [link, file] = ["link", "file"].map(|name| folder.path().join(name));
    let write = |path: &std::path::Path, text: &str| {
        write_atomically(path, |out| Ok(out.write_all(text.as_bytes())?)).unwrap()
    };
    symlink("file", &link).unwrap();
    write(&link, "first");
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    write(&link, "second");
    assert!(link.is_symlink());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    let open = fs::File::options().append(true).open(&file).unwrap();
    write(format!("/dev/fd/{}", open.as_raw_fd()).as_ref(), " third");
    assert_eq!(fs::read_to_string(&file).unwrap(), "second third");
}

#[test]
fn stores_and_inputs_are_not_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let [store, input] = ["store.csv", "input.csv"].map(|name| folder.path().join(name));
    fs::write(&store, b"\x89GDAM\r\n\x1a\x02").unwrap();
    fs::write(&input, "a,b,1").unwrap();
    let graph = GraphBuilder::default().edges([], [("a", "b", 1.0)]).unwrap();
    for (path, what) in [(&store, "is a store"), (&input, "is an input")] {
        let written =
            Protected(std::slice::from_ref(&input)).write_graphs(path, &[("g", &graph)], None);
        assert!(written.unwrap_err().to_string().contains(what));
    }
}

#[test]
fn a_list_with_blanks_holds_only_names_that_other_programs_read_back() {
    let written = |name, format| {
        let graph = GraphBuilder::default().edges([], [(name, "b", 2.0)]).unwrap();
        encode_graphs(&[("g", &graph)], format).ok().map(|(bytes, _)| bytes)
    };
    assert_eq!(written("a", Format::Ncol).unwrap(), b"a b 2\n");
    for name in ["pump#1", "New York", "NA"] {
        assert_eq!(
            [Format::EdgeList, Format::Ncol].map(|format| written(name, format)),
            [None, None]
        );
    }
}
