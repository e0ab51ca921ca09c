__global__ void old_sum(int *out)
{
    int v = threadIdx.x;
    for (int step = 16; step > 0; step /= 2) v += __shfl_xor(v, step);
    *out = v;
}
