#!/usr/bin/env python3
"""Draws the chart: texsurf bench --json | tools/dev/bench-chart.py > docs/performance.svg"""

import json
import sys
from html import escape

LABEL_WIDTH = 130
PLOT_WIDTH = 480
ROW_HEIGHT = 34
TOP = 44
MOST_RATIO = 8.0
SERIES = (("us", "texsurf", "#1f77b4"), ("baseline_us", "baseline", "#aaaaaa"))


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width:.0f}" height="{height}" fill="{colour}"/>'


def x_of(ratio: float) -> float:
    return min(ratio, MOST_RATIO) / MOST_RATIO * PLOT_WIDTH


def main() -> None:
    results = json.load(sys.stdin)
    # A limit below the cost of one launch says nothing.
    rows = [row for row in results["rows"] if (row["limit_us"] or 0) > 5]
    width = LABEL_WIDTH + PLOT_WIDTH + 60
    height = TOP + ROW_HEIGHT * len(rows)

    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"')
    print('     font-family="sans-serif" font-size="12">')
    print(box(0, 0, width, height, "white"))
    print(text(8, 16, f"Time as a multiple of the hardware's limit, {results['device']}"))
    for i, (_, name, colour) in enumerate(SERIES):
        x = LABEL_WIDTH + 90 * i
        print(box(x, 24, 12, 12, colour), text(x + 16, 34, name))
    for index, row in enumerate(rows):
        top = TOP + ROW_HEIGHT * index
        print(text(LABEL_WIDTH - 8, top + 17, row["name"], "end"))
        for i, (key, _, colour) in enumerate(SERIES):
            ratio = row[key] / row["limit_us"]
            print(box(LABEL_WIDTH, top + 13 * i, x_of(ratio), 12, colour))
            print(text(LABEL_WIDTH + x_of(ratio) + 4, top + 13 * i + 10, f"{ratio:.2f}"))
    print(box(round(LABEL_WIDTH + x_of(1)), TOP - 4, 1, height - TOP, "black"))
    print("</svg>")


if __name__ == "__main__":
    main()
