#include "file/order.h"

#include "file/formats/describe.h"

#include "core/base/fail.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define DIGITS "0123456789"

/* How a set of names writes its numbers. One name cannot show that "z-1" is negative. */
typedef struct notation {
    bool sign_follows[UCHAR_MAX + 1]; /* After which characters a dash is a minus sign. */
    bool has_fractions;               /* If not, a dot only separates two counters. */
} notation;

typedef struct number {
    const char *digits, *end; /* The digits start after any leading zeros. */
    long double value;
} number;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool starts_signed(const char *text)
{
    return (text[0] == '-' || text[0] == '+') && is_digit(text[1]);
}

static bool starts_fraction(const char *text)
{
    return text[0] == '.' && is_digit(text[1]);
}

/* The character before `at`. A name starts as if it followed a folder's. */
static unsigned char before(const char *name, const char *at)
{
    return at == name ? '/' : (unsigned char)at[-1];
}

/* strtold() would heed the locale, and take "3e5" in a hash for a number. */
static long double read_magnitude(const char **at, bool with_fraction)
{
    long double value = 0;
    long exponent = 0;
    for (; is_digit(**at); ++*at)
        value = 10 * value + (**at - '0');
    if (with_fraction && starts_fraction(*at)) {
        for (++*at; is_digit(**at); ++*at, exponent--)
            value = 10 * value + (**at - '0');
    }
    /* An exponent counts only as printf() writes it, with a sign and two digits. */
    if (with_fraction && **at == 'e' && starts_signed(*at + 1) && strspn(*at + 2, DIGITS) == 2) {
        exponent += strtol(*at + 1, NULL, 10);
        *at += 4;
    }
    long double scale = 1;
    for (long i = labs(exponent); i > 0; i--)
        scale *= 10;
    return exponent < 0 ? value / scale : value * scale;
}

static bool read_number(const notation *notation, const char *name, const char *at, number *out)
{
    bool has_sign = starts_signed(at) && notation->sign_follows[before(name, at)];
    const char *digits = at + has_sign;
    if (!is_digit(*digits))
        return false;
    /* Three or more counters in a row, as in 1.2.840, are never a fraction. */
    const char *dot = digits + strspn(digits, DIGITS);
    bool in_row = (before(name, at) == '.' && is_digit((char)before(name, at - 1))) ||
                  (starts_fraction(dot) && starts_fraction(dot + 1 + strspn(dot + 1, DIGITS)));
    *out = (number){.digits = digits + strspn(digits, "0"), .end = digits};
    out->value = read_magnitude(&out->end, notation->has_fractions && !in_row);
    out->value = *at == '-' ? -out->value : out->value;
    return true;
}

static int compare_numbers(const number *a, const number *b)
{
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    /* Integers may differ in more digits than a value holds. */
    size_t length = strspn(a->digits, DIGITS);
    if (length != strspn(b->digits, DIGITS))
        return length < strspn(b->digits, DIGITS) ? -1 : 1;
    return memcmp(a->digits, b->digits, length);
}

static int compare_naturally(const void *left, const void *right, void *notation)
{
    const char *const names[] = {*(const char *const *)left, *(const char *const *)right};
    const char *a = names[0], *b = names[1];
    while (*a || *b) {
        number x, y;
        bool a_counts = read_number(notation, names[0], a, &x);
        bool b_counts = read_number(notation, names[1], b, &y);
        int order = a_counts && b_counts ? compare_numbers(&x, &y)
                                         : (a_counts ? '0' : (unsigned char)*a) -
                                               (b_counts ? '0' : (unsigned char)*b);
        if (order != 0)
            return order;
        a = a_counts ? x.end : a + 1;
        b = b_counts ? y.end : b + 1;
    }
    return strcmp(names[0], names[1]);
}

