//! Users' names stay text wherever they are written.

use crate::sandbox::Sandbox;

const IDS: [&str; 6] =
    ["../../up", "/abs", "..", "=1+1", "<script>x</script>", "<SCRIPT>x</script>"];

fn hostile() -> Sandbox {
    let sandbox = Sandbox::new();
    let rows =
        IDS.iter().zip(1..).map(|(id, weight)| format!("{id},<b>&,@cmd,{weight}\n{id},@cmd,c,2\n"));
    sandbox
        .write("long.csv", "graph,source,target,weight\n".to_owned() + &rows.collect::<String>());
    sandbox.ok("build s.gdam long.csv --by graph");
    sandbox
}

#[test]
fn an_id_never_steers_the_output() {
    let sandbox = hostile();
    sandbox.ok("recall s.gdam long.csv --out a/b/out");
    assert_eq!(
        (sandbox.names_in("a"), sandbox.names_in("a/b")),
        (vec!["b".to_owned()], vec!["out".to_owned()])
    );
    assert_eq!(sandbox.json("inspect a/b/out").len(), IDS.len());
}

#[test]
fn names_are_neither_markup_nor_formulas() {
    let sandbox = hostile();
    let csv = sandbox.ok("recall s.gdam long.csv --csv --report page.html --out all.csv").stdout;
    sandbox.ok("convert long.csv one.graphml --where 'graph==\"=1+1\"'");
    let text = |name| String::from_utf8(sandbox.read(name)).unwrap();
    for markup in [text("page.html"), text("one.graphml")] {
        assert!(
            (markup.contains("&lt;b&gt;&amp;") || markup.contains("&#60;b&#62;&#38;"))
                && !markup.contains("<b>")
                && !markup.contains("<script")
        );
    }
    for table in [csv, text("all.csv")] {
        assert!(table.contains("'=1+1"));
        assert!(table.split([',', '\n']).all(|cell| !cell.starts_with(['=', '@'])), "{table}");
    }
}

#[test]
fn names_cannot_steer_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write_edges("red\u{1b}[31m.csv", "a,b,1");
    assert!(sandbox.ok("inspect red*").stdout.contains("red\\u{1b}[31m"));
}
