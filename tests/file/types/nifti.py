"""We read what nibabel writes, and nibabel reads what we write."""

import gzip
import itertools
import json
import struct
import unittest
from pathlib import Path

from optional import TypeTest, need_type, np, peer

need_type(b"\x5c\x01\0\0", "libnifti2-dev")
nib, ndimage = peer("nibabel"), peer("scipy.ndimage")

OBLIQUE = np.array([[-1.6, 0.9, 0, 90], [1.2, 1.2, 0, -126], [0, 0, 3, -72], [0, 0, 0, 1]])


def save(path, values, affine=OBLIQUE, kind=nib.Nifti1Image, byte_order="<"):
    """The values have our order of axes, with x last."""
    header = kind.header_class(endianness=byte_order)
    header.set_data_dtype(values.dtype)
    nib.save(kind(values.T, affine, header), path)


def patch(path, offset, layout, *values):
    data = bytearray(Path(path).read_bytes())
    struct.pack_into(layout, data, offset, *values)
    Path(path).write_bytes(data)


def voxels(path):
    return np.asarray(nib.load(path, mmap=False).dataobj).T


class Nifti(TypeTest):
    def test_a_scan_is_resampled_in_one_command_and_stays_in_place(self):
        values = self.noise((6, 10, 14), "f4")
        save("a.nii.gz", values)
        turn = "--matrix 0.8,-0.6,0,4,0.6,0.8,0,-3,0,0.1,1,0.25"
        for options in ("--to-size 21x5x9", turn, f"{turn} --to-size 9x9x4", "--rotate 30 --fit"):
            self.texsurf(f"resample a.nii.gz {options} --filter exact -o b.nii.gz --to-effort 9")
            result = nib.load("b.nii.gz")
            to_source = np.linalg.inv(OBLIQUE) @ result.affine
            wanted = ndimage.affine_transform(
                values.T, to_source, output_shape=result.shape, order=1, mode="nearest"
            )
            np.testing.assert_allclose(result.get_fdata(), wanted, atol=0.02)

    def test_a_level_and_a_slice_stay_in_place(self):
        save("a.nii", self.noise((8, 10, 14), "f4"))
        self.texsurf("mips a.nii --level 1 -o b.nii")
        halving = nib.affines.from_matvec(2 * np.eye(3), [0.5] * 3)
        np.testing.assert_allclose(nib.load("b.nii").affine, OBLIQUE @ halving, atol=1e-4)
        self.texsurf("convert a.nii --slice 5 -o b.nii")
        shift = nib.affines.from_matvec(np.eye(3), [0, 0, 5])
        np.testing.assert_allclose(nib.load("b.nii").affine, OBLIQUE @ shift, atol=1e-4)

    def test_a_slice_needs_nothing_that_follows_it_in_gzip(self):
        values = self.noise((20, 30, 40), "u2")
        save("a.nii.gz", values)
        data = Path("a.nii.gz").read_bytes()
        Path("a.nii.gz").write_bytes(data[: len(data) // 2])
        self.assert_same(self.read("a.nii.gz --slice 3"), values[3])
        self.refused("a.nii.gz --slice 15", "[file-truncated]")

    def test_every_number_in_either_version_and_byte_order(self):
        paths = itertools.cycle(["a.nii", "a.nii.gz", "a.nii"])
        types = "u1 i1 u2 i2 u4 i4 u8 i8 f4 f8".split()
        for dtype, kind, order in itertools.product(
            types, (nib.Nifti1Image, nib.Nifti2Image), "<>"
        ):
            values, path = self.noise((3, 5, 7), dtype.replace("8", "4")), next(paths)
            save(path, values.astype(dtype), kind=kind, byte_order=order)
            with self.subTest(dtype=dtype, kind=kind, order=order):
                self.texsurf(f"convert {path} -o b.nii")
                self.assert_same(voxels("b.nii"), values)
                np.testing.assert_allclose(nib.load("b.nii").affine, OBLIQUE, atol=1e-4)

    def test_scaling(self):
        for dtype in ("i2", "u1", "f4"):
            values = self.noise((3, 5, 7), dtype)
            save("a.nii", values)
            patch("a.nii", 112, "<2f", 0.3, -1024)
            wanted = nib.load("a.nii", mmap=False).get_fdata().T
            np.testing.assert_allclose(self.read("a.nii"), wanted, rtol=1e-6, atol=1e-4)
            if dtype == "i2":
                self.assert_same(self.read("a.nii --format r16-sint"), values)

    def test_a_float_format_gives_the_values(self):
        values = self.noise((3, 5, 7), "i2")
        save("a.nii", values)
        self.assert_same(self.read("a.nii"), values)
        self.assert_noted("r16-sint or r32f")
        self.assert_same(self.read("a.nii --format r32f"), values.astype("f4"))

    def test_the_header_is_kept(self):
        scan = nib.Nifti1Image(self.noise((7, 5, 3), "i2"), None)
        scan.set_qform(OBLIQUE, "scanner")
        scan.header.set_xyzt_units("mm", "sec")
        scan.header.set_intent("t test", (12,))
        scan.header["descrip"] = b"T1\x1b[2J"
        nib.save(scan, "a.nii")
        self.texsurf("convert a.nii -o a.ktx2")
        self.texsurf("convert a.ktx2 -o b.nii")
        header = nib.load("b.nii").header
        for field in ("qform_code", "xyzt_units", "intent_code", "intent_p1", "descrip"):
            self.assertEqual(header[field], scan.header[field], field)
        np.testing.assert_allclose(header.get_qform(), OBLIQUE, atol=1e-4)
        self.read("a.nii")
        self.assert_noted(r"T1\x1", "texsurf.affine")
        self.assertNotIn(b"\x1b", self.texsurf("dump a.nii") + self.notes.encode())

    def test_series_vectors_and_colours(self):
        series = self.noise((4, 3, 5, 7), "f4")
        save("a.nii.gz", series)
        self.refused("a.nii.gz", "4 volumes", "--layer N")
        self.assert_same(self.read("a.nii.gz --layer 2 --max-bytes 420"), series[2])
        self.assert_same(self.read("a.nii.gz --layer 3 --slice 1"), series[3, 1])
        self.texsurf("mips a.nii.gz --layer 2 --level 0 -o b.nii")
        self.assert_same(voxels("b.nii"), series[2])
        self.assertEqual(json.loads(self.texsurf("dump a.nii.gz --json"))["volumes"], 4)
        save("a.nii", series[:1])
        self.assert_same(self.read("a.nii"), series[0])
        save("a.nii", series[:3, None])
        self.assert_same(self.read("a.nii")[..., :3], np.moveaxis(series[:3], 0, -1))
        colours = self.noise((3, 5, 7, 3), "u1")
        save("a.nii", colours.view([(name, "u1") for name in "RGB"])[..., 0])
        self.assert_same(self.read("a.nii --to-channels 3"), colours)
        self.texsurf("convert a.nii -o b.nii --to-channels 3")
        self.assert_same(voxels("b.nii"), voxels("a.nii"))

    def test_nibabel_reads_ours(self):
        for shape in ((5, 7), (3, 5, 7), (1, 40000)):
            values = self.noise(shape, "i2")
            self.write(values, "-o a.nii.gz")
            self.assert_same(voxels("a.nii.gz"), values)
        vectors = self.noise((3, 5, 7, 2), "f4")
        self.write(vectors, "-o a.nii")
        self.assert_same(voxels("a.nii")[:, 0], np.moveaxis(vectors, -1, 0))
        self.check_failed_write("a.nii")

    def test_refusals(self):
        for path in ("a.nii.gz", "a.nii"):
            save(path, self.noise((9, 20, 30), "u2"))
            self.check_ends_and_limit(path)
        patch("a.nii", 42, "<3h", 2000, 2000, 2000)
        self.refused("a.nii", "[file-truncated]")
        Path("a.nii.gz").write_bytes(gzip.compress(Path("a.nii").read_bytes()))
        self.refused("a.nii.gz", "[file-truncated]")
        save("pair.img", self.noise((3, 5, 7), "u2"), kind=nib.Nifti1Pair)
        self.refused("pair.hdr", "pair")


unittest.main()