static int compare_bytes(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* A dash is a sign where another name has a number without one, as "z-1" beside "z0" or "z+1". */
static void find_sign(notation *notation, const char *name, const char *next)
{
    const char *a = name, *b = next;
    for (; *a && *a == *b; a++)
        b++;
    if (starts_signed(a) && (is_digit(*b) || starts_signed(b)) && !is_digit((char)before(name, a)))
        notation->sign_follows[before(name, a)] = true;
}

static bool has_fraction(const char *const *paths, size_t count, const char *digits)
{
    size_t length = strlen(digits);
    for (size_t i = 0; i < count; i++) {
        for (const char *dot = paths[i]; (dot = strchr(dot, '.')); dot++) {
            if (is_digit((char)before(paths[i], dot)) && strspn(dot + 1, DIGITS) == length &&
                memcmp(dot + 1, digits, length) == 0)
                return true;
        }
    }
    return false;
}

static void sort_naturally(const char **paths, size_t count)
{
    notation notation = {
        .sign_follows = {['/'] = true, ['_'] = true, ['='] = true},
        /* Nobody writes the fractions .9 and .10 side by side. */
        .has_fractions = !has_fraction(paths, count, "9") || !has_fraction(paths, count, "10"),
    };
    qsort(paths, count, sizeof *paths, compare_bytes);
    for (size_t i = 0; i + 1 < count; i++)
        find_sign(&notation, paths[i], paths[i + 1]);
    qsort_r(paths, count, sizeof *paths, compare_naturally, &notation);
}

/* One way to name the faces +X -X +Y -Y +Z -Z. */
typedef struct face_names {
    char of[TXS_CUBE_FACES][16];
    bool by_sides; /* Programs disagree on which of left and right, or front and back, is +. */
} face_names;

/* The way with that index, while there is one. */
static bool get_face_names(size_t index, face_names *out)
{
    static const char sides[][TXS_CUBE_FACES][sizeof out->of[0]] = {
        {"right", "left", "top", "bottom", "front", "back"},
        {"right", "left", "up", "down", "front", "back"},
        {"right", "left", "up", "down", "forward", "back"},
        {"right", "left", "up", "down", "forward", "backward"},
        {"rt", "lf", "up", "dn", "ft", "bk"},
        {"r", "l", "u", "d", "f", "b"},
    };
    static const char *const signs[][2] = {{"pos", "neg"},    {"positive", "negative"},
                                           {"plus", "minus"}, {"p", "n"},
                                           {"p", "m"},        {"+", "-"}};
    static const char *const joints[] = {"", "_", "-", " "};
    const size_t by_axes = 2 * TXS_COUNT(signs) * TXS_COUNT(joints);
    if (index >= by_axes + TXS_COUNT(sides))
        return false;
    out->by_sides = index >= by_axes;
    if (out->by_sides) {
        memcpy(out->of, sides[index - by_axes], sizeof out->of);
        return true;
    }
    const char *joint = joints[index / 2 % TXS_COUNT(joints)];
    for (size_t face = 0; face < TXS_CUBE_FACES; face++) {
        const char *parts[] = {signs[index / 2 / TXS_COUNT(joints)][face % 2],
                               (const char *[]){"x", "y", "z"}[face / 2]};
        snprintf(out->of[face], sizeof out->of[face], "%s%s%s", parts[index % 2], joint,
                 parts[1 - index % 2]);
    }
    return true;
}

/* What the names of one cube's files share, around the name of the face. */
typedef struct pattern {
    const char *start, *rest;
    size_t start_length;
} pattern;

static bool matches(const char *path, const pattern *pattern, const char *face)
{
    size_t length = strlen(face);
    return strncmp(path, pattern->start, pattern->start_length) == 0 &&
           strncasecmp(path + pattern->start_length, face, length) == 0 &&
           strcasecmp(path + pattern->start_length + length, pattern->rest) == 0;
}

/* If all six files are there, move them to the front. The others keep their order. */
static bool gather_cube(const char **paths, size_t count, const pattern *pattern,
                        const face_names *names)
{
    for (int moving = 0; moving < 2; moving++) {
        for (size_t face = 0; face < TXS_CUBE_FACES; face++) {
            size_t i = 0;
            while (i < count && !matches(paths[i], pattern, names->of[face]))
                i++;
            if (i == count)
                return false;
            if (!moving)
                continue;
            const char *path = paths[i];
            memmove(paths + face + 1, paths + face, (i - face) * sizeof *paths);
            paths[face] = path;
        }
    }
    return true;
}

static bool gather_first_cube(const char **paths, size_t count, face_names *names)
{
    const char *first = paths[0];
    for (size_t way = 0; get_face_names(way, names); way++) {
        for (size_t face = 0; face < TXS_CUBE_FACES; face++) {
            for (const char *at = first; (at = strcasestr(at, names->of[face])); at++) {
                pattern pattern = {first, at + strlen(names->of[face]), (size_t)(at - first)};
                if (gather_cube(paths, count, &pattern, names))
                    return true;
            }
        }
    }
    return false;
}

/*
 * Names such as "left" do not say which side is +. If the caller gave the faces in pairs, axis by
 * axis, keep the order within each pair.
 */
static void keep_given_signs(const char *const *given, const char **sorted)
{
    for (size_t face = 0; face < TXS_CUBE_FACES; face++) {
        if (given[face] != sorted[face] && given[face] != sorted[face ^ 1])
            return;
    }
    memcpy(sorted, given, TXS_CUBE_FACES * sizeof *sorted);
}

static bool sort_faces(const char *const *given, size_t count, const char **sorted)
{
    for (size_t done = 0; done < count; done += TXS_CUBE_FACES) {
        face_names names;
        if (!gather_first_cube(sorted + done, count - done, &names))
            return false;
        if (names.by_sides)
            keep_given_signs(given + done, sorted + done);
    }
    return true;
}

bool txs_sort_paths(const char *const *given, size_t count, const char **sorted)
{
    memcpy(sorted, given, count * sizeof *sorted);
    sort_naturally(sorted, count);
    if (count % TXS_CUBE_FACES != 0)
        return false;
    if (sort_faces(given, count, sorted))
        return true;
    sort_naturally(sorted, count);
    return false;
}
