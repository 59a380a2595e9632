/* The limits of the integer types, of which long has 64 bits. */
#ifndef TEXSURF_STD_CLIMITS
#define TEXSURF_STD_CLIMITS

/* libcu++ defines the same values in other words, whether they are defined or not. */
#pragma nv_diag_suppress 47

#ifndef INT_MAX
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define CHAR_MIN ('\xff' > 0 ? 0 : SCHAR_MIN)
#define CHAR_MAX ('\xff' > 0 ? UCHAR_MAX : SCHAR_MAX)
#define SHRT_MIN (-SHRT_MAX - 1)
#define SHRT_MAX 0x7fff
#define USHRT_MAX 0xffff
#define INT_MIN (-INT_MAX - 1)
#define INT_MAX 0x7fffffff
#define UINT_MAX 0xffffffff
#define LONG_MIN (-LONG_MAX - 1)
#define LONG_MAX 0x7fffffffffffffffL
#define ULONG_MAX 0xffffffffffffffffUL
#define LLONG_MIN (-LLONG_MAX - 1)
#define LLONG_MAX 0x7fffffffffffffffLL
#define ULLONG_MAX 0xffffffffffffffffULL
#endif

#endif
