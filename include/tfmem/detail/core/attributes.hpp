#pragma once

// Inlining is forced only in optimized builds: elsewhere it costs compile time and stack for
// nothing.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define TFMEM_INLINE [[gnu::always_inline]] inline
#elif defined(_MSC_VER)
#define TFMEM_INLINE __forceinline
#else
#define TFMEM_INLINE inline
#endif

#if defined(__GNUC__)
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
