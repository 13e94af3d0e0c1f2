//! Long tables that are split by several columns, or by time.

use crate::{gives, refuses};

#[test]
fn several_columns_split_a_table() {
    let table = "month,day,source,target\n10,1,a,b\n2,10,b,c\n2,9,a,c\n2,9,c,a\n";
    let expected = "[2/9] a-c:2 | [2/10] b-c:1 | [10/1] a-b:1";
    gives(table, "--by month,day", expected);
    gives(table, "--by month,day --remembered", expected);
    gives("\"a,b\",source,target\nx,a,b\n", "--by a,b", "[x] a-b:1");
    refuses(table, "--by month,hour", "no column (--by) \"hour\"");
}

#[test]
fn a_log_is_cut_into_periods() {
    let log = "team,time,source,target\nx,2020-12-31 23:10,a,b\nx,2021-01-03T09:00:00Z,b,c\n\
               y,2021/1/4 9:05 PM,a,c\n";
    for (flags, expected) in [
        ("--every week", "[2020-W53] a-b:1 b-c:1 | [2021-W01] a-c:1"),
        ("--by time --every month --remembered", "[2020-12] a-b:1 | [2021-01] a-c:1 b-c:1"),
        ("--every hour --where team=y", "[2021-01-04T21] a-c:1"),
        ("--by team --every month", "[x/2020-12] a-b:1 | [x/2021-01] b-c:1 | [y/2021-01] a-c:1"),
    ] {
        gives(log, flags, expected);
    }
    let unix = "1 2 1082040961\n3 4 1082155839000\n";
    gives(unix, "--by 3 --every day", "[2004-04-15] 1-2:1 | [2004-04-16] 3-4:1");
    gives("source,target\na,b\n", "--every day --remembered", "a-b:1");
    refuses("source,target\na,b\n", "--every day", "no column holds dates");
    refuses(
        format!("{log}y,2021-02-30,a,b\n"),
        "--every day",
        "line 5: \"2021-02-30\" is not a date",
    );
    refuses("day,source,target\n2024-03-31,a,b\n", "--every hour", "does not say which hour");
    refuses("on,off,from,to\n2024-03-30,2024-03-31,a,b\n", "--every day", "may be the time");
}

#[test]
fn dates_are_compared_as_dates() {
    let table = "day,from,to\n2023-06-01,a,b\n2023-6-1,b,c\n10.06.2023,c,d\n";
    gives(table, "--where day=2023-06-01", "a-b:1 b-c:1");
    gives(table, "--where day>2023-6-2", "c-d:1");
    gives(table, "--by day", "[2023-06-01] a-b:1 b-c:1 | [10.06.2023] c-d:1");
    refuses(format!("{table}6/1/2023,d,e\n"), "--where day=2023-06-01", "written another way");

    gives(
        "day,from,to\n4 Mar 2024,a,b\n\"March 5, 2024\",b,c\n",
        "--where day>2024-03-04",
        "b-c:1",
    );
    gives("season,from,to\n2010-11,a,b\n2012-13,b,c\n", "--where season=2010-11", "a-b:1");
    refuses(
        "day,from,to\n3/4/2024,a,b\n",
        "--every day",
        "line 2: \"3/4/2024\" may have its day or",
    );

    let zoned = "time,from,to\n2023-06-01T23:30-05:00,a,b\n2023-06-02T01:00Z,b,c\n";
    gives(zoned, "--where time=2023-06-01", "a-b:1");
    gives(zoned, "--where time>2023-06-02T02:00Z", "a-b:1");
    gives("at,from,to\n9:30,a,b\n10:15:20,b,c\n", "--where at<10:00", "a-b:1");
}

#[test]
fn a_column_of_dates_is_not_guessed_to_be_an_end() {
    let table = "date,team,to,amount\n2023-01-05,red,depot,12\n2023-02-14,red,port,3\n";
    refuses(table, "--by team --weight amount", "--source");
    refuses(table.replace(",to,", ",place,"), "--by team --weight amount", "--source");
    refuses(table.replace("2023-", "n"), "--by team --weight amount", "--source");
}
