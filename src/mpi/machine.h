#ifndef HD_MPI_MACHINE_H
#define HD_MPI_MACHINE_H

#include <heddle/mpi/base.h>

#include "base/topology.h"

/* A rank's part of its machine. */
struct hd_share {
    struct hd_topology own;
    unsigned ranks;  /* on the machine, with this one */
    bool is_crowded; /* it is due less than one CPU */
};

/* Collective, and an error on any rank is then one on all. */
struct hd_share hd_machine_share(hd_error *e, MPI_Comm comm);

#endif
