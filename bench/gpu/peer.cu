/* NVIDIA's libraries at their best: 32-bit indices, preprocessed matrices, and scalars that never
 * leave the GPU. */
#include "peer.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cublas_v2.h>
#include <cusparse.h>
#include <vector>

#define MUST(call) must((int)(call), #call)

static void must(int status, const char *call)
{
    if (!status)
        return;
    fprintf(stderr, "%s gave %d\n", call, status);
    exit(1);
}

struct scalars {
    double one, rr, next_rr, pq, step, minus_step, beta;
};

struct peer {
    int rows;
    cudaStream_t stream;
    cusparseHandle_t sparse;
    cublasHandle_t blas;
    double *b, *x, *r, *p, *q;
    scalars *s;
    cusparseDnVecDescr_t b_vector, x_vector, p_vector, q_vector;
    struct {
        cusparseSpMatDescr_t matrix;
        void *work;
        cudaGraphExec_t step;
    } forms[PEER_FORMS];
    std::vector<void *> memory;
};

static const cusparseSpMVAlg_t algorithms[] = {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2,
                                               CUSPARSE_SPMV_SELL_ALG1};
static const double one = 1, zero = 0;

template <class T> static T *upload(peer *p, const T *from, size_t count)
{
    void *memory;
    MUST(cudaMalloc(&memory, std::max<size_t>(count, 1) * sizeof(T)));
    p->memory.push_back(memory);
    if (from)
        MUST(cudaMemcpy(memory, from, count * sizeof(T), cudaMemcpyHostToDevice));
    return (T *)memory;
}

