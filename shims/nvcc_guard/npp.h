#ifdef __GNUC__
#pragma GCC system_header
#endif
// NPP's global stream. NPP 13 no longer declares these calls, but its library still has them.
#ifndef NVCC_GUARD_NPP_H
#define NVCC_GUARD_NPP_H
#include "prelude.h"

#ifdef __cplusplus
extern "C" {
#endif
int nppGetGpuNumSMs(void);
int nppGetMaxThreadsPerBlock(void);
int nppGetMaxThreadsPerSM(void);
int nppGetGpuDeviceProperties(int*, int*, int*);
const char* nppGetGpuName(void);
cudaStream_t nppGetStream(void);
NppStatus nppGetStreamContext(NppStreamContext*);
unsigned nppGetStreamNumSMs(void);
unsigned nppGetStreamMaxThreadsPerSM(void);
NppStatus nppSetStream(cudaStream_t);

// It never used a stream. Some releases of NPP 13 declare it, and none defines it.
NppStatus nppiEvenLevelsHost_32s(Npp32s*, int, Npp32s, Npp32s);
__NVCC_GUARD_LOCAL NppStatus nppiEvenLevelsHost_32s_Ctx(Npp32s* __levels, int __count,
                                                        Npp32s __lowest, Npp32s __highest,
                                                        NppStreamContext __context) {
  (void)__context;
  return nppiEvenLevelsHost_32s(__levels, __count, __lowest, __highest);
}
#ifdef __cplusplus
}
#endif

#endif
