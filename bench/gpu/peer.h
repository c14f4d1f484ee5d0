/* The product and conjugate gradients by cuSPARSE and cuBLAS. A failure ends the process. */
#ifndef BENCH_GPU_PEER_H
#define BENCH_GPU_PEER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum peer_form { PEER_CSR, PEER_CSR_SECOND, PEER_SELL, PEER_FORMS };

/* For a square matrix. `x` is what products multiply, and the right-hand side. */
struct peer *peer_new(size_t rows, const int64_t *start, const int32_t *column, const double *value,
                      const double *x);
void peer_free(struct peer *peer);

/* There is no SELL where padding would double the matrix. */
bool peer_has(const struct peer *peer, enum peer_form form);

/* These return when the GPU has finished. Steps may be replayed from a CUDA graph. */
void peer_multiply(struct peer *peer, enum peer_form form, int count);
void peer_start(struct peer *peer);
void peer_step(struct peer *peer, enum peer_form form, bool graph, int count);

/* The last product, or the iterate. */
void peer_read(const struct peer *peer, double *to);

#ifdef __cplusplus
}
#endif
#endif
