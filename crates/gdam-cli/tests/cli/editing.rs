//! Building and changing stores.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn build_never_overwrites_unasked() {
    let sandbox = Sandbox::with_shapes();
    let before = sandbox.read("s.gdam");
    sandbox.refuses("build s.gdam path.csv", &["s.gdam", "--force"]);
    sandbox.refuses("build s.gdam missing.csv --force", &["missing.csv"]);
    sandbox.refuses("build path.csv star.csv --force", &["path.csv", "input"]);
    assert_eq!(sandbox.read("s.gdam"), before);
    sandbox.ok("build s.gdam path.csv --force --geometry paper");
    let listing = &sandbox.json("list s.gdam")[0];
    assert_eq!(
        (&listing["geometry"], &listing["nodes"], &listing["ids"]),
        (&json!("paper"), &json!(5), &json!(["path"]))
    );
}

#[test]
fn a_failed_change_changes_nothing() {
    let sandbox = Sandbox::with_shapes();
    sandbox.write_edges("good.csv", "a,z,1");
    sandbox.write_edges("bad.csv", "a,b,1\nb,c,inf");
    let (before, files) = (sandbox.read("s.gdam"), sandbox.names_in("."));
    sandbox.refuses("add s.gdam good.csv bad.csv", &["bad.csv", "line 3"]);
    sandbox.refuses("add s.gdam good.csv star.csv", &["star", "--replace"]);
    sandbox.refuses("add s.gdam good.csv good.csv", &["good", "twice"]);
    sandbox.refuses("remove s.gdam star moon", &["moon"]);
    assert_eq!((sandbox.read("s.gdam"), sandbox.names_in(".")), (before, files));
}

#[test]
fn the_nodes_are_the_union_of_the_graphs() {
    let sandbox = Sandbox::with_shapes();
    let before = sandbox.read("s.gdam");
    sandbox.write_edges("wider.csv", "0,a,1\nz,e,0");
    sandbox.ok("add s.gdam wider.csv");
    assert_eq!(sandbox.json("list s.gdam")[0]["nodes"], 7);
    assert_eq!(sandbox.json("recall s.gdam star.csv")[0]["matches"][0]["distance"], 0.0);
    sandbox.ok("remove s.gdam wider");
    assert_eq!(sandbox.read("s.gdam"), before);

    sandbox.ok("remove s.gdam path star ring");
    sandbox.refuses("recall s.gdam star.csv", &["no memories"]);
    sandbox.ok("add s.gdam path.csv star.csv ring.csv");
    assert_eq!(sandbox.read("s.gdam"), before);
}

#[test]
fn replace_and_set_equal_a_new_build() {
    let sandbox = Sandbox::with_shapes();
    sandbox.write_edges("ring.csv", "a,b,7\nb,c,1");
    sandbox.ok("add s.gdam ring.csv --replace");
    sandbox.ok("set s.gdam --geometry whitened");
    sandbox.ok("build new.gdam path.csv star.csv ring.csv --geometry whitened");
    assert_eq!(sandbox.read("s.gdam"), sandbox.read("new.gdam"));
}

#[test]
fn the_order_of_nodes_and_rows_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write_edges("one/g.csv", "a,b,0.1\nb,c,1\na,b,0.2\nn10,n2,5\na,b,0.3");
    sandbox.write_edges("two/g.csv", "n2,n10,5\nb,a,0.3\nc,b,1\nb,a,0.2\na,b,0.1");
    assert!(sandbox.ok("build one.gdam one").stderr.contains("added up 2"));
    sandbox.ok("build two.gdam two");
    assert_eq!(sandbox.read("one.gdam"), sandbox.read("two.gdam"));
}

#[test]
fn labels_come_from_a_table_and_graphs_average() {
    let sandbox = Sandbox::with_shapes();
    sandbox.write("labels.csv", "id,label\npath,tree\nstar,tree\n");
    sandbox.refuses("build m.gdam ring.csv --labels labels.csv", &["labels.csv", "ring"]);
    sandbox.refuses("build m.gdam ring.csv --label '(\\d+)'", &["ring", "--label"]);
    sandbox.ok("build m.gdam path.csv star.csv --labels labels.csv --mean");
    sandbox.ok("recall m.gdam path.csv --out mean.csv");
    assert_eq!(sandbox.json("list m.gdam")[0]["ids"], json!(["tree"]));
    assert_eq!(sandbox.json("inspect mean.csv")[0]["edges"][0], json!(["a", "b", 1.5]));
}

