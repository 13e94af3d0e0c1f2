"""Reading files."""

from functools import partial

import numpy as np
from graphs import block_models, matrices, memory_of
from measure import Bench, run_program

import gdam

KEYS = ["graph", "source", "target"]


def run(bench: Bench) -> None:
    import gemmi
    import networkx
    import pandas

    def grouped(table: pandas.DataFrame) -> object:
        return table.groupby(KEYS, observed=True).sum()

    def compare(work: str, paths: list[str], peer: str, theirs: float, **options: str) -> None:
        ours = bench.time(lambda: [gdam.read(path, **options) for path in paths])
        bench.faster(work, ours, peer, theirs, 1)
        if bench.baseline and not paths[0].endswith(".parquet"):
            flags = [f"--{name}={value}" for name, value in options.items()]
            ours, theirs = (
                bench.time(run_program, program, "inspect", *paths, *flags)
                for program in (bench.command, bench.baseline)
            )
            bench.faster(f"gdam inspect: {work}", ours, "The baseline", theirs, 1, "baseline")

    vectors = block_models(bench, bench.size(2000), 120)
    graph, pair = np.nonzero(vectors)
    columns = [graph, *(ends[pair] for ends in np.triu_indices(120, 1))]
    table = pandas.DataFrame(dict(zip(KEYS, columns, strict=True)), dtype="category")
    table = table.apply(lambda column: column.cat.rename_categories("n{}".format))
    table["weight"] = vectors[graph, pair].astype(float).round(6)
    table.to_csv("long.csv", index=False)
    table.to_parquet("long.parquet")
    for name, path, read in [
        ("CSV", "long.csv", partial(pandas.read_csv, dtype=dict.fromkeys(KEYS, "category"))),
        ("Parquet", "long.parquet", pandas.read_parquet),
    ]:
        theirs = bench.time(lambda read, path: grouped(read(path)), read, path)
        work = f"{name}, {len(table) / 1e6:.1f} million edges"
        compare(work, [path], "pandas with a group-by", theirs, by="graph")

    large = memory_of(matrices(block_models(bench, 1, bench.size(1200))), geometry="paper")["0"]
    large.write("one.graphml")
    theirs = bench.time(networkx.read_graphml, "one.graphml")
    compare(f"GraphML, {len(large.edges):,} edges", ["one.graphml"], "NetworkX", theirs)

    if folder := bench.dataset("pdb"):
        for name, extension in [("PDB", "pdb"), ("mmCIF", "cif")]:
            if paths := sorted(map(str, folder.glob(f"*.{extension}*"))):
                theirs = bench.time(lambda paths: list(map(gemmi.read_structure, paths)), paths)
                compare(f"{len(paths)} {name} files", paths, "gemmi", theirs, models="1")