static void make_sell(peer *p, const int64_t *start, const int32_t *column, const double *value)
{
    enum { HEIGHT = 32 };
    std::vector<int32_t> offsets(1);
    for (int first = 0; first < p->rows; first += HEIGHT) {
        int64_t width = 0;
        for (int i = first; i < std::min(first + HEIGHT, p->rows); i++)
            width = std::max(width, start[i + 1] - start[i]);
        if (offsets.back() + width * HEIGHT > 2 * start[p->rows])
            return;
        offsets.push_back((int32_t)(offsets.back() + width * HEIGHT));
    }
    std::vector<int32_t> columns(offsets.back(), -1);
    std::vector<double> values(offsets.back());
    for (int i = 0; i < p->rows; i++)
        for (int64_t k = start[i], at = offsets[i / HEIGHT] + i % HEIGHT; k < start[i + 1];
             k++, at += HEIGHT) {
            columns[at] = column[k];
            values[at] = value[k];
        }
    MUST(cusparseCreateSlicedEll(&p->forms[PEER_SELL].matrix, p->rows, p->rows, start[p->rows],
                                 offsets.back(), HEIGHT, upload(p, offsets.data(), offsets.size()),
                                 upload(p, columns.data(), columns.size()),
                                 upload(p, values.data(), values.size()), CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
}

/* The arguments that cuSPARSE's three calls for a product begin with. */
#define PRODUCT(p, form, from, to)                                                                 \
    (p)->sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, (p)->forms[form].matrix, from, &zero, to, \
        CUDA_R_64F, algorithms[form]

static __global__ void find_step(scalars *s)
{
    s->step = s->rr / s->pq;
    s->minus_step = -s->step;
}

static __global__ void find_beta(scalars *s)
{
    s->beta = s->next_rr / s->rr;
    s->rr = s->next_rr;
}

static void queue_step(peer *p, int form)
{
    int n = p->rows;
    MUST(cusparseSpMV(PRODUCT(p, form, p->p_vector, p->q_vector), p->forms[form].work));
    MUST(cublasDdot(p->blas, n, p->p, 1, p->q, 1, &p->s->pq));
    find_step<<<1, 1, 0, p->stream>>>(p->s);
    MUST(cublasDaxpy(p->blas, n, &p->s->step, p->p, 1, p->x, 1));
    MUST(cublasDaxpy(p->blas, n, &p->s->minus_step, p->q, 1, p->r, 1));
    MUST(cublasDdot(p->blas, n, p->r, 1, p->r, 1, &p->s->next_rr));
    find_beta<<<1, 1, 0, p->stream>>>(p->s);
    MUST(cublasDgeam(p->blas, CUBLAS_OP_N, CUBLAS_OP_N, n, 1, &p->s->beta, p->p, n, &p->s->one,
                     p->r, n, p->p, n));
}

static void prepare(peer *p, int form)
{
    size_t bytes;
    MUST(cusparseSpMV_bufferSize(PRODUCT(p, form, p->b_vector, p->x_vector), &bytes));
    p->forms[form].work = upload<char>(p, NULL, bytes);
    MUST(cusparseSpMV_preprocess(PRODUCT(p, form, p->b_vector, p->x_vector), p->forms[form].work));
    peer_start(p);
    peer_step(p, (peer_form)form, false, 1);

    cudaGraph_t graph;
    MUST(cudaStreamBeginCapture(p->stream, cudaStreamCaptureModeThreadLocal));
    queue_step(p, form);
    MUST(cudaStreamEndCapture(p->stream, &graph));
    MUST(cudaGraphInstantiate(&p->forms[form].step, graph, 0));
    MUST(cudaGraphDestroy(graph));
}

peer *peer_new(size_t rows, const int64_t *start, const int32_t *column, const double *value,
               const double *x)
{
    enum { BLAS_WORK = 32 << 20 };
    peer *p = new peer();
    p->rows = (int)rows;
    MUST(cudaStreamCreate(&p->stream));
    MUST(cusparseCreate(&p->sparse));
    MUST(cusparseSetStream(p->sparse, p->stream));
    MUST(cublasCreate(&p->blas));
    MUST(cublasSetStream(p->blas, p->stream));
    MUST(cublasSetWorkspace(p->blas, upload<char>(p, NULL, BLAS_WORK), BLAS_WORK));
    MUST(cublasSetPointerMode(p->blas, CUBLAS_POINTER_MODE_DEVICE));

    scalars s = {1};
    p->s = upload(p, &s, 1);
    for (double **vector : {&p->b, &p->x, &p->r, &p->p, &p->q})
        *vector = upload(p, x, rows);
    MUST(cusparseCreateDnVec(&p->b_vector, rows, p->b, CUDA_R_64F));
    MUST(cusparseCreateDnVec(&p->x_vector, rows, p->x, CUDA_R_64F));
    MUST(cusparseCreateDnVec(&p->p_vector, rows, p->p, CUDA_R_64F));
    MUST(cusparseCreateDnVec(&p->q_vector, rows, p->q, CUDA_R_64F));

    std::vector<int32_t> short_start(start, start + rows + 1);
    int32_t *starts = upload(p, short_start.data(), rows + 1);
    int32_t *columns = upload(p, column, start[rows]);
    double *values = upload(p, value, start[rows]);
    for (int form : {PEER_CSR, PEER_CSR_SECOND})
        MUST(cusparseCreateCsr(&p->forms[form].matrix, rows, rows, start[rows], starts, columns,
                               values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                               CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    make_sell(p, start, column, value);
    for (int form = 0; form < PEER_FORMS; form++)
        if (p->forms[form].matrix)
            prepare(p, form);
    return p;
}

void peer_free(peer *p)
{
    for (auto &form : p->forms)
        if (form.matrix) {
            MUST(cudaGraphExecDestroy(form.step));
            MUST(cusparseDestroySpMat(form.matrix));
        }
    for (cusparseDnVecDescr_t vector : {p->b_vector, p->x_vector, p->p_vector, p->q_vector})
        MUST(cusparseDestroyDnVec(vector));
    MUST(cusparseDestroy(p->sparse));
    MUST(cublasDestroy(p->blas));
    for (void *memory : p->memory)
        MUST(cudaFree(memory));
    MUST(cudaStreamDestroy(p->stream));
    delete p;
}

bool peer_has(const peer *p, peer_form form)
{
    return p->forms[form].matrix;
}

void peer_multiply(peer *p, peer_form form, int count)
{
    for (int i = 0; i < count; i++)
        MUST(cusparseSpMV(PRODUCT(p, form, p->b_vector, p->x_vector), p->forms[form].work));
    MUST(cudaStreamSynchronize(p->stream));
}

void peer_start(peer *p)
{
    MUST(cudaMemsetAsync(p->x, 0, p->rows * sizeof(double), p->stream));
    MUST(cublasDcopy(p->blas, p->rows, p->b, 1, p->r, 1));
    MUST(cublasDcopy(p->blas, p->rows, p->b, 1, p->p, 1));
    MUST(cublasDdot(p->blas, p->rows, p->r, 1, p->r, 1, &p->s->rr));
    MUST(cudaStreamSynchronize(p->stream));
}

void peer_step(peer *p, peer_form form, bool graph, int count)
{
    for (int i = 0; i < count; i++)
        if (graph)
            MUST(cudaGraphLaunch(p->forms[form].step, p->stream));
        else
            queue_step(p, form);
    MUST(cudaStreamSynchronize(p->stream));
}

void peer_read(const peer *p, double *to)
{
    MUST(cudaMemcpy(to, p->x, p->rows * sizeof(double), cudaMemcpyDeviceToHost));
}
