#include "mpi/communicator.h"

#include <limits.h>

static bool is_running(void)
{
    int begun, ended;
    MPI_Initialized(&begun);
    MPI_Finalized(&ended);
    return begun && !ended;
}

bool hd_communicator_check(hd_error *e)
{
    bool runs = is_running();
    if (!runs)
        hd_fail(e, HD_ERR_STATE, "MPI is not running; call this between MPI_Init and MPI_Finalize");
    return runs;
}

MPI_Comm hd_communicator_duplicate(hd_error *e, MPI_Comm given)
{
    MPI_Comm comm = MPI_COMM_NULL;
    int joins_groups = 0;
    if (!hd_communicator_check(e))
        return comm;
    if (given == MPI_COMM_NULL)
        hd_fail(e, HD_ERR_ARGUMENT, "the communicator is MPI_COMM_NULL");
    else if (MPI_Comm_test_inter(given, &joins_groups) != MPI_SUCCESS || joins_groups)
        hd_fail(e, HD_ERR_ARGUMENT, "the communicator must be a valid intracommunicator");
    else if (MPI_Comm_dup(given, &comm) != MPI_SUCCESS)
        hd_fail(e, HD_ERR_STATE, "MPI cannot duplicate the communicator");
    else
        MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
    return comm;
}

void hd_communicator_free(MPI_Comm *comm)
{
    if (*comm != MPI_COMM_NULL && is_running())
        MPI_Comm_free(comm);
    *comm = MPI_COMM_NULL;
}

bool hd_communicator_agree(hd_error *e, MPI_Comm comm)
{
    int rank, first;
    MPI_Comm_rank(comm, &rank);
    MPI_Allreduce(&(int){e->code ? rank : INT_MAX}, &first, 1, MPI_INT, MPI_MIN, comm);
    if (first == INT_MAX)
        return true;
    hd_error theirs = *e;
    MPI_Bcast(&theirs, sizeof theirs, MPI_BYTE, first, comm);
    hd_fail(e, theirs.code, "on rank %d: %s", first, theirs.message);
    return false;
}
