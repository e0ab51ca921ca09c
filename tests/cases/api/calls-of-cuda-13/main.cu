#include "calls.c"
#undef new_calls

extern "C" int new_calls();

int main() { return new_calls() + new_calls_from_cuda(); }
