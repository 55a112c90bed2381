// Private: the instruction sets that Highway compiles for. Include it before any of Highway.
#pragma once

// Scalable vectors cannot be members of structs, so their machines use fixed-width vectors.
#if defined(__aarch64__) || defined(__riscv)
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif

// Every 64-bit Arm CPU has NEON. To choose it at run time, Highway would ask for AES as well, which
// some lack, and g++ would not give that target to implicit constructors.
#ifdef __aarch64__
#define HWY_COMPILE_ONLY_STATIC
#define TOOLCHAIN_MISS_SYS_AUXV_H  // the one way to turn detection off in 1.0.3
#endif

// Where -march makes this set the baseline, 1.0.3 stops with an error unless it is asked for.
#if defined(__AVX512VBMI2__) && !defined(HWY_WANT_AVX3_DL)
#define HWY_WANT_AVX3_DL
#endif
