/* heddle solve: reads a system, solves it, and reports. */
#include <fnmatch.h>
#include <libgen.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/debug.h"
#include "base/topology.h"
#include "base/trace.h"
#include "cli/cli.h"
#include "cli/common/output.h"
#include "cli/common/terminal.h"
#include "cli/solve/solve.h"

static const char usage[] =
    "Usage: heddle solve MATRIX [OPTION...] [key=value...]\n\n"
    "Solves A x = b. MATRIX is a Matrix Market, Harwell-Boeing, Rutherford-Boeing or .hdm\n"
    "file, gzipped or not; or poisson3d:N or poisson2d:N, the Laplacian on a grid of side N.\n"
    "The status is 0 only if the residual, recomputed from x, meets the tolerance.\n\n"
    "  --rhs FILE         b, as Matrix Market, .npy or a column of numbers; by default the\n"
    "                     matrix file's own, or else all ones\n"
    "  --start FILE       the x to start from, instead of zeros\n"
    "  --output FILE      after a success, write x: as Matrix Market, unless the name ends\n"
    "                     in .npy or .txt; .gz may follow\n"
    "  --plot FILE.svg    draw the convergence and the matrix's pattern\n"
    "  --device SELECTOR  solve on an OpenCL device, such as gpu or heddle, not on the host\n"
    "  --single           compute in single precision, which needs an rtol such as 1e-4\n"
    "  --partition HOW    under mpirun, which rank gets which of a file's rows: auto, rows (equal\n"
    "                     runs) or metis\n"
    "  --json             print JSON\n\n";

static char *help_text(void)
{
    char *text;
    FILE *out = hd_cli_text_open(&text);
    fputs(usage, out);
    hd_solver_list_settings(out);
    hd_cli_text_close(out);
    return text;
}

/* A name with '=' in it is the matrix if there is such a file. */
static void take_word(struct hd_solve_job *job, const char *word)
{
    if (!job->matrix && (!strchr(word, '=') || strchr(word, '/') || access(word, F_OK) == 0)) {
        job->matrix = word;
    } else if (!strchr(word, '=')) {
        hd_cli_refuse("takes one matrix, but was also given '%s'; a right-hand side follows --rhs, "
                      "and a setting is key=value",
                      word);
    } else {
        char *longer = hd_cli_format("%s %s", job->settings ?: "", word);
        free(job->settings);
        job->settings = longer;
    }
}

static bool is_same_file(const char *path, const char *other)
{
    struct stat a, b;
    if (!other)
        return false;
    if (stat(path, &a) != 0 || stat(other, &b) != 0)
        return !strcmp(path, other);
    return S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* So that neither a long solve nor an input is lost to a slip in a name. */
static void check_writable(const struct hd_solve_job *job, const char *option, const char *path)
{
    if (!path)
        return;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!*path || path[strlen(path) - 1] == '/' || (exists && S_ISDIR(status.st_mode)))
        hd_cli_refuse("%s needs the name of a file, not of a folder", option);
    if (is_same_file(path, job->matrix) || is_same_file(path, job->rhs))
        hd_cli_refuse("%s would replace the input '%s'; give it another name", option, path);
    char *folder = hd_cli_format("%s", path);
    if (access(exists ? path : dirname(folder), W_OK) != 0)
        hd_cli_fail("cannot write '%s': %m", path);
    free(folder);
}

static void check_outputs(const struct hd_solve_job *job)
{
    check_writable(job, "--output", job->output);
    check_writable(job, "--plot", job->plot);
    if (job->plot && (is_same_file(job->plot, job->output) || is_same_file(job->plot, job->start)))
        hd_cli_refuse("--plot would replace x in '%s'; give it another name", job->plot);
    hd_output_check_name("--plot", job->plot, ".svg", "SVG");
    hd_output_check_name("--output", job->output, ".@(mtx|npy|txt|gz)", ".mtx, .npy or .txt");
}

