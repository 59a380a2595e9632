"""texsurf run as far as it needs no GPU, and dump of kernels."""

from pathlib import Path

import files
from harness import CommandTest

PTX = b""".version 8.6
.target sm_50
.address_size 64
.visible .entry _ZN2fx4copyEyyPff(.param .u64 from, .param .u64 to, .param .u64 sum, .param .f32 k)
{
    .reg .b64 h<3>;
    .reg .f32 f<4>;
    ld.param.u64 h0, [from];
    ld.param.u64 h1, [to];
    ld.param.u64 h2, [sum];
    tex.2d.v4.f32.f32 {f0, f1, f2, f3}, [h0, {0.5, 0.5}];
    sust.b.2d.b32.zero [h1, {0, 0}], f0;
    st.global.f32 [h2], f0;
}
"""

SAMPLES = Path(__file__).parents[2] / "core/binary/samples"
RIGHT = ["tex:photo.png", "surf:out=out.png", "buf:size=1,format=r32f", "f32:0.5"]


class Run(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("k.ptx", PTX)
        self.write_photo()

    def line(self, index=0, argument=RIGHT[0]):
        arguments = RIGHT[:index] + [argument] + RIGHT[index + 1 :]
        return f"run k.ptx copy {' '.join(arguments)} --dry-run"

    def test_a_dry_run_writes_nothing(self):
        before = self.listing()
        self.assertEqual(self.text(self.line()), "copy passes the checks\n")
        self.assertEqual(self.listing(), before)

    def test_without_a_gpu_it_points_to_the_dry_run(self):
        self.refused(self.line().removesuffix("--dry-run"), "--dry-run")

    def test_arguments_that_pass(self):
        self.write("numbers.npy", files.npy("f8", (2, 3), range(6)))
        self.write("bytes.bin", b"abc")
        for index, argument in [
            (0, "tex:photo.png,filter=linear,address=wrap,mirror,normalized"),
            (0, "tex:photo.png,address=border,border=1,0,0,1,format=rgba8-srgb"),
            (0, "tex:photo.png,memory=pitched"),
            (0, "tex:size=8x8,format=r8,levels=all,level=1"),
            (1, "null"),
            (1, "surf:photo.png,out=out.ktx2"),
            (1, "surf:size=4x4,format=r32f,levels=2,level=1,out=out.npy"),
            (2, "buf:numbers.npy,out=out.npy"),
            (2, "buf:bytes.bin"),
            (2, "buf:photo.png,out=copy.png"),
            (2, "buf:size=3x4,element=i64,out=out.npy"),
            (3, "u8:0,0,0x80,63"),
            (3, "i16:-32768,32767"),
            (3, "f32:-inf"),
        ]:
            self.assertIn("passes", self.text(self.line(index, argument)))

    def test_a_raw_buffer_may_be_longer_than_any_text(self):
        with open(self.folder / "long.raw", "wb") as long:
            long.truncate((256 << 20) + 1)
        self.assertIn("passes", self.text(self.line(2, "buf:long.raw")))

    def test_a_raw_buffer_ignores_no_key(self):
        self.write("four.raw", b"abcd")
        self.assertIn("passes", self.text(self.line(2, "buf:four.raw,max-bytes=4")))
        self.refused(self.line(2, "buf:four.raw,max-bytes=3"), "more than 3 bytes")
        self.misused(self.line(2, "buf:four.raw,offset=2"), "offset", "as it is")
        self.misused(self.line(2, "buf:four.raw,byte-order=big"), "byte-order")

    def test_wrong_bindings_name_the_argument_and_the_line(self):
        for index, argument, words in [
            (0, "surf:photo.png", ["line 11", "[arg-kind]"]),
            (0, "buf:photo.png", ["line 11", "[arg-kind]"]),
            (0, "tex:photo.png,format=rgba8-uint", ["line 11", "[arg-result-type]"]),
            (0, "tex:size=2x2x2,format=r8", ["line 11", "[arg-shape]"]),
            (0, "tex:photo.png,memory=linear", ["line 11", "[arg-coordinates]", "memory=linear"]),
            (1, "tex:photo.png", ["line 12", "[arg-kind]"]),
            (2, "tex:photo.png", ["only as a pointer", "[arg-kind]"]),
            (3, "f64:1", ["8 bytes", "[arg-size]"]),
            (0, "tex:photo.png,address=wrap", ["[address-normalized]"]),
            (0, "tex:absent.png", ["absent.png"]),
            (1, "surf:size=8x8,format=bc1", ["bc1"]),
            (1, "surf:size=200000x200000,format=r8", ["200000"]),
            (1, "surf:photo.png,level=1", ["level"]),
        ]:
            self.refused(self.line(index, argument), f"argument {index}", *words)
        self.refused(self.line(3, ""), "takes 4 arguments, but was given 3")
        self.assertIn("passes", self.text(self.line(0, "surf:photo.png") + " --unchecked"))

    def test_what_is_seldom_meant_gets_a_note(self):
        self.assertIn("passed unconverted", self.notes(self.line(3, "i32:1")))
        self.write("wide.npy", files.npy("f8", (1,), [0]))
        self.assertIn("64 bits", self.notes(self.line(2, "buf:wide.npy")))
        self.assertIn("moves 4", self.notes(self.line(1, "surf:format=r8")))
        self.assertIn("only its first", self.notes(self.line(0, "tex:size=2x2,layers=2,format=r8")))

    def test_strict_refuses_what_gets_a_note(self):
        self.assertIn("--strict", self.notes(self.line(3, "i32:1")))
        self.refused(self.line(3, "i32:1") + " --strict", "pass a float", "[arg-number-type]")
        self.refused(self.line(1, "surf:format=r8") + " --strict", "several texels", "[arg-width]")
        waived = self.line(1, "surf:format=r8,waive=arg-width")
        self.assertIn("passes", self.text(waived + " --strict"))
        self.misused(self.line() + " --strict --unchecked", "keep one")

    def test_a_waiver_leaves_the_other_checks(self):
        volume = "tex:size=2x2x2,format=r32-uint,waive="
        self.refused(self.line(0, volume + "arg-result-type"), "[arg-shape]")
        self.refused(self.line(0, volume + "arg-shape"), "add waive=arg-result-type")
        self.assertIn("passes", self.text(self.line(0, volume + "arg-shape,arg-result-type")))
        self.misused(self.line(0, volume + "arg-size"), "arg-result-type")

    def test_a_fatbin_is_read_by_its_ptx(self):
        for name in ("zstd.fatbin", "no-ptx.fatbin"):
            self.write(name, (SAMPLES / name).read_bytes())
        line = "peek tex:size=2x2x2,format=r8 null --dry-run"
        self.refused(f"run zstd.fatbin {line}", "line 10", "[arg-shape]")
        self.assertIn("holds no PTX", self.notes(f"run no-ptx.fatbin {line}"))
        self.assertIn("passes", self.text("run zstd.fatbin 'tile<6>' null --dry-run"))
        (dumped,) = self.objects("dump zstd.fatbin")
        self.assertEqual((dumped["type"], len(dumped["kernels"])), ("fatbin", 2))

    def test_unlinked_code_names_what_it_lacks(self):
        for name in ("unlinked.ptx", "unlinked-ptx.fatbin"):
            self.write(name, (SAMPLES / name).read_bytes())
            self.refused(f"run {name} paint --dry-run", "shade(float)", "[module-unlinked]")
        self.assertIn("paint", self.text("dump unlinked.ptx"))

    def test_encodings(self):
        self.write("k.ptx", PTX.decode().encode("utf-8-sig"))
        self.assertIn("passes", self.text(self.line()))
        self.write("k.ptx", PTX.decode().encode("utf-16"))
        self.refused(self.line(), "k.ptx", "UTF-16", "[text-encoding]")

    def test_wrong_command_lines(self):
        for index, argument, word in [
            (0, "photo.png", "tex:FILE"),
            (0, "tex:", "names nothing"),
            (0, "tex:photo.png,filtre=linear", "filter"),
            (0, "tex:photo.png,out=out.npy", "out"),
            (0, "tex:photo.png,memory=linear,filter=linear", "linear memory"),
            (0, "tex:size=4x0,format=r8", "at least 1"),
            (1, "surf:out=out.jpg", "out.jpg"),
            (2, "buf:size=1,out=out.png", "both write"),
            (2, "buf:size=1,element=f64,out=sum.png", ".npy"),
            (3, "f32:", "no number"),
            (3, "f32:1e39", "no number"),
            (3, "f32:1,", "no number"),
            (3, "u32:-1", "0 to 4294967295"),
            (3, "i8:128", "-128 to 127"),
            (3, "i32:1.5", "whole"),
        ]:
            self.misused(self.line(index, argument), word)
        self.misused(self.line() + " --extent 4x0", "--extent")
        self.misused(self.line() + " --grid 4", "--block")
        self.misused(self.line() + " -DN=1", "already compiled")
        self.misused(self.line(0, "tex:size=8x8,format=bc1"), "format=FORMAT is missing")
        self.misused("run k.ptx copy surf:size=4 --dry-run", "format")

    def test_the_launch_shape_is_checked(self):
        self.refused(self.line() + " --block 64x64", "[launch-block]")
        self.refused(self.line() + " --grid 1x70000 --block 1", "[launch-grid]")
        self.refused(self.line() + " --shared 1M", "[launch-shared]")

    def test_code_that_is_damaged(self):
        self.refused("run k.ptx absent --dry-run", "has fx::copy", "[kernel-name]")
        self.refused("run photo.png copy --dry-run", "photo.png", "[module-content]")
        self.write("cut.ptx", PTX[:-30])
        for line in ("run cut.ptx copy --dry-run", "dump cut.ptx"):
            self.refused(line, "cut.ptx: PTX line 13", "[ptx-syntax]")
        self.write("empty.ptx", b"")
        self.refused("dump empty.ptx", "[module-content]")

    def test_dump_shows_parameters_and_uses(self):
        text = self.text("dump k.ptx")
        for words in ("CUDA 12.7", "fx::copy", "tex.2d.v4.f32.f32 at line 11", "f32, 4 bytes, k"):
            self.assertIn(words, text)
        (kernel,) = self.objects("dump k.ptx")[0]["kernels"]
        self.assertEqual([param["size"] for param in kernel["params"]], [8, 8, 8, 4])
        (use,) = kernel["params"][1]["uses"]
        self.assertEqual((use["access"], use["line"], use["checked"]), ("surface write", 12, True))

    def test_dump_shows_handles_in_variables(self):
        self.write(
            "v.ptx",
            b""".version 8.0 .target sm_52 .const .align 8 .b8 table[16];
            .entry k() { .reg .b64 a, i, h; .reg .f32 v; mov.u64 a, table; add.s64 a, a, i;
            ld.const.u64 h, [a]; tex.1d.v4.f32.s32 {v, v, v, v}, [h, {0}]; }""",
        )
        self.assertRegex(self.text("dump v.ptx"), r"table, 16 bytes\n +by an index: texture fetch")
        (variable,) = self.objects("dump v.ptx")[0]["variables"]
        self.assertEqual((variable["name"], variable["uses"][0]["offset"]), ("table", None))

    def test_a_cluster_is_checked(self):
        self.write("c.ptx", b".version 8.0 .target sm_90 .entry k() .maxclusterrank 2 { ret; }")
        self.texsurf("run c.ptx k --extent 99 --cluster 2 --cooperative --dry-run")
        self.refused("run c.ptx k --extent 99 --cluster 2x2 --dry-run", "[launch-cluster]")

    def test_ptx_is_known_by_its_content(self):
        self.write("kernels.png", PTX)
        self.assertIn("fx::copy", self.text("dump kernels.png"))
        self.assertIn("fx::copy", self.text("dump -", stdin=PTX))
        self.misused("dump kernels.png --format r8", "--format", "PTX")
