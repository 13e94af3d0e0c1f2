use gdam_io::{Filter, Note};

use crate::{gives, read, refuses};

const PATH: &str = "a-b:1234.5 b-c:2";

#[test]
fn ordinary_variations_give_the_same_graph() {
    for text in [
        "a b 1234.5\nb\tc  2",
        "# made by hand\n#no space\na b 1234.5 # heavy\n\nb c 2\n",
        "\u{feff}Source,TARGET ,weight\r\na,b,1234.5\r\n,,\r\nb,c,2\r\n",
        "source|target|weight\ra|b|1.2345e3\rb|c|2\r",
        "sep=;\nsource;target;weight;\na;b;1.234,5;\nb;c;2;\n",
        "a;b;1\u{a0}234,5\nb;c;2\n",
        "a, b, \"1,234.5\"\n \"b\" , c, 2\n",
        "Calls in May\nExported,2024\n\nweight,note,target,source\n1234.5,x,b,a\n2,,c,b\n",
        ",source,target,weight\n0,a,b,1234.5\n1,b,c,2\n",
        "\"i\" \"j\" \"weight\"\n\"1\" \"a\" \"b\" 1234.5\n\"2\" \"b\" \"c\" 2\n",
        "from,to,count\na,b,1234.5\nb,c,2\n",
        "0,1,2\na,b,1234.5\nb,c,2\n",
        "# weight source target\n1234.5 a b\n2 b c\n",
        "source,target,weight\na,b,1234.5\nsource,target,weight\nb,c,2\n",
        "a b {'colour': 'red', 'weight': np.float32(1234.5)}\nb c {'colour': 'red', 'weight': 2}\n",
    ] {
        gives(text, "", PATH);
    }
}

#[test]
fn doubt_names_the_flag_that_settles_it() {
    for (text, flags, expected) in [
        ("gene,protein\na,b\nb,c\n", "--header", "a-b:1 b-c:1"),
        ("a,b\nc,d\n", "--no-header", "a-b:1 c-d:1"),
        ("0,1,2\n0,1,5.0\n1,2,0.5\n2,3,1.0\n", "--header", "0-1:5 1-2:0.5 2-3:1"),
        ("source,target,year\na,b,2020\n", "--weight none", "a-b:1"),
        ("a;b;1,234\n", "--decimal comma", "a-b:1.234"),
        ("a;b;1.234\nb;c;567\n", "--decimal comma", "a-b:1234 b-c:567"),
        ("a b 1,5\nb c 2,5\n", "--separator space", "a-b:1.5 b-c:2.5"),
        ("0 1 2\n1 0 3\n2 3 0\n", "--format edges", "0-1:5 2 3"),
        ("x,a,b,7\ny,b,c,8\n", "--source 1 --target 2 --weight 4", "a-x:7 b-y:8"),
        ("day,i,j,k\n1,a,b,c\n", "--source i --target k", "a-c:1"),
    ] {
        refuses(text, "", flags.split(' ').next().unwrap());
        gives(text, flags, expected);
    }
}

#[test]
fn faults_are_named_with_their_line() {
    for (text, message) in [
        ("source,target,weight\r\n\"a\nb\",c,1\r\n\r\nc,d,\r\n", "g, line 5: missing weight"),
        ("a b\nb c 2\nc d 3\n", "line 1: missing weight"),
        ("a b\nb c\nc d 3\n", "line 3: this row has 3 cells"),
        ("source,target,weight\na,b,1,5\nb,c,2,5\n", "line 2: this row has 4 cells"),
        ("a,b,1\nb,c,inf\n", "line 2: infinite weight"),
        ("a,b,1\nb,c,heavy\nc,d,1\n", "line 2: the weight (see --weight) is \"heavy\""),
        ("a;b;1.5\nb;c;2,5\n", "line 2: the weight (see --weight) is \"2,5\", but"),
        ("a,b,1\nb,c,2\nTotal,,3\n", "line 3: missing target"),
        ("a,b,1\n\"b,c,2\n", "line 2: a quote opens here"),
        ("1,2\nNA,3\n3,1\n", "line 2: missing node"),
        ("a b 1\n#b c 2\n", "line 2: \"#b c 2\" may be a comment"),
        ("0.1 0.2 0.3\n0.4 0.5 0.6\n", "--signals"),
        ("source,target\n", "no rows"),
        ("\n", "empty"),
        ("graph [\n node [\n", "GML"),
    ] {
        refuses(text, "", message);
    }
    refuses(b"a,b,1\ncaf\xe9,b,1\n", "", "line 2: this is not UTF-8");
}

