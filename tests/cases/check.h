// For the cases: each exits with the number of checks that failed.
#include <stdio.h>

static int failures;

#define CHECK(condition) \
  ((condition) ? (void)0 : (void)(++failures, printf("%s:%d: %s\n", __FILE__, __LINE__, #condition)))

#define SAME(actual, wanted)                                                           \
  do {                                                                                 \
    const double got_ = (double)(actual);                                              \
    if (got_ != (double)(wanted)) {                                                    \
      ++failures;                                                                      \
      printf("%s:%d: %s is %g, not %g\n", __FILE__, __LINE__, #actual, got_, (double)(wanted)); \
    }                                                                                  \
  } while (0)

#define OK(call) SAME(call, 0)

#ifdef __CUDACC__
template <class T> T *managed(size_t count) {
  T *memory = 0;
  OK(cudaMallocManaged(&memory, count * sizeof(T)));
  memset((void *)memory, 0, count * sizeof(T));
  return memory;
}
#endif
