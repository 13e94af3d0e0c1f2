"""Names each airline from one week of its flights out of New York.

Run it with the path of the flights: python airlines.py fixtures/nycflights13/flights.csv.gz
"""

import sys
import warnings

import gdam


def identify(flights: str) -> list[gdam.Result]:
    """Stores each airline's first half-year, and recalls from the first week of December."""
    memory = gdam.Memory(by="carrier", source="origin", target="dest")
    with warnings.catch_warnings():
        # Flights on the same route add up, as intended here.
        warnings.simplefilter("ignore", gdam.InputWarning)
        memory.add(memory.read(flights, where="month<=6"))
        week = memory.read(flights, where=["month=12", "day<=7"])
    return memory.recall_many(week, drop_unknown=True)


if __name__ == "__main__":
    for result in identify(sys.argv[1]):
        print(f"{result.query} -> {result.matches[0].id}  {result.verdict}: {result.reason}")
