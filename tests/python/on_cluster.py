"""From Zarr to Zarr on two worker processes. It needs more packages than `make check` has."""

import tempfile

from harness import Test, main, need, np

arrays, distributed, zarr = need("dask.array"), need("distributed"), need("zarr")
ndimage = need("texsurf.ndimage")


class OnCluster(Test):
    def test_zarr_to_zarr(self):
        data, matrix = self.draw((90, 100, 110)), np.linalg.qr(self.random.normal(size=(3, 3)))[0]
        calls = {
            "affine_transform": (matrix, 50 - matrix @ [50, 50, 50]),
            "rotate": (25,),
            "shift": ((1.5, -20, 3),),
            "zoom": (1.3,),
        }
        with (
            tempfile.TemporaryDirectory() as folder,
            distributed.LocalCluster(
                n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
            ) as cluster,
            distributed.Client(cluster) as client,
        ):
            arrays.from_array(data, 40).to_zarr(f"{folder}/source")
            for name, args in calls.items():
                function = getattr(ndimage, name)
                function(arrays.from_zarr(f"{folder}/source"), *args).to_zarr(f"{folder}/{name}")
                got = zarr.open(f"{folder}/{name}", mode="r")[...]
                np.testing.assert_allclose(got, function(data, *args), 0, 1e-5, err_msg=name)
            tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
        self.assertEqual([count > 0 for count in tasks.values()], [True, True])


if __name__ == "__main__":
    main()
