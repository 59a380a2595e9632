"""A run's results beside the project's aims, in Markdown."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import geometric_mean
from typing import Any

# A line of the log. Its "part" is "row", "peers" or "first-call".
Record = dict[str, Any]

# In multiples of the limit, on an H100.
FAMILY_AIMS = {
    "mips:2d": 2,
    "mips:3d": 2.2,
    "mips:1d": 3,
    "mips:min-max": 1.9,
    "resample:2d-nearest": 1.6,
    "resample:2d-linear": 1.6,
    "resample:2d-exact": 2,
    "resample:2d-cubic": 5,
    "resample:3d-nearest": 2,
    "resample:3d-linear": 1.8,
    "resample:3d-exact": 3,
    "resample:3d-cubic": 8,
    "prefilter": 5,
    "copy:rgb-planar": 1.4,
    "copy:blocks": 2,
    "transfer:rgb-planar": 2.5,
    "transfer:threads": 2,
}
AT_THE_LIMIT = 1.15  # A peer this near the limit leaves nothing to win.
RESAMPLING_AIM = 1.6
DIRECT_AIM = 0.8
SHRINKING_AIM = 1.5
FIRST_CALL_AIM_MS = 150


@dataclass
class Row:
    name: str
    family: str | None
    us: float
    baseline_us: float | None
    limit_us: float | None
    peers: dict[str, Record]

    @property
    def of_limit(self) -> float:
        return self.us / self.limit_us if self.limit_us else 0

    @property
    def of_best(self) -> float:
        return self.us / float(min(peer["us"] for peer in self.peers.values()))

    @property
    def exemption(self) -> str:
        """Why the row may be slower than each peer that beats it, if it may."""
        words = set(self.name.split("/")[-1].split(","))
        reasons = set()
        for peer in self.peers.values():
            if peer["us"] >= self.us:
                continue
            if peer["spares_prefilter"] and words & {"prefilter", "whole", "direct"}:
                reasons.add("its cubic needs no prefilter")
            elif peer["us"] < AT_THE_LIMIT * (self.limit_us or 0):
                reasons.add("it is at the limit")
            else:
                return ""
        return " and ".join(sorted(reasons))


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def figure(value: float | None, form: str) -> str:
    return form.format(value) if value else ""


def print_table(heading: str, lines: Iterable[Iterable[object]]) -> None:
    if body := [" | ".join(map(str, cells)) for cells in lines]:
        print()
        for line in (heading, " | ".join("---" for _ in heading.split("|")), *body):
            print(f"| {line} |")


def peer_times(row: Row) -> str:
    return ", ".join(f"{name} {peer['us']:.1f}" for name, peer in row.peers.items())


def row_cells(row: Row) -> list[str]:
    return [
        f"`{row.name}`",
        *(figure(us, "{:,.1f}") for us in (row.us, row.baseline_us, row.limit_us)),
        figure(row.of_limit, "{:.2f}x"),
        f"{row.of_best:.2f}x: {peer_times(row)}" if row.peers else "",
    ]


def family_cells(family: str, rows: list[Row]) -> list[object]:
    mean = geometric_mean(row.of_limit for row in rows)
    aim = FAMILY_AIMS.get(family)
    worst = max(rows, key=lambda row: row.of_limit)
    of_best = [row.of_best for row in rows if row.peers]
    return [
        f"`{family}`",
        len(rows),
        f"{mean:.2f}x",
        f"{aim}x, {verdict(mean <= aim)}" if aim else "",
        f"{geometric_mean(of_best):.2f}x" if of_best else "",
        f"{worst.of_limit:.1f}x `{worst.name.split('/', 1)[1]}`",
    ]


def print_families(rows: list[Row]) -> None:
    families: dict[str, list[Row]] = {}
    for row in rows:
        if row.family and row.limit_us:
            families.setdefault(row.family, []).append(row)
    print_table(
        "Family | Rows | Of the limit | Aim | Of the best peer | Worst row",
        (family_cells(*family) for family in sorted(families.items())),
    )


def print_peers(rows: list[Row]) -> None:
    """Every row has a peer."""
    slower = sorted((row for row in rows if row.of_best > 1), key=lambda row: -row.of_best)
    print_table(
        "Slower than a peer | Of its time | Exempt, since",
        ([f"`{row.name}`", f"{row.of_best:.2f}x", row.exemption] for row in slower),
    )
    lost = sum(not row.exemption for row in slower)
    print(
        f"\n- Slower than the best peer: {lost} of {len(rows)} rows, and {len(slower) - lost} "
        f"more that are exempt. The aim is none: {verdict(not lost)}."
    )
    if ratios := [row.of_best for row in rows if row.name.startswith("resample/")]:
        speed = 1 / geometric_mean(ratios)
        print(
            f"- Resampling: {speed:.2f}x as fast as the best peer, over {len(ratios)} rows. "
            f"The aim is {RESAMPLING_AIM}x: {verdict(speed >= RESAMPLING_AIM)}."
        )
    shrinking = ("resample:area", "resample:lanczos")
    if ratios := [row.of_best for row in rows if row.family in shrinking]:
        speed = 1 / geometric_mean(ratios)
        print(
            f"- Area and Lanczos: {speed:.2f}x as fast as the best peer, over {len(ratios)} rows. "
            f"The aim is {SHRINKING_AIM}x: {verdict(speed >= SHRINKING_AIM)}."
        )
    if ratios := [row.of_best for row in rows if row.family == "resample:direct"]:
        time = geometric_mean(ratios)
        print(
            f"- Straight from memory: {time:.2f}x the best peer's time, over {len(ratios)} rows. "
            f"The aim is {DIRECT_AIM}x: {verdict(time <= DIRECT_AIM)}."
        )


def print_first_calls(calls: list[Record]) -> None:
    kinds: dict[str, list[Record]] = {}
    for call in sorted(calls, key=lambda call: call["us"]):
        kinds.setdefault(call["name"].split("/")[0], []).append(call)

    def cells(kind: str, ranked: list[Record]) -> list[object]:
        median, most = (ranked[index]["us"] / 1000 for index in (len(ranked) // 2, -1))
        aim = f"{FIRST_CALL_AIM_MS}, {verdict(most <= FIRST_CALL_AIM_MS)}"
        return [kind, len(ranked), f"{median:.0f}", f"{most:.0f}", aim, f"`{ranked[-1]['name']}`"]

    print_table(
        "First calls | Rows | Median, ms | Slowest, ms | Aim | Slowest row",
        (cells(*kind) for kind in sorted(kinds.items())),
    )


def print_callers(rows: list[Row]) -> None:
    print_table(
        "Several callers | µs a call | One caller's | Their rate over one caller's",
        (
            [f"`{row.name}`", f"{row.us:,.2f}", f"{alone:,.2f}", f"{alone / row.us:.2f}x"]
            for row in rows
            if (row.family or "").endswith(":callers") and (alone := row.baseline_us)
        ),
    )


def find_failures(records: Iterable[Record]) -> list[str]:
    failures = []
    for record in records:
        if not record.get("us") and "peers" not in record:
            failures.append(f"{record['part']} {record['name']}")
        for library, peer in record.get("peers", {}).items():
            if "failure" in peer:
                failures.append(f"{library} on {record['name']}: {peer['failure']}")
    return failures


def print_report(log: list[Record]) -> bool:
    """Tells whether nothing failed. Of several records of one thing, the last counts."""
    records = {(record["part"], record["name"]): record for record in log}

    def timed(part: str) -> list[Record]:
        return [
            record for record in records.values() if record["part"] == part and record.get("us")
        ]

    rows = []
    for row in timed("row"):
        peers = records.get(("peers", row["name"]), {}).get("peers", {})
        peers = {library: peer for library, peer in peers.items() if "us" in peer}
        rows.append(
            Row(row["name"], row["family"], row["us"], row["baseline_us"], row["limit_us"], peers)
        )

    print_table(
        "Row | µs | Baseline | Limit | Of the limit | Of the best peer, and each one's µs",
        map(row_cells, sorted(rows, key=lambda row: not row.family)),
    )
    print_families(rows)
    if compared := [row for row in rows if row.peers]:
        print_peers(compared)
    print_first_calls(timed("first-call"))
    print_callers(rows)
    devices = {record["device"] for record in records.values() if "device" in record}
    print(f"\nMeasured on: {', '.join(sorted(devices)) or 'nothing'}.")
    failures = find_failures(records.values())
    for failure in failures:
        print(f"FAILED: {failure}")
    return not failures
