/**
 * @file
 * A thin layer for C++17 and later, in `texsurf::cxx`. The calls stay those of C.
 *
 * Each C name stands there without its prefix: `array` owns a `texsurf_array`, `sampler` is a
 * `texsurf_sampler` that knows its size, and `filter::linear` is `TEXSURF_FILTER_LINEAR`. A name
 * that would start with a digit gains an underscore before it, as in `shape::_2d`, and a keyword
 * gains one after it. Objects and descriptors convert to the pointers that the calls take.
 *
 * The macros of C, such as TEXSURF_SAMPLER(), make these descriptors too. As C++ demands, name the
 * fields in their order. A pointer to one lasts only to the end of the statement, so keep it as
 * `auto`.
 *
 * @since 0.2
 */
#ifndef TEXSURF_TEXSURF_HPP
#define TEXSURF_TEXSURF_HPP

#include <texsurf/texsurf.h>
#if __has_include(<texsurf/file.h>)
#include <texsurf/file.h>
#endif

#include <initializer_list>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>

namespace texsurf::cxx
{

template <class Scoped> struct constants_of;
template <class Struct> struct descriptor_of;
template <class Object> struct calls_of;

/** A field that takes a scoped enum, a C constant of the same set, or what C has given back. */
template <class Scoped> class choice
{
    template <class Value>
    static constexpr bool fits = std::is_same_v<Value, Scoped> || std::is_same_v<Value, uint32_t> ||
                                 std::is_same_v<Value, typename constants_of<Scoped>::type>;

    Scoped value{};

  public:
    constexpr choice() = default;

    template <class Value, std::enable_if_t<fits<Value>, int> = 0>
    constexpr choice(Value given) : value(static_cast<Scoped>(given))
    {
    }

    constexpr operator Scoped() const
    {
        return value;
    }
};

/** One reference to an object, or none. It moves, and share() gives another. */
template <class Object> class owned
{
    Object *object = nullptr;

  public:
    owned() = default;

    /** Take over a reference. */
    explicit owned(Object *given) noexcept : object(given)
    {
    }

    owned(owned &&other) noexcept : object(other.detach())
    {
    }

    owned &operator=(owned &&other) noexcept
    {
        reset(other.detach());
        return *this;
    }

    ~owned()
    {
        reset();
    }

    /** Returns the object, or NULL. The reference stays here. */
    Object *get() const noexcept
    {
        return object;
    }

    operator Object *() const noexcept
    {
        return object;
    }

    /** Returns a place for the `out` of a call. What it held is released first. */
    Object **out() noexcept
    {
        reset();
        return &object;
    }

    /** Returns a second reference. Only objects that have a `_retain` allow this. */
    [[nodiscard]] owned share() const noexcept
    {
        return owned(retain(calls_of<Object>{}, object));
    }

    /** Returns the object with its reference, which is now yours to release. */
    [[nodiscard]] Object *detach() noexcept
    {
        return std::exchange(object, nullptr);
    }

    /** Release what it holds, and take over the reference @p next. */
    void reset(Object *next = nullptr) noexcept
    {
        calls_of<Object>::release(std::exchange(object, next));
    }

    /**
     * Release it in stream order, and hold nothing afterwards.
     *
     * @return as texsurf_texture_release_after(); it never throws
     */
    texsurf_status release_after(CUstream_st *stream, texsurf_error *err = nullptr) noexcept
    {
        return release_in_order(calls_of<Object>{}, detach(), stream, err);
    }
};

#define TEXSURF_CXX_STANDS_FOR(type)                                                               \
    operator const type *() const                                                                  \
    {                                                                                              \
        return reinterpret_cast<const type *>(this);                                               \
    }                                                                                              \
    auto operator*() const                                                                         \
    {                                                                                              \
        return *this;                                                                              \
    }

#define TEXSURF_CXX_DESCRIPTOR(name, c_type)                                                       \
    template <> struct descriptor_of<c_type> {                                                     \
        using type = name;                                                                         \
    };                                                                                             \
    static_assert(sizeof(name) == sizeof(c_type) && std::is_standard_layout_v<name>)

/* NOLINTBEGIN(bugprone-macro-parentheses): a name that is declared takes none. */
#define TEXSURF_CXX_OBJECT(name)                                                                   \
    template <> struct calls_of<texsurf_##name> {                                                  \
        static void release(texsurf_##name *object)                                                \
        {                                                                                          \
            texsurf_##name##_release(object);                                                      \
        }                                                                                          \
    };                                                                                             \
    using name = owned<texsurf_##name>
/* NOLINTEND(bugprone-macro-parentheses) */

#define TEXSURF_CXX_SHARED(name)                                                                   \
    inline texsurf_##name *retain(calls_of<texsurf_##name>, texsurf_##name *object)                \
    {                                                                                              \
        return texsurf_##name##_retain(object);                                                    \
    }

#define TEXSURF_CXX_ORDERED(name)                                                                  \
    inline texsurf_status release_in_order(calls_of<texsurf_##name>, texsurf_##name *object,       \
                                           CUstream_st *queue, texsurf_error *err)                 \
    {                                                                                              \
        return texsurf_##name##_release_after(object, queue, err);                                 \
    }

#include <texsurf/types.hpp>

#undef TEXSURF_CXX_STANDS_FOR
#undef TEXSURF_CXX_DESCRIPTOR
#undef TEXSURF_CXX_OBJECT
#undef TEXSURF_CXX_SHARED
#undef TEXSURF_CXX_ORDERED

#ifdef __cpp_exceptions

/** What call() and create() throw. Its `what()` is the message. */
struct error : std::runtime_error {
    texsurf_error record; /* NOLINT(misc-non-private-member-variables-in-classes): plain data. */

    explicit error(const texsurf_error &failure)
        : std::runtime_error(failure.message), record(failure)
    {
    }
};

/** Make a call with all its arguments but `err`, and throw an `error` if it fails. */
template <class... Params, class... Args>
void call(texsurf_status (*function)(Params...), Args &&...args)
{
    texsurf_error failure;
    if (function(std::forward<Args>(args)..., &failure) != TEXSURF_OK)
        throw error(failure);
}

/**
 * As call(), for a function whose last parameters are `out` and `err`, which are left out here.
 *
 * @return an `owned` that holds the new object
 */
template <class... Params, class... Args>
[[nodiscard]] auto create(texsurf_status (*function)(Params...), Args &&...args)
{
    using out = std::tuple_element_t<sizeof...(Params) - 2, std::tuple<Params...>>;
    owned<std::remove_pointer_t<std::remove_pointer_t<out>>> made;
    call(function, std::forward<Args>(args)..., made.out());
    return made;
}

#endif

} // namespace texsurf::cxx

#undef TEXSURF_STRUCT
#define TEXSURF_STRUCT(c_type, ...) (::texsurf::cxx::descriptor_of<c_type>::type{__VA_ARGS__})
#undef TEXSURF_LIST
#define TEXSURF_LIST(...) (std::initializer_list<const char *>{__VA_ARGS__, nullptr}.begin())

#endif
