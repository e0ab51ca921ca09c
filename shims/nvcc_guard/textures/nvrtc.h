// Texture and surface references for NVRTC, which has only their device side.
#ifndef NVCC_GUARD_TEXTURES_NVRTC_H
#define NVCC_GUARD_TEXTURES_NVRTC_H

// The compiler reads the parameters by their positions. 1 is cudaTextureType1D.
template <class Element, int Type = 1, cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture {};

template <class Element, int Type = 1>
struct __attribute__((device_builtin_surface_type)) surface {};

// These take the place of the host's classes.
#define NVCC_GUARD_TEXTURES_CLASSES_H
#include "fetch.h"
#include "surface_access.h"

#endif
