#pragma once

#include <cstdlib>

// Inlining is forced only in optimized builds: elsewhere it costs compile time and stack for
// nothing.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define TFMEM_INLINE [[gnu::always_inline]] inline
#define TFMEM_INLINE_LAMBDA __attribute__((always_inline))
#elif defined(_MSC_VER)
#define TFMEM_INLINE __forceinline
#define TFMEM_INLINE_LAMBDA
#else
#define TFMEM_INLINE inline
#define TFMEM_INLINE_LAMBDA
#endif

#ifdef __GNUC__
#define TFMEM_NOINLINE [[gnu::noinline]]
#define TFMEM_COLD [[gnu::noinline, gnu::cold]]
#define TFMEM_FLATTEN [[gnu::flatten]]
// `[[unlikely]]` is lost on a condition that an inlined function turns into its result.
#define TFMEM_RARELY(...) __builtin_expect_with_probability(__VA_ARGS__, 0, 0.999)
#elif defined(_MSC_VER)
#define TFMEM_NOINLINE __declspec(noinline)
#define TFMEM_COLD __declspec(noinline)
#define TFMEM_FLATTEN
#define TFMEM_RARELY(...) (__VA_ARGS__)
#else
#define TFMEM_NOINLINE
#define TFMEM_COLD
#define TFMEM_FLATTEN
#define TFMEM_RARELY(...) (__VA_ARGS__)
#endif

// For a function that is called both directly and through a pointer, which GCC would otherwise
// compile once for each.
#if defined(__GNUC__) && !defined(__clang__)
#define TFMEM_ONE_COPY [[gnu::noinline, gnu::noclone]]
#else
#define TFMEM_ONE_COPY TFMEM_NOINLINE
#endif

// Has Clang warn where a function's result outlives the argument or object that it points into.
#ifdef __clang__
#define TFMEM_LIFETIME_BOUND [[clang::lifetimebound]]
#else
#define TFMEM_LIFETIME_BOUND
#endif

// A precondition of the library's own code. It is checked in an unoptimized build without `NDEBUG`,
// and in any build that defines `TFMEM_ASSERTIONS`.
#if defined(TFMEM_ASSERTIONS) || !(defined(NDEBUG) || defined(__OPTIMIZE__))
#include <cstdio>
#define TFMEM_ASSERT(...)                                                                      \
  ((__VA_ARGS__) ? void()                                                                      \
                 : (std::fprintf(stderr, "%s:%d: not %s\n", __FILE__, __LINE__, #__VA_ARGS__), \
                    std::abort()))
#else
#define TFMEM_ASSERT(...) static_cast<void>(sizeof(__VA_ARGS__))
#endif

#ifdef __GNUC__
#define TFMEM_UNREACHABLE() (TFMEM_ASSERT(false), __builtin_unreachable())
#else
#define TFMEM_UNREACHABLE() std::abort()
#endif
