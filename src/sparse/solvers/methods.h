/* The methods of the table. */
#ifndef HD_SPARSE_SOLVERS_METHODS_H
#define HD_SPARSE_SOLVERS_METHODS_H

#include "sparse/solvers/method.h"

extern const struct hd_method hd_cg_method, hd_fcg_method, hd_deflated_cg_method, hd_cr_method,
    hd_minres_method, hd_bicgstab_method, hd_bicgstabl_method, hd_qmrcgstab_method, hd_idr_method,
    hd_gmres_method, hd_fgmres_method, hd_lsqr_method, hd_chebyshev_method, hd_richardson_method,
    hd_mixed_method, hd_pipelined_cg_method;
extern const struct hd_method hd_auto_method, hd_direct_method, hd_lu_method, hd_qr_method;

#endif
