/* The table of methods, and the keys that they share. */
#include "sparse/solvers/methods.h"

#include "base/topology.h"

const struct hd_method *const hd_methods[] = {
    &hd_auto_method,        &hd_cg_method,           &hd_fcg_method,
    &hd_deflated_cg_method, &hd_pipelined_cg_method, &hd_cr_method,
    &hd_minres_method,      &hd_bicgstab_method,     &hd_bicgstabl_method,
    &hd_qmrcgstab_method,   &hd_idr_method,          &hd_gmres_method,
    &hd_fgmres_method,      &hd_lsqr_method,         &hd_chebyshev_method,
    &hd_richardson_method,  &hd_mixed_method,        &hd_direct_method,
    &hd_lu_method,          &hd_qr_method,           NULL,
};

const struct hd_method *hd_method_named(const char *name)
{
    for (size_t i = 0; hd_methods[i]; i++)
        if (!strcmp(hd_methods[i]->name, name))
            return hd_methods[i];
    return NULL;
}

const struct hd_key hd_solver_keys[] = {
    [HD_KEY_RTOL] = {"rtol", "success is |b - A x| <= rtol |b|", .usual = 1e-8, .most = 1},
    [HD_KEY_ATOL] = {"atol", "or |b - A x| <= atol", .most = 1e308},
    [HD_KEY_MAX_ITERATIONS] = {"max_iterations", "of all that a solve tries, together",
                               .usual = 10000, .most = 1e15, .whole = true},
    [HD_KEY_PATIENCE] = {"patience", "iterations without a change that end a solve; 0: no limit",
                         .usual = 500, .most = 1e15, .whole = true},
    [HD_KEY_MEMORY] = {"memory", "bytes for set-up, such as 4G; 0: half of the machine's",
                       .most = 1e18, .whole = true, .of_bytes = true},
    {0},
};

const struct hd_key hd_least_squares_keys[] = {
    {"least_squares", "judge A^H (b - A x) against A^H b instead", .choices = "no|yes"},
    {0},
};

struct hd_goal hd_goal_from(struct hd_settings settings)
{
    return (struct hd_goal){
        .rtol = hd_setting(settings, &hd_solver_keys[HD_KEY_RTOL]),
        .atol = hd_setting(settings, &hd_solver_keys[HD_KEY_ATOL]),
        .max_iterations = (size_t)hd_setting(settings, &hd_solver_keys[HD_KEY_MAX_ITERATIONS]),
        .patience = (size_t)hd_setting(settings, &hd_solver_keys[HD_KEY_PATIENCE]),
    };
}

size_t hd_memory_budget(struct hd_settings settings)
{
    size_t memory = (size_t)hd_setting(settings, &hd_solver_keys[HD_KEY_MEMORY]);
    if (memory)
        return memory;
    struct hd_topology machine;
    hd_topology_read(&machine);
    return machine.memory / 2;
}
