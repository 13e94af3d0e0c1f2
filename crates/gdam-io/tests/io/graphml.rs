use gdam_io::Note;

use crate::{gives, read, refuses};

fn document(keys: &str, graph: &str) -> String {
    format!("<?xml version='1.0'?>\n<graphml>{keys}\n<graph>\n{graph}\n</graph></graphml>")
}

const EDGES: &str = "<node id='z'/><edge source='a' target='b'><data key='k'> 2.5 </data></edge>
    <edge source='b' target='c'/>";

#[test]
fn weights_come_from_the_attribute_its_default_or_one() {
    let key = |name, default| {
        format!("<key id='k' for='edge' attr.name='{name}' attr.type='double'>{default}</key>")
    };
    gives(document(&key("Weight", "<default>4</default>"), EDGES), "", "a-b:2.5 b-c:4 z");
    gives(document(&key("weight", ""), EDGES), "--weight none", "a-b:1 b-c:1 z");
    gives(document(&key("weight", ""), EDGES), "--weight miles --remembered", "a-b:2.5 b-c:1 z");
    assert_eq!(
        read(document(&key("weight", ""), EDGES), "").unwrap().notes,
        [Note::DefaultWeights(1)]
    );

    let lengths = document(&key("length", ""), EDGES);
    assert_eq!(read(&*lengths, "").unwrap().notes, [Note::WeightUnused(vec!["length".into()])]);
    gives(&lengths, "--weight length", "a-b:2.5 b-c:1 z");
    refuses(&lengths, "--weight miles --remembered", "the file has \"length\"");

    let two_types =
        "<key id='j' for='edge' attr.name='weight'/><key id='k' for='edge' attr.name='weight'/>";
    let edges = format!("{EDGES}<edge source='c' target='d'><data key='j'>3</data></edge>");
    gives(document(two_types, &edges), "", "a-b:2.5 b-c:1 c-d:3 z");
}

#[test]
fn ids_that_are_only_positions_yield_to_names() {
    let named = |[a, b]: [&str; 2]| {
        let graph = format!(
            "<node id='{a}'><data key='v'>R&amp;D</data></node>
             <node id='{b}'><data key='v'><![CDATA[<ops>]]></data></node><edge source='{a}' target='{b}'/>"
        );
        document("<key id='v' for='node' attr.name='name'/>", &graph)
    };
    gives(named(["n0", "n1"]), "", "<ops>-R&D:1");
    gives(named(["n0", "n1"]), "--node-name id", "n0-n1:1");
    gives(named(["x", "y"]), "", "x-y:1");
    gives(named(["x", "y"]), "--node-name name", "<ops>-R&D:1");
    refuses(named(["x", "y"]), "--node-name region", "no node attribute");
}

#[test]
fn prefixes_and_nested_graphs_are_read() {
    let text = "<x:graphml xmlns:x='u'><x:graph><x:node id='g'><x:graph><x:node id='a'/></x:graph></x:node>
        <x:edge source='a' target='g'/></x:graph></x:graphml>";
    gives(text, "", "a-g:1");
}

#[test]
fn faults_are_named_with_their_line() {
    let weighing =
        |weight| format!("<edge source='a' target='b'><data key='weight'>{weight}</data></edge>");
    for (graph, message) in [
        (&*weighing("inf"), "line 4: infinite weight"),
        (&weighing(""), "line 4: missing weight"),
        (&weighing("&bomb;"), "line 4: the XML"),
        ("<edge source='a'/>", "line 4: an edge needs"),
        ("<hyperedge/>", "hyperedge"),
        ("</graph><graph>", "second graph"),
        ("", "no graph with a node"),
    ] {
        refuses(document("", graph), "", message);
    }
    refuses(document("", EDGES).replace("</graphml>", ""), "", "truncated");
    refuses("<?xml version='1.0'?><gexf/>", "", "root element is \"gexf\"");
}

#[test]
fn positions_never_stand_in_for_names_that_are_faulty() {
    let nodes = |named: [(&str, &str); 3]| {
        let nodes =
            named.map(|(id, name)| format!("<node id='{id}'><data key='v'>{name}</data></node>"));
        document("<key id='v' for='node' attr.name='name'/>", &nodes.concat())
    };
    let repeated = nodes([("n0", "a"), ("n1", "d"), ("n2", "d")]);
    refuses(&repeated, "", "the name \"d\" is there twice");
    gives(&repeated, "--node-name id", "n0 n1 n2");
    refuses(nodes([("n0", "a"), ("n1", "b"), ("n2", "")]), "", "node \"n2\" has no \"name\"");
    gives(nodes([("n0", "web"), ("n1::n0", "db"), ("n1::n1", "cache")]), "", "cache db web");
}

#[test]
fn truth_values_and_a_declared_encoding_are_read() {
    let start = b"<?xml version='1.0' encoding='iso-8859-1'?><graphml><graph><edge source='\xe9' target='b'>";
    let rest = b"<data key='weight'>True</data></edge></graph></graphml>";
    gives([&start[..], rest].concat(), "", "b-\u{e9}:1");
}
