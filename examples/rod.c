/* The steady heat of an evenly heated rod whose ends are held at 0, with a stretch on each rank.
 * Usage: mpirun -n RANKS rod [SETTINGS]. It prints the middle's temperature, which is 1/8. */
#include <heddle/mpi.h>

enum { POINTS = 9999 };

int main(int argc, char **argv)
{
    int rank, ranks, level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    static int64_t row_start[POINTS + 1], column[3 * POINTS];
    static double value[3 * POINTS], heat[POINTS];
    int64_t first = (int64_t)POINTS * rank / ranks, end = (int64_t)POINTS * (rank + 1) / ranks;
    for (int64_t i = first, k = 0; i < end; row_start[++i - first] = k)
        for (int64_t j = i ? i - 1 : 0; j <= i + 1 && j < POINTS; j++, k++) {
            column[k] = j;
            value[k] = i == j ? 2 : -1;
        }

    hd_error e = {0};
    size_t rows = (size_t)(end - first);
    hd_matrix *a =
        hd_matrix_from_csr_mpi(&e, MPI_COMM_WORLD, HD_F64, rows, row_start, column, value);
    hd_vector *b = hd_vector_new(&e, HD_F64, rows, NULL);
    hd_vector *x = hd_vector_new(&e, HD_F64, rows, NULL);
    hd_vector_fill(&e, b, hd_real(1.0 / (POINTS + 1) / (POINTS + 1)));
    hd_solver *solver = hd_solver_new(&e, a, argc > 1 ? argv[1] : "rtol=1e-6");
    hd_solver_solve(&e, solver, b, x); /* an error on any rank is one on all */
    hd_vector_read(&e, x, heat);

    if (e.code && rank == 0)
        fprintf(stderr, "%s\n", e.message);
    else if (!e.code && first <= POINTS / 2 && POINTS / 2 < end)
        printf("Rank %d has the middle, at %.4f\n", rank, heat[POINTS / 2 - first]);
    hd_release(solver);
    hd_release(x);
    hd_release(b);
    hd_release(a);
    MPI_Finalize();
    return e.code != 0;
}
