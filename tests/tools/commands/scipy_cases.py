"""The computed filters against scipy.ndimage and Pillow, on random data."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

try:
    import numpy
    from PIL import Image
    from scipy import ndimage
except ImportError as missing:
    print(f"skipped: {missing}")
    sys.exit(77)

MODES = {"clamp": "nearest", "wrap": "grid-wrap", "mirror": "reflect", "border": "grid-constant"}
MODES |= {"wrap-centres": "wrap", "mirror-centres": "mirror", "border-centres": "constant"}
ORDERS = {"exact": 1, "cubic": 3}
BORDER = 0.75

# A tenth of what the manual promises, for data from 0 to 1.
TOLERANCE = 1e-5


def scipy_options(name, address):
    return {"order": ORDERS[name], "mode": MODES[address], "cval": BORDER, "output": numpy.float64}


def our_options(name, address, axes):
    border = f"--border {BORDER}" if "border" in address else ""
    return f"--shape {axes}d --filter {name} --address {address} {border}"


def lengthened(data):
    """The same when mirrored. SciPy 1.17 and older are up to 1e-3 off on axes of 2 or 3 texels."""
    margins = [(0, 7 * length if length < 6 else 0) for length in data.shape]
    return numpy.pad(data, margins, "symmetric")


class Cases:
    """For a CommandTest that names its `device`, and the shapes to try, as NumPy has them."""

    def test_area_and_lanczos_are_pillows(self):
        data = numpy.random.default_rng(1).random((96, 120), dtype=numpy.float32)
        numpy.save(self.folder / "in.npy", data)
        for name, theirs, size, rim in (
            ("area", Image.BOX, (40, 12), 0),
            ("lanczos", Image.LANCZOS, (33, 41), 3),
            ("lanczos", Image.LANCZOS, (200, 17), 5),
        ):
            options = f"--to-size {size[0]}x{size[1]} --filter {name} {self.device}"
            self.texsurf(f"resample in.npy -o out.npy {options}")
            error = numpy.load(self.folder / "out.npy") - Image.fromarray(data).resize(size, theirs)
            self.assertLess(abs(error[rim : size[1] - rim, rim : size[0] - rim]).max(), TOLERANCE)

    def for_each_sampler(self, shapes, check):
        def run(index, shape, name, address):
            random = numpy.random.default_rng(index)
            data = random.random(shape, dtype=numpy.float32)
            numpy.save(self.folder / f"{index}.npy", data)
            options = f"{our_options(name, address, len(shape))} {self.device} -o {index}-out.npy"
            size = numpy.array(shape[::-1])
            if address == "mirror":
                data = lengthened(data)
            expected = check(random, data, size, index, options, scipy_options(name, address))
            got = numpy.load(self.folder / f"{index}-out.npy").reshape(expected.shape)
            return numpy.abs(got - expected).max()

        cases = [(shape, name, address) for shape in shapes for name in ORDERS for address in MODES]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            runs = [pool.submit(run, index, *case) for index, case in enumerate(cases)]
        for case, result in zip(cases, runs, strict=True):
            with self.subTest(case):
                self.assertLess(result.result(), TOLERANCE)

    def test_sample(self):
        def check(random, data, size, index, options, scipy):
            near = random.uniform(-3, size + 3, (2000, data.ndim))
            far = random.uniform(-40, size + 40, (500, data.ndim))
            coords = numpy.concatenate([near, far, numpy.round(2 * near) / 2]).astype(numpy.float32)
            numpy.save(self.folder / f"{index}-at.npy", coords)
            self.texsurf(f"sample {index}.npy --coords {index}-at.npy {options}")
            return ndimage.map_coordinates(data, coords.T[::-1].astype(float) - 0.5, **scipy)

        self.for_each_sampler(self.sampled_shapes, check)

    def test_resample(self):
        def check(random, data, size, index, options, scipy):
            axes = data.ndim
            turn = numpy.linalg.qr(random.normal(size=(axes, axes)))[0] * random.uniform(0.7, 1.1)
            to_size = size + random.integers(3, 9, axes)
            shift = size / 2 - turn @ to_size / 2
            matrix = ",".join(str(number) for number in numpy.column_stack([turn, shift]).flat)
            to_text = "x".join(map(str, to_size))
            self.texsurf(f"resample {index}.npy --matrix={matrix} --to-size {to_text} {options}")
            offset = shift + turn.sum(axis=1) / 2 - 0.5
            return ndimage.affine_transform(
                data, turn[::-1, ::-1], offset[::-1], tuple(to_size[::-1]), **scipy
            )

        self.for_each_sampler(self.resampled_shapes, check)

    def test_scipys_own_arguments(self):
        """Each form is given to both as it is. The names of modes and orders are SciPy's too."""
        random = numpy.random.default_rng(17)
        for shape in self.convention_shapes:
            data = random.random(shape, dtype=numpy.float32)
            numpy.save(self.folder / "in.npy", data)
            cases = list(self.convention_cases(random, data))
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                runs = [pool.submit(self.compare, at, *case) for at, case in enumerate(cases)]
            for (line, _), run in zip(cases, runs, strict=True):
                with self.subTest(line, shape=shape):
                    self.assertLess(run.result(), TOLERANCE)

    def compare(self, index, line, scipy):
        mode = list(MODES.values())[index % len(MODES)]
        order = 3 if index % 3 == 0 else 1
        options = f"--convention scipy --filter {order} --address {mode} {self.device}"
        self.texsurf(f"{line} in.npy {options} -o {index}.npy")
        got, expected = numpy.load(self.folder / f"{index}.npy"), scipy(order=order, mode=mode)
        self.assertEqual(got.squeeze().shape, expected.shape)
        return numpy.abs(got.squeeze() - expected).max()

    def convention_cases(self, random, data):
        axes = data.ndim
        whole = numpy.eye(axes + 1)
        whole[:-1] += random.normal(0, 0.3, (axes, axes + 1))
        square, offset = whole[:-1, :-1], whole[:-1, -1]
        for matrix in (whole, whole[:-1]):
            yield (
                f"resample --matrix '{matrix.tolist()}'",
                partial(ndimage.affine_transform, data, matrix),
            )
        for matrix in (square, square.diagonal()):
            line = f"resample --matrix '{matrix.tolist()}' --matrix-offset '{offset.tolist()}'"
            yield (
                line,
                partial(
                    ndimage.affine_transform,
                    data,
                    numpy.diag(matrix) if matrix.ndim == 1 else matrix,
                    offset,
                ),
            )

        for fit in (False, True):
            turn = partial(ndimage.rotate, data, 33.5, (-2, -1), fit)
            yield "resample --rotate 33.5" + " --fit" * fit, turn
        if axes == 3:
            yield "resample --rotate=-20,0,0", partial(ndimage.rotate, data, -20, (0, 1), False)
        for factors in (1.5, random.uniform(0.6, 2, axes).tolist()):
            yield (
                f"resample --scale '{factors}'",
                partial(ndimage.zoom, data, factors, grid_mode=True),
            )

        field = random.normal(0, 2, (axes, *data.shape)).astype(numpy.float32)
        points = (numpy.indices(data.shape) + field).astype(numpy.float32)
        numpy.save(self.folder / "field.npy", field)
        numpy.save(self.folder / "points.npy", points)
        for line in ("resample --displacement field.npy", "sample --coords points.npy"):
            yield line, partial(ndimage.map_coordinates, data, points)