static void read_arguments(struct hd_solve_job *job, int argc, char **argv)
{
    static const struct option options[] = {{"rhs", required_argument, NULL, 'r'},
                                            {"start", required_argument, NULL, 's'},
                                            {"output", required_argument, NULL, 'o'},
                                            {"plot", required_argument, NULL, 'p'},
                                            {"device", required_argument, NULL, 'd'},
                                            {"partition", required_argument, NULL, 'a'},
                                            {"single", no_argument, NULL, '1'},
                                            {"json", no_argument, NULL, 'j'},
                                            HD_HELP_OPTION,
                                            {0}};
    for (int option; (option = hd_cli_next_word(argc, argv, "", options)) != -1;) {
        if (option == HD_WORD)
            take_word(job, optarg);
        job->rhs = option == 'r' ? optarg : job->rhs;
        job->start = option == 's' ? optarg : job->start;
        job->output = option == 'o' ? optarg : job->output;
        job->plot = option == 'p' ? optarg : job->plot;
        job->device = option == 'd' ? optarg : job->device;
        job->partition = option == 'a' ? optarg : job->partition;
        job->single |= option == '1';
        job->json |= option == 'j';
    }
    if (!job->matrix)
        hd_cli_refuse("needs a matrix: a file, or poisson3d:N");
    if (job->partition && fnmatch("@(auto|rows|metis)", job->partition, FNM_EXTMATCH) != 0)
        hd_cli_refuse("--partition cannot be '%s'; the choices are auto, rows and metis",
                      job->partition);
    hd_error e = {0};
    hd_solver_check_settings(&e, job->settings);
    job->context = job->device ? hd_open(&e, job->device) : NULL;
    hd_cli_check(&e);
    if (!job->rank)
        check_outputs(job);
    if (!job->rank && !job->device) { /* Heddle's device would speak of these itself */
        hd_debug_check(getenv("HEDDLE_DEBUG"), stderr);
        hd_topology_read_or_warn(&(struct hd_topology){0});
    }
}

/* The bar is how far the residual has come, in digits, towards the tolerance. */
static void show_progress(hd_error *e, size_t iteration, double residual, void *user)
{
    (void)e;
    const struct hd_solve_job *job = user;
    double share = log(residual) / log(hd_solver_tolerance(job->solver));
    char what[128];
    snprintf(what, sizeof what, "%s, iteration %zu, residual %.1e", hd_solver_method(job->solver),
             iteration, residual);
    hd_progress(what, (uint64_t)(100 * fmin(fmax(share, 0), 1)), 100);
}

static void write_files(struct hd_solve_job *job)
{
    hd_error e = {0};
    signal(SIGXFSZ, SIG_IGN);
    if (job->output && !job->failure.code) {
        hd_vector *x =
            job->ranks > 1 ? hd_vector_from_parts(&e, job->a, job->x) : hd_retain(job->x);
        if (!job->rank)
            hd_vector_save(&e, x, job->output);
        hd_release(x);
    }
    hd_cli_check(&e);
    if (job->plot && !job->rank) {
        struct hd_output output = hd_output_start(job->plot);
        hd_solve_draw(job, output.stream);
        hd_output_finish(&output);
    }
}

int main(int argc, char **argv)
{
    static struct hd_command command = {
        .name = "solve", .hint = "; a setting has no dashes, as in method=cg rtol=1e-6"};
    static struct hd_solve_job job;
    hd_current_command = &command;
    command.help = help_text();
    hd_solve_start(&job);
    read_arguments(&job, argc, argv);

    uint64_t start = hd_trace_now();
    hd_solve_load(&job);
    job.read_seconds = 1e-9 * (double)(hd_trace_now() - start);
    if (job.output && hd_vector_type(job.x) >= HD_C32 &&
        fnmatch("*.txt?(.gz)", job.output, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
        hd_cli_refuse("x is complex, which a plain column cannot hold; use .mtx or .npy");

    hd_error e = {0};
    hd_solve_sum(0);
    job.solver = hd_solver_new(&e, job.a, job.settings);
    if (!job.rank && isatty(STDERR_FILENO))
        hd_solver_set_progress(&e, job.solver, show_progress, &job);
    hd_cli_check(&e);
    hd_solve_sum(0);
    hd_solver_solve(&job.failure, job.solver, job.b, job.x);
    hd_progress_end();
    if (job.failure.code == HD_ERR_SETTING)
        hd_cli_check(&job.failure);

    write_files(&job);
    (job.json ? hd_solve_print_json : hd_solve_print_text)(&job);
    hd_cli_check(&job.failure);
    hd_cli_exit(HD_EXIT_SUCCESS);
}
