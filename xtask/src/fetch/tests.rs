//! Downloads from a loopback server that each test starts.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::sync::mpsc;

use super::*;

const ABC_SHA256: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

fn response(status: u16, length: usize, body: &str) -> Option<String> {
    Some(format!(
        "HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
    ))
}

/// Servers that give `answer(path)`, or stay silent on `None`, and the paths that were asked for.
fn serve(answer: fn(&str) -> Option<String>, patience: u64) -> (Servers, mpsc::Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let (asked, paths) = mpsc::channel();
    std::thread::spawn(move || {
        let mut silent = Vec::new();
        for mut stream in listener.incoming().map(Result::unwrap) {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let path = head[0].split(' ').nth(1).unwrap();
            let _ = asked.send(path.to_owned());
            match answer(path) {
                Some(text) => stream.write_all(text.as_bytes()).unwrap(),
                None => silent.push(stream),
            }
        }
    });
    let archive = |name| Archive { url: format!("{address}/{name}"), bytes: 3, sha256: ABC_SHA256 };
    let agent = agent(Duration::from_millis(patience), None);
    (Servers { agent, har: archive("har"), dsa: archive("dsa"), entries: address }, paths)
}

#[test]
fn only_what_is_missing_is_fetched() {
    let answer = |path: &str| match path {
        "/har" => response(200, 3, "abc"),
        "/2MBL.pdb" => response(200, 12, "HEADER\nEND \n"),
        _ => response(404, 0, ""),
    };
    let ((servers, paths), folder) = (serve(answer, 60_000), tempfile::tempdir().unwrap());
    let data = DataFolder { path: folder.path().into() };
    std::fs::create_dir(data.path.join("dsa")).unwrap();
    save(b"", &data.path.join("pdb/1d3z.cif.gz")).unwrap();
    servers.fetch_missing(Download::value_variants(), &data).unwrap();

    assert_eq!(std::fs::read(data.path.join("hapt.zip")).unwrap(), b"abc");
    assert_eq!(Proteins::entries_in(data.path.join("pdb")).unwrap(), ["1D3Z", "2MBL"]);
    let asked: Vec<String> = paths.try_iter().collect();
    assert_eq!(asked.len(), Proteins::PAPER_ENTRIES.len());
    assert!(!asked.iter().any(|path| path == "/dsa" || path == "/1D3Z.pdb"));
}

#[test]
fn a_failed_download_says_why_and_leaves_nothing() {
    let fails = |dataset, answer, patience, cause: &str| {
        let folder = tempfile::tempdir().unwrap();
        let data = DataFolder { path: folder.path().into() };
        let error = serve(answer, patience).0.fetch_missing(&[dataset], &data).unwrap_err();
        let message = format!("{error:#}");
        assert!(message.contains(cause) && message.contains("save it as"), "{message}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    };
    fails(Download::Har, |_| response(200, 3, "abd"), 60_000, "SHA-256");
    fails(Download::Har, |_| response(200, 4, "abcd"), 60_000, "SHA-256");
    fails(Download::Dsa, |_| response(200, 3, "ab"), 60_000, "disconnected");
    fails(Download::Dsa, |_| response(503, 0, ""), 60_000, "503");
    fails(Download::Dsa, |_| None, 50, "timeout");
    fails(Download::Protein, |_| response(200, 6, "<html>"), 60_000, "not a whole PDB file");
}
