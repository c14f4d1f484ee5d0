/* What a solve did, as JSON and for people. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/common/json.h"
#include "cli/common/terminal.h"
#include "cli/solve/solve.h"

static const char *place_of(const struct hd_solve_job *job)
{
    return job->context ? hd_device_name(hd_context_device(job->context, 0)) : "host";
}

void hd_solve_print_json(const struct hd_solve_job *job)
{
    const hd_solver *solver = job->solver;
    struct hd_json *json = hd_json_start(stdout, true);
    hd_json_text(json, "matrix", job->matrix);
    hd_json_count(json, "rows", job->rows);
    hd_json_count(json, "columns", job->cols);
    hd_json_count(json, "nonzeros", job->nonzeros);
    hd_json_text(json, "type", hd_type_name(hd_matrix_type(job->a)));
    hd_json_text(json, "rhs", job->rhs_origin);
    hd_json_text(json, "device", place_of(job));
    hd_json_count(json, "ranks", job->ranks);
    hd_json_text(json, "method", hd_solver_method(solver));
    hd_json_text(json, "preconditioner", hd_solver_preconditioner(solver));
    hd_json_flag(json, "converged", !job->failure.code);
    hd_json_count(json, "iterations", hd_solver_iterations(solver));
    hd_json_real(json, "residual", hd_solver_residual(solver));
    hd_json_real(json, "read_seconds", job->read_seconds);
    hd_json_real(json, "setup_seconds", hd_solver_setup_seconds(solver));
    hd_json_real(json, "solve_seconds", hd_solver_solve_seconds(solver));
    if (job->failure.code) {
        hd_json_text(json, "error", hd_error_name(job->failure.code));
        hd_json_text(json, "message", job->failure.message);
    }
    hd_json_open_array(json, "report");
    char *lines = hd_cli_format("%s", hd_solver_report(solver));
    for (char *rest, *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        hd_json_text(json, NULL, line);
    free(lines);
    hd_json_close_array(json);
    hd_json_finish(json);
}

void hd_solve_print_text(const struct hd_solve_job *job)
{
    const hd_solver *solver = job->solver;
    char *name = hd_printable(job->matrix), *origin = hd_printable(job->rhs_origin);
    hd_print_styled(HD_BOLD, "%s", name);
    printf(": %zu x %zu, %zu nonzero%s, %s; b is %s\n", job->rows, job->cols, job->nonzeros,
           hd_plural(job->nonzeros), hd_type_name(hd_matrix_type(job->a)), origin);
    free(name);
    free(origin);
    for (const char *line = hd_solver_report(solver); *line; line = strchr(line, '\n') + 1)
        printf("  %.*s\n", (int)strcspn(line, "\n"), line);

    size_t iterations = hd_solver_iterations(solver);
    hd_print_styled(job->failure.code ? HD_RED : HD_GREEN, "  %s",
                    job->failure.code ? "not solved" : "solved");
    if (!isnan(hd_solver_residual(solver)))
        printf(": relative residual %.2e after %zu iteration%s", hd_solver_residual(solver),
               iterations, hd_plural(iterations));
    printf("\n  read %s, set-up %s, solve %s, on %s%s", hd_label_seconds(job->read_seconds).text,
           hd_label_seconds(hd_solver_setup_seconds(solver)).text,
           hd_label_seconds(hd_solver_solve_seconds(solver)).text, job->context ? "" : "the ",
           place_of(job));
    if (job->ranks > 1)
        printf(" of each of %d ranks", job->ranks);
    putchar('\n');
}
