#include "calls.c"
#undef old_calls

extern "C" int old_calls(const void *store);

__global__ void store(int value, int *out) { *out = value; }

int main() { return old_calls((void *)store) + old_calls_from_cuda((void *)store); }