#[test]
fn names_are_kept_and_only_spellings_of_one_name_merge() {
    gives("#rust,#go,1\nc#,#go,2\n", "", "#go-#rust:1 #go-c#:2");
    gives("caf\u{e9},a,1\ncafe\u{301},a,2\n", "", "a-caf\u{e9}:3");
    gives("1.0e+00 2.0e+00 0.5\n1e+05 1 2\n", "", "1-100000:2 1-2:0.5");
    gives("007,7,1\n", "", "007-7:1");
    gives("New York,NA,1\n", "", "NA-New York:1");
    gives("source,a,1\nsource,target,2\n", "", "a-source:1 source-target:2");
}

#[test]
fn notes_count_what_was_done() {
    let notes = read("a,b,1\nb,a,2\na,a,5\nb,c,-1\nc,B,0\n", "--negative drop").unwrap().notes;
    let similar = Note::SimilarNames("b".into(), "B".into());
    assert_eq!(
        notes,
        [similar, Note::RepeatsAdded(1), Note::SelfLoopsDropped(1), Note::NegativesDropped(1)]
    );
}

const FLIGHTS: &str =
    "month,carrier,origin,dest,miles\n2,UA,a,b,10\n10,UA,b,a,20\n10,AA,b,c,30\nNA,AA,c,d,40\n";

#[test]
fn long_tables_are_split_and_filtered() {
    for (flags, expected) in [
        ("--by carrier", "[AA] b-c:1 c-d:1 | [UA] a-b:2"),
        ("--by month --where month>0", "[2] a-b:1 | [10] a-b:1 b-c:1"),
        ("--weight MILES --where month<=2", "a-b:10"),
        ("--where month=10.0 --where carrier!=UA", "b-c:1"),
        ("--where month!=10", "a-b:1 c-d:1"),
        ("--where carrier>='B'", "a-b:2"),
    ] {
        gives(FLIGHTS, &format!("--source origin --target dest {flags}"), expected);
    }
    let ends = "--source origin --target dest";
    assert!(
        read(FLIGHTS, ends)
            .unwrap()
            .notes
            .contains(&Note::WeightUnused(vec!["month".into(), "miles".into()]))
    );
    refuses(
        FLIGHTS,
        &format!("{ends} --where month>12"),
        "none of the 4 rows passes --where 'month>12'",
    );
    refuses(FLIGHTS, &format!("{ends} --where carrier<3"), "line 2: carrier in --where");
    refuses(
        FLIGHTS,
        &format!("{ends} --by airline"),
        "no column (--by) \"airline\"; the file has \"month\"",
    );
    for text in ["month", "=3", "month=<3", "m<=6 and d<=7", "m<=June", "c!=UA,AA", "d<=3/31/2024"]
    {
        assert!(text.parse::<Filter>().is_err(), "{text}");
    }
}

#[test]
fn dates_are_compared_only_if_they_sort_as_text() {
    let table = |first: &str| format!("day,source,target\n{first},a,b\n2024-04-01 00:00,b,c\n");
    gives(table("2024-03-31 10:00"), "--where day<=2024-03-31", "a-b:1");
    gives(table("2024-03-31"), "--where day>2024-03", "b-c:1");
    gives(table("2024-03-31T10:00"), "--where day!=2024-03-31", "b-c:1");
    refuses(table("3/31/2024"), "--where day<=2024-03-31", "written another way");
}

#[test]
fn a_header_with_a_number_is_not_taken_for_an_edge() {
    for header in ["origin,dest,2023", "level_0,level_1,0", "source,target,7"] {
        let text = format!("{header}\na,b,3\nb,c,1\n");
        refuses(&text, "", "--header or --no-header");
        gives(&text, "--header", "a-b:3 b-c:1");
    }
    refuses("u,v,5\n1,2,3\n2,3,1\n3,4,1\n4,5,2\n", "", "--header or --no-header");
    gives("x,y,5\na,b,3\n", "", "a-b:3 x-y:5");
    gives("x,y,2023\ny,b,3\n", "", "b-y:3 x-y:2023");
}

