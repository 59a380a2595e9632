"""texsurf.ndimage against SciPy, on random data."""

import inspect
import itertools
import warnings

from harness import need, np

scipy = need("scipy.ndimage")
ndimage = need("texsurf.ndimage")

MODES = "constant grid-constant nearest reflect grid-mirror mirror grid-wrap wrap".split()
ORDERS = (0, 1, 3)


class NdimageTests:
    # How many types, and which of the modes, a framework is tried with.
    types = ("u1", "i1", "u2", "i2", "i4", "u4", "i8", "f4", "f8", "c8", "c16")
    modes = MODES

    def compare(self, name, data, *args, **options):
        """To a fifth of what the manual promises. Order 0 must give the very numbers."""
        with self.subTest(name, shape=data.shape, type=data.dtype.str, **options):
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", UserWarning)
                expected = getattr(scipy, name)(data, *args, **options)
                given = self.give(data)
                passed = [self.give(args[0])] if name == "map_coordinates" else args
                result = getattr(ndimage, name)(given, *passed, **options)
            self.assertIs(type(result), type(given))
            got = self.take(result)
            self.assertEqual((got.shape, got.dtype), (expected.shape, expected.dtype))
            np.testing.assert_array_equal(self.take(given), data)
            scale = max(
                np.abs(values[values == values].astype(complex)).max(initial=0)
                for values in (data, got)
            )
            tolerance = 2e-5 * scale
            if got.dtype.kind in "iu":
                tolerance = 1 if got.itemsize < 4 else max(tolerance, 1)
            if options.get("order") == 0:
                np.testing.assert_array_equal(got, expected)
            else:
                np.testing.assert_allclose(got.astype(complex), expected, 0, tolerance)

    def each_sampling(self):
        for order, mode in itertools.product(ORDERS, self.modes):
            yield {"order": order, "mode": mode, "cval": 0.75}

    def check_maps(self, shape):
        data, size = self.draw(shape), np.array(shape)
        for sampling in self.each_sampling():
            turn = np.linalg.qr(self.random.normal(size=(data.ndim,) * 2))[0] * 1.1
            offset = size / 2 - turn @ (size + 9) / 2
            self.compare("affine_transform", data, turn, offset, tuple(size + 9), **sampling)
            self.compare("zoom", data, self.random.uniform(0.6, 1.9, data.ndim), **sampling)
            points = self.random.uniform(-2.2 * size, 3.2 * size, (999, data.ndim))
            points = np.stack([points, np.round(2 * points) / 2, np.round(points) % size])
            self.compare("map_coordinates", data, points.T.astype(np.float32), **sampling)

    def test_maps_of_lines(self):
        self.check_maps((4500,))

    def test_maps_of_planes(self):
        self.check_maps((67, 300))

    def test_maps_of_volumes(self):
        self.check_maps((17, 12, 21))

    def test_pictures_with_colours_last(self):
        data = self.draw((70, 90, 3))
        for order in ORDERS:
            self.compare("rotate", data, 25, order=order)
            self.compare("zoom", data, (1.3, 0.8, 1), order=order, mode="mirror")

    def test_ties_and_edges_fall_as_scipys_do(self):
        """Each of these has positions that only rounding keeps from an edge or a tie."""
        data = self.draw((8, 22))
        turn = [[np.cos(np.pi / 2), 1], [-1, np.cos(np.pi / 2)]]
        for sampling in self.each_sampling():
            self.compare("zoom", data, (26 / 8, 20 / 22), **sampling)
            self.compare("zoom", data, (99 / 8, 43 / 22), **sampling)
            self.compare("zoom", data, (12 / 8, 3), grid_mode=True, **sampling)
            self.compare("shift", data, (-9.5, 2.5), **sampling)
            self.compare("shift", data, (14, -21), **sampling)
            self.compare("affine_transform", data, np.diag([0.1, 0.7]), 0, (150, 70), **sampling)
            if sampling["mode"] in ("constant", "wrap"):
                self.compare("affine_transform", data, turn, (0, 21), (22, 22), **sampling)

    def test_types(self):
        for dtype, order in itertools.product(self.types, ORDERS):
            data = self.draw((19, 24), dtype)
            data.flat[:2] = data.min(), data.max()
            if data.dtype.kind == "i" and data.itemsize == 8:
                data >>= 12
            self.compare("rotate", data, 21, order=order, cval=3.5)
            # For a spline, SciPy pads in the input's type, which must hold cval.
            cval = 100 if order == 3 else -300
            self.compare("shift", data, (0, 1.2), order=order, mode="grid-constant", cval=cval)

    def test_output_types(self):
        wide = [name for name in self.types if name in ("i8", "f8")]
        for source, output, order in itertools.product(
            ("u1", "f4", *wide), ("i2", "u1", "f4", *wide), ORDERS
        ):
            low, high = (0, 255) if source == "u1" else (-99, 500)
            data = self.random.uniform(low, high, (9, 11)).astype(source)
            self.compare("zoom", data, 1.7, output=np.dtype(output), order=order)

    def test_points_of_other_types(self):
        """As float32, those of float64 would be off by a thousandth here, and cross edges."""
        data = self.draw((9, 30000))
        points = self.random.uniform(-0.2, 1.2, (2, 40, 50)) * np.reshape(data.shape, (2, 1, 1))
        points[:, 0, :5] = [-1e-60, 1.5 - 1e-12, 1.5, 8 + 1e-12, 8 - 1e-12]
        if "f8" in self.types:
            for sampling in self.each_sampling():
                self.compare("map_coordinates", data, points, **sampling)
        self.compare("map_coordinates", data, points.astype("i4"), order=1)

    def test_a_call_is_prepared_for_layouts_and_not_for_arrays(self):
        for shape, cval in (((20, 30), 0), ((20, 30), 0), ((30, 20), 0), ((20, 30), 2)):
            points = self.random.uniform(-3, 33, (2, 9, 7)).astype("f4")
            self.compare("map_coordinates", self.draw(shape), points, order=1, cval=cval)
            self.compare("shift", self.draw(shape), self.random.random(2), order=1, cval=cval)

    def test_rotation_of_any_plane(self):
        for shape, axes in (((9, 12, 3), (1, 0)), ((5, 9, 12), (-1, -2)), ((7, 2, 3, 9), (0, 3))):
            for order, reshape in itertools.product(ORDERS, (False, True)):
                self.compare("rotate", self.draw(shape), -71.3, axes, reshape, order=order)
        for axes, mode in itertools.product(((0, 1), (0, 2)), self.modes):
            self.compare("rotate", self.draw((9, 12, 17)), 33, axes, mode=mode, cval=0.5)
        for angle in (0, 90, 180, -270, 450):
            self.compare("rotate", self.draw((6, 9)), angle)

    def test_a_nan_stays_in_its_plane(self):
        data = self.draw((17, 17, 17))
        data[8, 8, 8] = np.nan
        for axis, axes in enumerate(((1, 2), (0, 2), (0, 1))):
            turned = self.take(ndimage.rotate(self.give(data), 20, axes))
            self.assertEqual(np.flatnonzero(np.isnan(turned).any(axes)).tolist(), [8])
            filtered = self.take(ndimage.spline_filter1d(self.give(data), 3, axis, np.float32))
            self.assertEqual(np.argwhere(np.isnan(filtered).any(axis)).tolist(), [[8, 8]])

    def test_without_the_prefilter(self):
        data, points = self.draw((9, 7, 8)), self.random.uniform(-4, 12, (3, 200)).astype("f4")
        for mode in self.modes:
            options = {"mode": mode, "cval": 2, "prefilter": False}
            self.compare("rotate", data, 30, **options)
            self.compare("rotate", data, 30, (0, 2), **options)
            self.compare("zoom", data, 1.6, **options)
            self.compare("shift", data[:, :, :3], (-2.3, 25.5, 0.7), **options)
            self.compare("map_coordinates", data, points, **options)

    def test_without_the_prefilter_a_nan_spreads_as_in_scipy(self):
        for shape, mode in itertools.product(((7,), (3, 9), (9, 2, 8)), self.modes):
            data, size = self.draw(shape), np.array(shape)
            data[tuple(size // 2)] = np.nan
            options = {"mode": mode, "cval": 2, "prefilter": False}
            points = self.random.uniform(-4, size + 4, (999, data.ndim)).T.astype("f4")
            slant = np.eye(data.ndim) + self.random.uniform(-0.3, 0.3, (data.ndim,) * 2)
            self.compare("map_coordinates", data, points, **options)
            for matrix in (slant, slant.diagonal()):
                self.compare("affine_transform", data, matrix, -4.3, tuple(size + 9), **options)

    def test_a_large_cval_stays_out_where_it_has_next_to_no_weight(self):
        points = 4 + self.random.uniform(0, 1e-3, (1, 200)).astype("f4")
        options = {"mode": "grid-constant", "cval": 1e4, "prefilter": False}
        self.compare("map_coordinates", self.draw((6,)), points, **options)

    def test_steep_turns(self):
        """Each step and width has its own kind of tile."""
        for shape, step in itertools.product(((70, 90), (20, 30, 9), (20, 18, 41)), (1.4, 3)):
            turn = np.linalg.qr(self.random.normal(size=(len(shape),) * 2))[0] * step
            offset = (shape - turn @ shape) / 2
            for order, mode in itertools.product((1, 3), ("constant", "nearest", "reflect")):
                data = self.draw(shape)
                self.compare("affine_transform", data, turn, offset, order=order, mode=mode)

    def test_spline_filters(self):
        for shape, mode in itertools.product(((5000,), (300, 9), (8, 20, 33)), self.modes):
            self.compare("spline_filter", self.draw(shape), output=np.float32, mode=mode)
        for length, axis in itertools.product((2, 15, 16, 17), range(3)):
            data = self.draw(tuple(np.roll((length, 40, 36), axis)))
            self.compare("spline_filter1d", data, 3, axis, output=np.float32)
        for axis in range(-1, 3):
            self.compare("spline_filter1d", self.draw((7, 9, 2, 8)), 3, axis, output=np.float32)

    def test_short_axes_and_other_counts_of_axes(self):
        for mode, order in itertools.product(("constant", "mirror", "wrap"), ORDERS):
            self.compare("shift", self.draw((1, 2, 3)), (0, 0.3, -1.2), order=order, mode=mode)
        self.compare("affine_transform", self.draw((9,)), [[0.5, 1.1, 0.3]], 0.2, (4, 5, 6))
        self.compare("affine_transform", self.draw((9, 8, 7)), [[1.1], [0.3], [0.9]], 0.4, (11,))
        self.compare("map_coordinates", self.draw((9,)), 8 * self.draw((1, 2, 3, 4, 5)))
        self.compare("zoom", self.draw((9, 8)), (0.01, 1))

    def test_nan_as_cval_stays_outside(self):
        for order in ORDERS:
            self.compare("rotate", self.draw((20, 30)), 15, order=order, cval=np.nan)


class OutputTests:
    """For frameworks whose arrays can be written."""

    def test_output_arrays(self):
        data = self.draw((10, 10))
        expected = scipy.shift(data, 1.25)
        for out in (self.give(data * 0), self.give(data * 0).T, self.give(data.astype("f8"))):
            self.assertIs(ndimage.shift(self.give(data), 1.25, out), out)
            np.testing.assert_allclose(self.take(out), expected, 0, 1e-5)
        for order in ORDERS:
            both = self.give(data.copy())
            ndimage.shift(both, 1.25, both, order)
            np.testing.assert_allclose(
                self.take(both), scipy.shift(data, 1.25, order=order), 0, 1e-5
            )

    def test_strided_inputs(self):
        data = self.draw((12, 20))
        got = ndimage.zoom(self.give(data).T[::2], 2)
        np.testing.assert_allclose(self.take(got), scipy.zoom(data.T[::2], 2), 0, 1e-5)
        # The same shapes, first packed and then not.
        points = 11 * self.draw((2, 2))
        for turn in (lambda array: array, lambda array: array.T):
            got = ndimage.map_coordinates(self.give(data), turn(self.give(points)))
            np.testing.assert_allclose(
                self.take(got), scipy.map_coordinates(data, turn(points)), 0, 1e-5
            )


class ArgumentTests:
    def test_signatures_are_scipys(self):
        for name in ndimage.__all__:
            ours, theirs = (
                inspect.signature(getattr(m, name)).parameters for m in (ndimage, scipy)
            )
            self.assertEqual(
                *([(p.name, p.kind, p.default) for p in side.values()] for side in (ours, theirs))
            )

    def test_what_is_not_there_says_so(self):
        data = self.draw((4, 4))
        for call in (
            lambda: ndimage.shift(data, 1, order=2),
            lambda: ndimage.spline_filter(data, 5),
            lambda: ndimage.spline_filter(data, output=int),
            lambda: ndimage.zoom(np.ones((2, 2, 2, 2)), 2),
            lambda: ndimage.zoom(data > 0.5, 2),
            lambda: ndimage.shift(data, 1, mode="grid-constant", cval=np.nan),
        ):
            self.assertRaises(NotImplementedError, call)

    def test_mistakes_raise_what_scipy_raises(self):
        data = self.draw((4, 4))
        for name, args, options in (
            ("shift", (1,), {"order": 6}),
            ("shift", (1,), {"mode": "edge"}),
            ("shift", (1,), {"cval": None}),
            ("shift", ((1, 2, 3),), {}),
            ("shift", (1,), {"output": np.zeros((4, 5))}),
            ("zoom", (-1,), {}),
            ("rotate", (1, (0, 2)), {}),
            ("affine_transform", (np.ones((3, 3)),), {}),
            ("affine_transform", (np.ones((3, 2)),), {}),
            ("map_coordinates", (np.ones((3, 2)),), {}),
            ("map_coordinates", (np.ones(2),), {}),
            ("map_coordinates", (np.ones((2, 2), complex),), {}),
        ):
            with self.subTest(name, args=args):
                with self.assertRaises((RuntimeError, ValueError, TypeError)) as theirs:
                    getattr(scipy, name)(data, *args, **options)
                with self.assertRaises(type(theirs.exception)) as ours:
                    getattr(ndimage, name)(data, *args, **options)
                self.assertIs(type(ours.exception), type(theirs.exception))

    def test_a_cval_is_not_taken_for_an_equal_one_before_it(self):
        data = self.draw((4, 4))
        for order, cval in itertools.product((0, 1), (0, 0.0, -0.0)):
            outside = ndimage.shift(data, 9, order=order, cval=cval)
            self.same(np.signbit(outside), np.full((4, 4), np.signbit(cval)))
            self.assertRaises(TypeError, ndimage.shift, data, 9, order=order, cval=0j)

    def test_an_output_is_an_array_or_a_type(self):
        for output in ((4, 4), [0] * 4):
            with self.assertRaisesRegex(TypeError, "give an array or a dtype"):
                ndimage.shift(self.draw((4, 4)), 1, output)

    def test_an_empty_input_without_the_prefilter(self):
        self.compare("shift", self.draw((0, 4)), 1, mode="nearest", prefilter=False)

    def test_a_warning_names_the_callers_line(self):
        for name, argument in (("shift", 1), ("map_coordinates", [[1]]), ("spline_filter", 3)):
            with self.assertWarnsRegex(UserWarning, "promoting") as caught:
                getattr(ndimage, name)(self.draw((4,), "c8"), argument, np.float32)
            self.assertEqual(caught.filename, __file__)

    def test_masks_lists_and_other_byte_orders(self):
        self.compare("rotate", self.draw((9, 8), bool), 33, order=0)
        self.compare("zoom", self.draw((9, 8), bool), 2, output=np.float32, order=1)
        self.compare("zoom", self.draw((9, 8)).astype(">f4"), 2)
        self.same(ndimage.shift([1, 2, 3], 1, order=0), np.array([0, 1, 2]))
