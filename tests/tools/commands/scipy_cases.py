"""The exact and cubic filters against scipy.ndimage, on random data."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

try:
    import numpy
    from scipy import ndimage
except ImportError as missing:
    print(f"skipped: {missing}")
    sys.exit(77)

MODES = {"clamp": "nearest", "wrap": "grid-wrap", "mirror": "reflect", "border": "grid-constant"}
ORDERS = {"exact": 1, "cubic": 3}
BORDER = 0.75

# A tenth of what the manual promises, for data from 0 to 1.
TOLERANCE = 1e-5


def scipy_options(name, address):
    return {"order": ORDERS[name], "mode": MODES[address], "cval": BORDER, "output": numpy.float64}


def our_options(name, address, axes):
    border = f"--border {BORDER}" if address == "border" else ""
    return f"--shape {axes}d --filter {name} --address {address} {border}"


def lengthened(data):
    """The same when mirrored. SciPy 1.17 and older are up to 1e-3 off on axes of 2 or 3 texels."""
    margins = [(0, 7 * length if length < 6 else 0) for length in data.shape]
    return numpy.pad(data, margins, "symmetric")


class Cases:
    """For a CommandTest that names its `device`, and the shapes to try, as NumPy has them."""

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
