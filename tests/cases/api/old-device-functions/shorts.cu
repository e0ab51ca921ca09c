// Without cuda_fp16.h, a half was an unsigned short.
__global__ void through_shorts(float *out) {
  const unsigned short bits = __float2half_rn(-2.5f);
  out[0] = bits;
  out[1] = __half2float(bits);
}

void run_shorts(float *out) { through_shorts<<<1, 1>>>(out); }
