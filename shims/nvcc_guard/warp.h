// The shuffles and votes that take no mask.
//
// Each is a template, so that a program's own function of the same name wins the tie.
//   __NVCC_GUARD_LOCKSTEP     They are the old instructions. Otherwise they synchronise the lanes
//                             that are active, which is near the old meaning but not the same.
//   __NVCC_GUARD_RENAMED      The toolkit's own declarations have been given other names.
//   __NVCC_GUARD_VOTE_MACROS  They have not, so macros must hide its votes. That breaks CCCL's
//                             `struct __any`, and is asked for only where the source votes.
#ifndef NVCC_GUARD_WARP_H
#define NVCC_GUARD_WARP_H
#if defined(__CUDACC__) && defined(__cplusplus)
#ifdef __GNUC__
#pragma GCC system_header
#endif

#define __NVCC_GUARD_INLINE static __device__ __forceinline__
#if __cplusplus >= 201103L || defined(_MSC_VER)
#define __NVCC_GUARD_YIELDING \
  template <int = 0>          \
  __NVCC_GUARD_INLINE
#elif defined(__NVCC_GUARD_RENAMED) || (defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700)
#define __NVCC_GUARD_YIELDING __NVCC_GUARD_INLINE
#endif

#ifdef __NVCC_GUARD_LOCKSTEP
#define __NVCC_GUARD_WARP_PTX(opcode, form, operands) opcode "." form " " operands ";"
#else
#define __NVCC_GUARD_WARP_PTX(opcode, form, operands) \
  "{ .reg .b32 lanes; activemask.b32 lanes; " opcode ".sync." form " " operands ", lanes; }"
#endif

struct __half;
struct __half2;

namespace __nvcc_guard {

// The PTX ISA packs the segment width and the last lane that may be read into one operand.
#define __NVCC_GUARD_SHUFFLE_MODE(mode, last_lane)                                     \
  struct shuffle_##mode {                                                              \
    __NVCC_GUARD_INLINE unsigned word(unsigned __bits, unsigned __lane, int __width) { \
      asm volatile(__NVCC_GUARD_WARP_PTX("shfl", #mode ".b32", "%0, %0, %1, %2")       \
                   : "+r"(__bits)                                                      \
                   : "r"(__lane), "r"((32 - __width) * 256 + last_lane));              \
      return __bits;                                                                   \
    }                                                                                  \
  };
__NVCC_GUARD_SHUFFLE_MODE(idx, 31)
__NVCC_GUARD_SHUFFLE_MODE(up, 0)
__NVCC_GUARD_SHUFFLE_MODE(down, 31)
__NVCC_GUARD_SHUFFLE_MODE(bfly, 31)

template <class Mode, class Value>
__NVCC_GUARD_INLINE Value shuffle(Value __datum, unsigned __lane, int __width) {
  unsigned __words[2] = {0, 0};
  memcpy(__words, &__datum, sizeof(Value));
  __words[0] = Mode::word(__words[0], __lane, __width);
  if (sizeof(Value) > 4) __words[1] = Mode::word(__words[1], __lane, __width);
  memcpy(static_cast<void*>(&__datum), __words, sizeof(Value));
  return __datum;
}

#define __NVCC_GUARD_VOTE(name, form, result, convert)                               \
  __NVCC_GUARD_INLINE unsigned vote_##name(int __predicate) {                        \
    unsigned __answer;                                                               \
    asm volatile("{ .reg .pred yes; setp.ne.s32 yes, %1, 0; " __NVCC_GUARD_WARP_PTX( \
                     "vote", form, result ", yes") convert " }"                      \
                 : "=r"(__answer)                                                    \
                 : "r"(__predicate));                                                \
    return __answer;                                                                 \
  }
__NVCC_GUARD_VOTE(any, "any.pred", "yes", " selp.u32 %0, 1, 0, yes;")
__NVCC_GUARD_VOTE(all, "all.pred", "yes", " selp.u32 %0, 1, 0, yes;")
__NVCC_GUARD_VOTE(ballot, "ballot.b32", "%0", "")

}  // namespace __nvcc_guard

#ifdef __NVCC_GUARD_YIELDING

// The names are in parentheses to keep a program's macros off them.
#define __NVCC_GUARD_SHUFFLE(prefix, Result, Parameter, name, mode, Lane)             \
  prefix Result(name)(Parameter __datum, Lane __lane, int __width = 32) {             \
    return __nvcc_guard::shuffle<__nvcc_guard::shuffle_##mode, Result>(               \
        static_cast<const Result&>(__datum), static_cast<unsigned>(__lane), __width); \
  }
#define __NVCC_GUARD_SHUFFLES(prefix, Result, Parameter)                       \
  __NVCC_GUARD_SHUFFLE(prefix, Result, Parameter, __shfl, idx, int)            \
  __NVCC_GUARD_SHUFFLE(prefix, Result, Parameter, __shfl_up, up, unsigned)     \
  __NVCC_GUARD_SHUFFLE(prefix, Result, Parameter, __shfl_down, down, unsigned) \
  __NVCC_GUARD_SHUFFLE(prefix, Result, Parameter, __shfl_xor, bfly, int)
#define __NVCC_GUARD_SHUFFLES_OF(Value) __NVCC_GUARD_SHUFFLES(__NVCC_GUARD_YIELDING, Value, Value)

__NVCC_GUARD_SHUFFLES_OF(int)
__NVCC_GUARD_SHUFFLES_OF(unsigned)
__NVCC_GUARD_SHUFFLES_OF(long)
__NVCC_GUARD_SHUFFLES_OF(unsigned long)
__NVCC_GUARD_SHUFFLES_OF(long long)
__NVCC_GUARD_SHUFFLES_OF(unsigned long long)
__NVCC_GUARD_SHUFFLES_OF(float)
__NVCC_GUARD_SHUFFLES_OF(double)

#if __cplusplus >= 201103L || defined(_MSC_VER)
// The template parameter puts off looking at the type until cuda_fp16.h has defined it.
__NVCC_GUARD_SHUFFLES(template <class Half = __half> __NVCC_GUARD_INLINE, Half, const __half&)
__NVCC_GUARD_SHUFFLES(template <class Half = __half2> __NVCC_GUARD_INLINE, Half, const __half2&)
#endif

#endif

#ifdef __NVCC_GUARD_RENAMED
__NVCC_GUARD_YIELDING int(__any)(int __yes) { return __nvcc_guard::vote_any(__yes); }
__NVCC_GUARD_YIELDING int(__all)(int __yes) { return __nvcc_guard::vote_all(__yes); }
__NVCC_GUARD_YIELDING unsigned(__ballot)(int __yes) { return __nvcc_guard::vote_ballot(__yes); }
__NVCC_GUARD_YIELDING bool(any)(bool __yes) { return __nvcc_guard::vote_any(__yes) != 0; }
__NVCC_GUARD_YIELDING bool(all)(bool __yes) { return __nvcc_guard::vote_all(__yes) != 0; }
__NVCC_GUARD_YIELDING unsigned(ballot)(bool __yes) { return __nvcc_guard::vote_ballot(__yes); }
#elif defined(__NVCC_GUARD_VOTE_MACROS) && defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define __any(...) static_cast<int>(::__nvcc_guard::vote_any(__VA_ARGS__))
#define __all(...) static_cast<int>(::__nvcc_guard::vote_all(__VA_ARGS__))
#define __ballot(...) ::__nvcc_guard::vote_ballot(__VA_ARGS__)
#endif

#endif
#endif