#[test]
fn a_long_table_is_never_merged_in_silence() {
    gives("graph,source,target,weight\nx,a,b,1\ny,a,b,2\n", "", "[x] a-b:1 | [y] a-b:2");
    gives(",Source,Target,Graph\n0,a,b,x\n1,b,c,y\n", "", "[x] a-b:1 | [y] b-c:1");
    let merged = read(FLIGHTS, "--source origin --target dest --by airline --remembered").unwrap();
    assert!(merged.notes.contains(&Note::NotSplit("airline".into())));
}

#[test]
fn a_remembered_recipe_yields_but_loses_no_weights() {
    let recipe = "--source origin --target dest --weight miles --by carrier";
    let remembered = &format!("{recipe} --remembered");
    gives(FLIGHTS, remembered, "[AA] b-c:30 c-d:40 | [UA] a-b:30");
    for text in [
        "source,target,weight\na,b,3\n",
        "a b 3\n",
        "origin,dest,miles\na,b,3\n",
        ",a,b\na,0,3\nb,3,0\n",
    ] {
        gives(text, remembered, "a-b:3");
        assert!(read(text, recipe).is_err(), "{text}");
    }
    gives(
        "source,target,weight\na,b,3\n",
        "--source 2 --target 3 --weight 1 --remembered",
        "a-b:3",
    );
    refuses("origin,dest,km\na,b,3\n", remembered, "no column (--weight) \"miles\"");
    refuses("x,origin,to_airport,miles\n1,a,b,3\n", remembered, "--source and --target");
}

#[test]
fn threads_change_neither_graphs_nor_errors() {
    let table = |row: &dyn Fn(usize) -> String| {
        "g,source,target,weight\n".to_owned() + &(0..150_000).map(row).collect::<String>()
    };
    let plain = |i: usize| format!("{},node{},node{},0.{i}\n", i / 70_000, i % 311, i * i % 1009);
    let on = |threads, text: &str| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            ["--by g", ""].map(|flags| read(text, flags).map_err(|error| error.to_string()))
        })
    };
    let broken_names = table(&|i| format!("1,\"a\n1,b,c,1\n{}\",b,1\n", i % 7));
    for text in [table(&plain), broken_names] {
        assert!(on(1, &text)[0].is_ok());
        assert!(on(1, &text) == on(3, &text));
    }
    let faulty = table(&|i| if i % 120_000 == 119_999 { "1,a,b,\n".into() } else { plain(i) });
    assert_eq!(on(3, &faulty)[0], Err("g, line 120001: missing weight".into()));
}

#[test]
fn a_name_may_start_as_a_comment_does() {
    let rows =
        "% change,price,2\nprice,volume,1\n# trades,price,3\n# price,x,9\n# checked, by me, 2024\n";
    gives(
        format!("source,target,weight\n{rows}"),
        "",
        "# trades-price:3 % change-price:2 price-volume:1",
    );
    gives(rows, "", "price-volume:1");
    refuses(
        "day,source,target\n1,a,b\n# 2,b,c\n",
        "--weight none",
        "line 3: \"# 2,b,c\" may be a comment",
    );
}

#[test]
fn the_numbers_that_pandas_heads_columns_with_are_not_taken_for_an_edge() {
    let rows = "1,2,5\n2,3,1\n3,0,4\n";
    refuses(format!("0,1,2\n{rows}"), "", "--header or --no-header");
    gives(format!("0,1,2\n{rows}"), "--header", "0-3:4 1-2:5 2-3:1");
    refuses("0,1\n1,2\n0,1\n2,3\n", "", "--header or --no-header");
    gives("0 1\n0 1\n2 3\n", "", "0-1:2 2-3:1");
    gives("0,1\n1,2\n2,3\n", "", "0-1:1 1-2:1 2-3:1");
    gives("0,1,2\n1,2,0.5\n2,3,1\n3,4,1\n4,5,1\n", "", "0-1:2 1-2:0.5 2-3:1 3-4:1 4-5:1");
}

#[test]
fn other_formats_are_named() {
    let tar = [&[b'a'; 257][..], b"ustar\0"].concat();
    for (bytes, name) in [
        (&b"# a\nb 1\n# b\nc 2\n# c\nd 3\n"[..], "LGL"),
        (b"\x89GDAM\r\n\x1a\x01\0\0\0", "a gdam store"),
        (b"MATLAB 7.3 MAT-file", "-v7"),
        (&crate::gzipped(&tar), "a tar archive"),
    ] {
        refuses(bytes, "", name);
    }
    gives("# train\n1 2\n# test\n3 4\n4 1\n", "", "1-2:1 1-4:1 3-4:1");
}
