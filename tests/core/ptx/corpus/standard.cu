/* What kernels take from the standard headers. nvcc compiles it too, with the host's own. */
#include <assert.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <algorithm>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>

#define HOLDS(...) static_assert(__VA_ARGS__, #__VA_ARGS__)

template <class T> using limits = std::numeric_limits<T>;

struct record {
    uint8_t first;
    std::int64_t second;
};

HOLDS(offsetof(record, second) == 8 && sizeof(record) == 16 &&
      sizeof(std::uintptr_t) == sizeof(void *));
HOLDS(sizeof(std::uint16_t) == 2 && sizeof(int_least32_t) == 4 && int8_t(-1) < 0 &&
      uint32_t(-1) > 0);
HOLDS(INT8_MIN == -128 && UINT16_MAX == 65535 && INT32_MIN == -2147483648LL && CHAR_BIT == 8);
HOLDS(UINT64_C(1) << 63 == uint64_t(INT64_MAX) + 1 && SIZE_MAX == std::size_t(-1));
HOLDS(FLT_MAX == 0x1.fffffep127F && FLT_MIN == 0x1p-126F && FLT_EPSILON == 0x1p-23F);
HOLDS(DBL_MAX == 0x1.fffffffffffffp1023 && DBL_MIN == 0x1p-1022 && DBL_EPSILON == 0x1p-52);
HOLDS(M_PI == 0x1.921fb54442d18p1 && M_E == 0x1.5bf0a8b145769p1 && M_SQRT2 == 0x1.6a09e667f3bcdp0);
HOLDS(limits<short>::min() == -32768 && limits<uint64_t>::max() == ~0ULL &&
      limits<bool>::digits == 1);
HOLDS(limits<long long>::lowest() == INT64_MIN && limits<const int>::digits10 == 9);
HOLDS(limits<float>::lowest() == -FLT_MAX && limits<double>::infinity() > DBL_MAX);
HOLDS(limits<float>::denorm_min() == 0x1p-149F && limits<double>::max_digits10 == 17);
HOLDS(!limits<bool>::is_signed && limits<int>::is_signed && !limits<record>::is_specialized);

extern "C" __global__ void standard(float *out, uint32_t n)
{
    HOLDS(sizeof(std::sqrt(*out)) == 4 && sizeof(std::sqrt(n)) == 8 && sizeof(floor(n)) == 8);
    HOLDS(sizeof(std::fmax(*out, *out)) == 4 && sizeof(std::pow(*out, 2.0)) == 8);
    assert(out);
    std::memcpy(out, &n, sizeof n);
    out[1] = std::isnan(*out) ? NAN : std::clamp(std::min(*out, 2.0F), -INFINITY, std::abs(out[1]));
    out[2] = float(sqrt(n) + pow(*out, 2.0) + std::atan2(1, n));
    std::printf("%" PRIu64 "\n", uint64_t(n));
}
