"""Small rows of the benchmark, each of which verifies its result. No time is judged here."""

import os
from statistics import geometric_mean

from harness import CommandTest, main_on_gpu

ROWS = """
    mips/rgba8-srgb/2d:301x77/mean
    mips/rgb10a2/2d:64x33/mean
    mips/rg16-snorm/3d:21x9x12/mean
    mips/r32-sint/cube-layered:30x30x2/min
    mips/rgba16f/1d-layered:99x1x3/max
    resample/rgba8/2d:700x51/lanczos,shrink37
    resample/r32-uint/2d:70x51/nearest,turn90,shrink4
    resample/rgba8/3d:40x30x20/linear,oblique,zoom2
    resample/r16f/2d-layered:50x40x3/exact,field,memory
    resample/r32f/1d:500/cubic,zoom2,prefilter
    resample/rgba8/2d:90x60/cubic,turn5,border,memory,whole
    resample/nv12/2d:90x60/cubic,oblique,memory,direct
    streamed/r16/3d:50x40x30/exact,oblique,pinned
    streamed/r8/3d:50x40x30/linear,oblique,mirror,pinned
    streamed/rgba8/2d-layered:90x60x3/cubic,shear,zoom2,pageable
    prefilter/rg8/3d:33x20x9/wrap
    copy/rgba16f/3d:33x20x9/write,planar
    copy/rgba8/2d:33x20/read,rgb,chain
    copy/r16/cube:9/clear,idle
    copy/bc7/2d-layered:32x20x3/across,chain
    transfer/rgba32f/2d:33x20/write,rgb,pinned
    transfer/r8/1d:999/read,pageable,threads
    call/rgba8/2d:32x2/launch
    call/r8/2d:8x8/texture
    call/r8/2d:8x8/surface
    call/r8/2d:8x8/array,chain
    frame/nv12/2d:90x60/median
""".split()


class Bench(CommandTest):
    environment = os.environ

    def test_rows_of_every_family_and_their_summary(self):
        (report,) = self.objects(f"bench {' '.join(ROWS)}")
        self.assertEqual([row["name"] for row in report["rows"]], ROWS)
        self.assertEqual(sum(family["rows"] for family in report["families"]), len(ROWS))
        for family in report["families"]:
            rows = [row for row in report["rows"] if row["family"] == family["name"]]
            ratios = {row["name"]: row["us"] / row["limit_us"] for row in rows}
            self.assertAlmostEqual(family["of_limit"], geometric_mean(ratios.values()))
            self.assertAlmostEqual(family["worst_of_limit"], max(ratios.values()))
            self.assertEqual(family["worst"], max(ratios, key=ratios.get))

    def test_a_row_that_fails_does_not_stop_the_next(self):
        out, notes = self.texsurf("bench mips/bc1/2d:8x8/mean mips/r8/2d:8x8/mean", status=1)
        self.assertIn("the row mips/bc1/2d:8x8/mean failed", notes)
        self.assertRegex(out.decode(), r"\nmips:2d +1 .* mips/r8/2d:8x8/mean\n")

    def test_first_calls(self):
        self.assertIn("slowest first call", self.text("bench --first-calls mips/r8/2d:64x64/mean"))


main_on_gpu()
