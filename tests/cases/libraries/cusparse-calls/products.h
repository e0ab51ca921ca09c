#include "sparse.h"

template <class T> void products() {
  const Number alpha = number<T>(2, 1), beta = number<T>(-1, 2);
  const cudaDataType type = kType<T>;
  for (const int sparseness : {3, 0}) {
    const Dense a = sample<T>(9, 6, sparseness), x = sample<T>(6, 1, 1, 1), y = sample<T>(9, 1, 1, 2);
#ifdef SINCE_11
    // CUDA 11.8 refuses indices from 1 in CsrmvEx.
    const Csr<T> csr(a, 0);
#else
    const Csr<T> csr(a);
#endif
    T *result = numbers_on_gpu<T>(y.values);
    size_t size = 0;
#define MIXED handle, CUSPARSE_ALG_MERGE_PATH, N, 9, 6, csr.count, scalar<T>(alpha), type, csr.shape, csr.values, type, \
              csr.starts, csr.indices, numbers_on_gpu<T>(x.values), type, scalar<T>(beta), type, result, type, type
    OK(cusparseCsrmvEx_bufferSize(MIXED, &size));
    OK(cusparseCsrmvEx(MIXED, room(size)));
    EXPECT(result, (alpha * (a * x) + beta * y).values);

    const Dense left = sample<T>(4, 9, 1, 1), c = sample<T>(4, 6, 1, 2);
    const Csr<T> by_columns(op(TR, a), 0);
    result = numbers_on_gpu<T>(c.padded());
    OK(OF_T(gemmi)(handle, 4, 6, 9, by_columns.count, scalar<T>(alpha), numbers_on_gpu<T>(left.padded()), 6, CSR(by_columns),
                   scalar<T>(beta), result, 6));
    EXPECT(result, (alpha * (left * a) + beta * c).padded());
  }
}

#ifndef SINCE_11
template <class T> void first_products() {
  const Number alpha = number<T>(2, 1), beta = number<T>(-1, 2);
  for (const int sparseness : {3, 0}) for (const auto on_a : {N, TR, H}) {
    const Dense a = sample<T>(9, 6, sparseness), factor = op(on_a, a);
    const Dense x = sample<T>(factor.columns, 1, 1, 1), y = sample<T>(factor.rows, 1, 1, 2);
    const Csr<T> csr(a);
    for (const auto call : {OF_T(csrmv), OF_T(csrmv_mp)}) {
      T *result = numbers_on_gpu<T>(y.values);
      OK(call(handle, on_a, 9, 6, csr.count, scalar<T>(alpha), csr.shape, CSR(csr), numbers_on_gpu<T>(x.values), scalar<T>(beta), result));
      EXPECT(result, (alpha * (factor * x) + beta * y).values);
    }
    if (on_a == N) {
      // A slice of rows, with a number of entries that is not theirs.
      const Numbers whole = (alpha * (factor * x)).values;
      T *part = numbers_on_gpu<T>(Numbers(5));
      OK(OF_T(csrmv)(handle, N, 5, 6, 1, scalar<T>(alpha), csr.shape, csr.values, csr.starts + 4, csr.indices, numbers_on_gpu<T>(x.values),
                     scalar<T>(0), part));
      EXPECT(part, Numbers(whole.begin() + 4, whole.end()));
    }
    const Dense b = sample<T>(factor.columns, 3, 1, 1), c = sample<T>(factor.rows, 3, 1, 2);
    const Numbers wanted = (alpha * (factor * b) + beta * c).padded();
    T *result = numbers_on_gpu<T>(c.padded());
    OK(OF_T(csrmm)(handle, on_a, 9, 3, 6, csr.count, scalar<T>(alpha), csr.shape, CSR(csr), numbers_on_gpu<T>(b.padded()), b.rows + 2,
                   scalar<T>(beta), result, c.rows + 2));
    EXPECT(result, wanted);
    result = numbers_on_gpu<T>(c.padded());
    OK(OF_T(csrmm2)(handle, on_a, TR, 9, 3, 6, csr.count, scalar<T>(alpha), csr.shape, CSR(csr), numbers_on_gpu<T>(op(TR, b).padded()), 5,
                    scalar<T>(beta), result, c.rows + 2));
    EXPECT(result, wanted);
    OK(OF_T(csrmv)(handle, on_a, 0, 0, 0, scalar<T>(alpha), csr.shape, nullptr, nullptr, nullptr, nullptr, scalar<T>(beta), nullptr));
  }

  for (const auto mirror : {TR, H}) for (const auto fill : {CUSPARSE_FILL_MODE_LOWER, CUSPARSE_FILL_MODE_UPPER}) {
    const Dense a = sample<T>(9, 9, 2), x = sample<T>(9, 1, 1, 1), y = sample<T>(9, 1, 1, 2);
    Dense stored{9, 9}, strict{9, 9};
    EACH(a) if (a.has(r, c) && (fill == CUSPARSE_FILL_MODE_LOWER ? c <= r : c >= r)) {
      stored.set(r, c, r == c ? a.at(r, c).real() : a.at(r, c));
      if (r != c) strict.set(r, c, a.at(r, c));
    }
    const Csr<T> csr(stored);
    T *result = numbers_on_gpu<T>(y.values);
    OK(cusparseSetMatType(csr.shape, mirror == H ? CUSPARSE_MATRIX_TYPE_HERMITIAN : CUSPARSE_MATRIX_TYPE_SYMMETRIC));
    OK(cusparseSetMatFillMode(csr.shape, fill));
    OK(OF_T(csrmv)(handle, N, 9, 9, csr.count, scalar<T>(alpha), csr.shape, CSR(csr), numbers_on_gpu<T>(x.values), scalar<T>(beta), result));
    EXPECT(result, (alpha * ((stored + op(mirror, strict)) * x) + beta * y).values);
  }
}
#endif