#[test]
fn folders_skip_other_files_and_standard_input_is_read() {
    let sandbox = Sandbox::with_shapes();
    sandbox.write_edges("all/deep/er.v2.csv", "a,b,1");
    sandbox.write("all/photo.png", "?");
    assert!(sandbox.ok("inspect all").stderr.contains("photo.png"));
    let graphs = sandbox.json("inspect all - < star.csv");
    assert_eq!((&graphs[0]["id"], &graphs[1]["id"]), (&json!("deep/er.v2"), &json!("stdin")));
    sandbox.refuses("inspect all --include '*.tsv'", &["--include"]);
}

#[test]
fn bad_usage_has_its_own_status() {
    let sandbox = Sandbox::with_shapes();
    for arguments in [
        "",
        "build s.gdam",
        "recall s.gdam star.csv --beta 0",
        "recall s.gdam star.csv --json --csv",
        "set s.gdam --geometry flat",
    ] {
        assert_eq!(sandbox.run(arguments).status, Some(2), "gdam {arguments}");
    }
}

#[test]
fn tables_that_describe_a_folder_are_not_graphs() {
    let sandbox = Sandbox::new();
    sandbox.write_edges("study/sub-01.csv", "a,b,1");
    sandbox.write_edges("study/sub-02.csv", "b,c,1");
    sandbox.write_edges("study/island.csv", "y,z,1");
    sandbox.write("study/participants.tsv", "sub-01\t34\nsub-02\t51\n");
    sandbox.write("study/groups.csv", "who,weight,group\nsub-01,61,a\nsub-02,80,b\n");
    sandbox.write("study/labels.csv", "id,label\nsub-01,ill\nsub-02,well\nisland,far\n");
    sandbox.refuses("build s.gdam study --labels study/labels.csv", &["groups.csv", "--exclude"]);
    let notes = sandbox.ok("build s.gdam study --labels study/labels.csv --exclude 'g*'").stderr;
    assert!(notes.contains("participants.tsv") && notes.contains("skipped"), "{notes}");
    assert_eq!(sandbox.json("list s.gdam")[0]["ids"], json!(["island", "sub-01", "sub-02"]));

    assert_eq!(sandbox.json("recall s.gdam study --exclude '[gl]*'").len(), 3);
    sandbox.ok("add s.gdam study/sub-02.csv --replace");
    assert_eq!(sandbox.json("list s.gdam")[0]["labels"], json!(["far", "ill", "well"]));
}

#[test]
fn graphs_whose_nodes_name_the_files_are_kept() {
    let sandbox = Sandbox::new();
    for (ego, rows) in
        [("ann", "ann,bo,1\nbo,cy,1"), ("bo", "bo,ann,1\nann,cy,2"), ("cy", "cy,di,1")]
    {
        sandbox.write_edges(&format!("egos/{ego}.csv"), rows);
    }
    assert_eq!(sandbox.json("inspect egos").len(), 3);
}

#[test]
fn a_store_that_counts_rows_reads_the_weights_that_it_wrote() {
    let sandbox = Sandbox::new();
    sandbox.write("x.csv", "source,target,fare\na,b,9\na,b,9\na,b,9\nb,c,9\n");
    sandbox.write("y.csv", "source,target,fare\na,b,1\nb,c,9\n");
    sandbox.ok("build s.gdam x.csv y.csv --weight none");
    for out in ["o.csv", "o.graphml"] {
        sandbox.ok(&format!("recall s.gdam x.csv --out {out}"));
        assert_eq!(sandbox.json(&format!("recall s.gdam {out}"))[0]["matches"][0]["id"], "x");
    }
    sandbox.ok("build plain.gdam o.csv --weight none");
    assert_eq!(sandbox.json("recall plain.gdam o.csv")[0]["matches"][0]["distance"], 0.0);
}

#[test]
fn one_flag_does_not_make_the_remembered_ones_binding() {
    let sandbox = Sandbox::new();
    sandbox.write("trips.csv", "line,start,end\nx,a,b\ny,b,c\n");
    sandbox.ok("build s.gdam trips.csv --by line --source start --target end");
    sandbox.write("query.csv", "day,source,target\nmonday,a,b\ntuesday,b,c\n");
    assert_eq!(sandbox.json("recall s.gdam query.csv --by day")[1]["matches"][0]["id"], "y");
    sandbox.refuses("recall s.gdam query.csv --by week", &["week"]);
    sandbox.refuses("inspect trips.csv --signals --by line", &["--by"]);
}

#[test]
fn outputs_spare_lists_and_data_files() {
    let sandbox = Sandbox::with_shapes();
    sandbox.write("seen.csv", "a\nb\nc\n");
    sandbox.refuses("recall s.gdam path.csv --nodes seen.csv --out seen.csv", &["an input"]);
    sandbox.refuses("recall s.gdam path.csv --report star.csv", &["star.csv", "HTML"]);
    sandbox.refuses("recall s.gdam path.csv --out x.html --to csv --report x.html", &["different"]);
}
