// The mark of arithmetic that is written once for host, SIMD and device code.
#pragma once

/// Inlining is forced for safety as well as speed. A function left out of line in objects built
/// for several instruction sets is merged by the linker, which may keep the copy that this CPU
/// cannot run.
#ifdef __CUDACC__
#define TWINBENCH_INLINE __host__ __device__ __forceinline__
#elif defined(__HIP__)
#define TWINBENCH_INLINE __attribute__((host, device, always_inline)) inline
#else
#define TWINBENCH_INLINE [[gnu::always_inline]] inline
#endif

/// For a function too large to copy to every call. Each object keeps a private copy, so it is as
/// safe as inlining.
#ifdef __CUDACC__
#define TWINBENCH_OUT_OF_LINE static __host__ __device__ __attribute__((noinline))
#elif defined(__HIP__)
#define TWINBENCH_OUT_OF_LINE static __attribute__((host, device, noinline))
#else
#define TWINBENCH_OUT_OF_LINE [[gnu::noinline]] static
#endif

// On the GPU a call costs more, and the code of one thread is small.
#if defined(__CUDACC__) || defined(__HIP__) || defined(__SYCL_DEVICE_ONLY__)
#define TWINBENCH_DETAIL_INLINE_ON_GPU TWINBENCH_INLINE
#else
#define TWINBENCH_DETAIL_INLINE_ON_GPU TWINBENCH_OUT_OF_LINE
#endif

// Unrolls the loop that follows by `count` on the GPU, and leaves it to the compiler elsewhere.
#ifdef __CUDA_ARCH__
#define TWINBENCH_DETAIL_PRAGMA(text) _Pragma(#text)
#define TWINBENCH_DETAIL_GPU_UNROLL(count) TWINBENCH_DETAIL_PRAGMA(unroll count)
#else
#define TWINBENCH_DETAIL_GPU_UNROLL(count)
#endif

/// Unrolls the loop that follows, which has a fixed count of at most 32.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define TWINBENCH_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define TWINBENCH_UNROLL
#else
#define TWINBENCH_UNROLL _Pragma("GCC unroll 32")
#endif
