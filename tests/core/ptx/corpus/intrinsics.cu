/* The toolkit's own calls, for every shape. */
#include "common.cuh"

KERNEL line(handle in, handle out)
{
    surf1Dwrite(tex1D<float>(in, U), out, 4 * X);
}

KERNEL plane(handle in, handle out)
{
    surf2Dwrite(tex2D<float>(in, U, V), out, 4 * X, Y);
}

KERNEL volume(handle in, handle out)
{
    surf3Dwrite(tex3D<float>(in, U, V, W), out, 4 * X, Y, Z);
}

KERNEL lines(handle in, handle out)
{
    surf1DLayeredwrite(tex1DLayered<float>(in, U, Z), out, 4 * X, Z);
}

KERNEL planes(handle in, handle out)
{
    surf2DLayeredwrite(tex2DLayered<float>(in, U, V, Z), out, 4 * X, Y, Z);
}

KERNEL cube(handle in, handle out)
{
    direction d = aim();
    surfCubemapwrite(texCubemap<float>(in, d.x, d.y, d.z), out, 4 * X, Y, Z);
}

KERNEL cubes(handle in, handle out)
{
    direction d = aim();
    surfCubemapLayeredwrite(texCubemapLayered<float>(in, d.x, d.y, d.z, Z / 6), out, 4 * X, Y, Z);
}

KERNEL linear(handle in, handle out)
{
    surf1Dwrite(tex1Dfetch<float>(in, X), out, 4 * X);
}

KERNEL integers(handle in, handle out)
{
    surf2Dwrite(tex2D<unsigned>(in, U, V), out, 4 * X, Y);
}

KERNEL signed_integers(handle in, handle out)
{
    surf3Dwrite(tex3D<int4>(in, U, V, W).x, out, 4 * X, Y, Z);
}

KERNEL vector(handle in, handle out)
{
    uchar4 bytes;
    float4 texel = tex2D<float4>(in, U, V);
    memcpy(&bytes, &texel.x, sizeof bytes);
    surf2Dwrite(bytes, out, 4 * X, Y, cudaBoundaryModeZero);
}

KERNEL by_level(handle in, handle out)
{
    surf2Dwrite(tex2DLod<float>(in, U, V, 0), out, 4 * X, Y);
}

KERNEL by_gradient(handle in, handle out)
{
    surf2Dwrite(tex2DGrad<float>(in, U, V, {0, 0}, {0, 0}), out, 4 * X, Y);
}

KERNEL gathered(handle in, handle out)
{
    surf2Dwrite(tex2Dgather<float4>(in, U, V).w, out, 4 * X, Y);
}

KERNEL load_line(handle in, handle out)
{
    surf1Dwrite(surf1Dread<float>(in, 4 * X), out, 4 * X);
}

KERNEL load_volume(handle in, handle out)
{
    surf3Dwrite(surf3Dread<float>(in, 4 * X, Y, Z), out, 4 * X, Y, Z);
}

KERNEL load_lines(handle in, handle out)
{
    surf1DLayeredwrite(surf1DLayeredread<float>(in, 4 * X, Z), out, 4 * X, Z);
}

KERNEL load_planes(handle in, handle out)
{
    surf2DLayeredwrite(surf2DLayeredread<float>(in, 4 * X, Y, Z), out, 4 * X, Y, Z);
}

KERNEL load_cube(handle in, handle out)
{
    surfCubemapwrite(surfCubemapread<float>(in, 4 * X, Y, Z), out, 4 * X, Y, Z);
}

KERNEL load_wide(handle in, handle out)
{
    if (X % 4 == 0)
        surf2Dwrite(surf2Dread<uint4>(in, 4 * X, Y), out, 4 * X, Y);
}

KERNEL load_narrow(handle in, handle out)
{
    for (int byte = 4 * X; byte < 4 * X + 4; byte++)
        surf2Dwrite(surf2Dread<unsigned char>(in, byte, Y), out, byte, Y);
}

/* The two fetches must not be taken for each other's. */
KERNEL two_kinds(handle in, handle mask, handle out, int one)
{
    if (one && (!mask || tex3D<unsigned>(mask, U, V, W)))
        surf2Dwrite(tex2D<float>(in, U, V), out, 4 * X, Y);
}
