"""Scales a picture through a texture, which CuPy makes and destroys for the purpose."""

import cupy
from cupyx.scipy import ndimage

picture = cupy.arange(48 * 64, dtype="float32").reshape(48, 64)
matrix = cupy.array([[2, 0, 0], [0, 2, 0], [0, 0, 1]], dtype="float32")
small = ndimage.affine_transform(
    picture, matrix, output_shape=(24, 32), order=0, mode="nearest", texture_memory=True
)
print(small.shape)
