/* The picture: the residual against the iterations on the left, and the pattern on the right. Its
 * size does not grow with the matrix or with the iterations. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/common/svg.h"
#include "cli/common/terminal.h"
#include "cli/solve/solve.h"

/* In pixels. */
enum { LEFT = 70, TOP = 96, CURVE = 520, SIDE = 360, GAP = 60, MARGIN = 24, BOTTOM = TOP + SIDE };
enum { WIDTH = LEFT + CURVE + GAP + SIDE + MARGIN, HEIGHT = BOTTOM + 56 };
enum { MOST_CELLS = 120, SHADES = 4 };

static const char ink[] = "#2166ac", good[] = "#1b7f5c", bad[] = "#b2182b", grey[] = "#6b7280";

struct axes {
    double iterations;
    double high, low; /* powers of ten */
};

static double x_of(const struct axes *axes, double iteration)
{
    return LEFT + CURVE * iteration / axes->iterations;
}

/* An exact zero lies on the floor, and what is not finite on the ceiling. */
static double y_of(const struct axes *axes, double residual)
{
    double share =
        isfinite(residual) ? (axes->high - log10(residual)) / (axes->high - axes->low) : 0;
    return TOP + SIDE * fmin(fmax(share, 0), 1);
}

/* 1, 2 or 5 times a power of ten, so that there are at most about eight steps. */
static size_t round_step(double span)
{
    double power = pow(10, floor(log10(fmax(span / 8, 1)))), rest = span / 8 / power;
    return (size_t)(power * (rest <= 1 ? 1 : rest <= 2 ? 2 : rest <= 5 ? 5 : 10));
}

static void draw_axes(FILE *out, const struct axes *axes)
{
    int step = (int)round_step(axes->high - axes->low);
    for (int power = (int)axes->high; power >= (int)axes->low; power--) {
        if (power % step)
            continue;
        double y = TOP + SIDE * (axes->high - power) / (axes->high - axes->low);
        fprintf(out, "<path d='M%d %.1fh%d' stroke='#e5e7eb'/>\n", LEFT, y, CURVE);
        fprintf(out, "<text x='%d' y='%.1f' text-anchor='end'>1", LEFT - 8, y + 4);
        if (power)
            fprintf(out, "e%d", power);
        fputs("</text>\n", out);
    }
    for (size_t i = 0; i <= (size_t)axes->iterations; i += round_step(axes->iterations))
        fprintf(out,
                "<path d='M%.1f %dv5' stroke='%s'/>"
                "<text x='%.1f' y='%d' text-anchor='middle'>%zu</text>\n",
                x_of(axes, (double)i), BOTTOM, grey, x_of(axes, (double)i), BOTTOM + 19, i);
    fprintf(out, "<text x='%d' y='%d' text-anchor='middle'>iteration</text>\n", LEFT + CURVE / 2,
            BOTTOM + 39);
}

/* Where many iterations share a pixel, the line visits their highest and their lowest. */
static void draw_curve(FILE *out, const struct axes *axes, const double *history, size_t last)
{
    fprintf(out,
            "<polyline fill='none' stroke='%s' stroke-width='1.6' stroke-linejoin='round' points='",
            ink);
    size_t run = last / CURVE + 1;
    for (size_t first = 0; first <= last; first += run) {
        size_t high = first, low = first;
        for (size_t i = first; i < first + run && i <= last; i++) {
            high = history[i] > history[high] ? i : high;
            low = history[i] < history[low] ? i : low;
        }
        size_t ends[] = {high < low ? high : low, high < low ? low : high};
        for (int k = high == low; k < 2; k++)
            fprintf(out, "%.1f,%.1f ", x_of(axes, (double)ends[k]), y_of(axes, history[ends[k]]));
    }
    fprintf(out, "%.1f,%.1f'/>\n", x_of(axes, (double)last), y_of(axes, history[last]));
}

static void draw_convergence(FILE *out, const struct hd_solve_job *job)
{
    const double *history = hd_solver_history(job->solver);
    size_t last = hd_solver_iterations(job->solver);
    double tolerance = hd_solver_tolerance(job->solver), most = 1, least = tolerance ?: 0.1;
    for (size_t i = 0; history && i <= last; i++)
        if (history[i] > 0 && isfinite(history[i])) {
            most = fmax(most, history[i]);
            least = fmin(least, history[i]);
        }
    struct axes axes = {fmax((double)last, 1), ceil(log10(most)), floor(log10(least) - 0.2)};
    fprintf(out, "<text x='%d' y='%d' font-weight='bold'>Relative residual</text>\n", LEFT,
            TOP - 10);
    draw_axes(out, &axes);
    if (tolerance > 0)
        fprintf(out,
                "<path d='M%d %.1fh%d' stroke='%s' stroke-dasharray='5 4'/>"
                "<text x='%d' y='%.1f' fill='%s'>tolerance</text>\n",
                LEFT, y_of(&axes, tolerance), CURVE, good, LEFT + 6, y_of(&axes, tolerance) - 5,
                good);
    fprintf(out, "<rect x='%d' y='%d' width='%d' height='%d' fill='none' stroke='%s'/>\n", LEFT,
            TOP, CURVE, SIDE, grey);
    if (!history)
        return;
    draw_curve(out, &axes, history, last);
    fprintf(out, "<circle cx='%.1f' cy='%.1f' r='4' fill='%s'/>\n", x_of(&axes, (double)last),
            y_of(&axes, history[last]), job->failure.code ? bad : good);
}

/* The number of entries in each square cell, of which the longer side has `cells`. */
static size_t *count_entries(const hd_matrix *a, size_t cells, size_t longer)
{
    hd_error e = {0};
    size_t rows = hd_matrix_rows(a), *counts = hd_cli_allocate(cells * cells, sizeof *counts);
    int64_t *start = hd_cli_allocate(rows + 1, sizeof *start);
    int32_t *column = hd_cli_allocate(hd_matrix_entries(a), sizeof *column);
    hd_matrix_get_csr(&e, a, start, column, NULL);
    hd_cli_check(&e);
    for (size_t i = 0; i < rows; i++)
        for (int64_t k = start[i]; k < start[i + 1]; k++)
            counts[i * cells / longer * cells + column[k] * cells / longer]++;
    free(start);
    free(column);
    return counts;
}

static void draw_pattern(FILE *out, const hd_matrix *a)
{
    size_t rows = hd_matrix_rows(a), cols = hd_matrix_cols(a), longer = rows > cols ? rows : cols;
    if (!longer)
        return;
    size_t cells = longer < MOST_CELLS ? longer : MOST_CELLS, fullest = 1;
    size_t *counts = count_entries(a, cells, longer);
    for (size_t i = 0; i < cells * cells; i++)
        fullest = counts[i] > fullest ? counts[i] : fullest;

    int left = LEFT + CURVE + GAP;
    fprintf(out, "<text x='%d' y='%d' font-weight='bold'>Pattern</text>\n", left, TOP - 10);
    fprintf(out,
            "<g transform='translate(%d %d) scale(%g)' fill='%s' shape-rendering='crispEdges'>\n",
            left, TOP, (double)SIDE / (double)cells, ink);
    for (int shade = 1; shade <= SHADES; shade++) {
        fprintf(out, "<path fill-opacity='%.2f' d='M0 0", 0.1 + 0.9 * shade / SHADES);
        for (size_t i = 0; i < cells * cells; i++)
            if ((int)ceil(SHADES * (log1p((double)counts[i]) / log1p((double)fullest))) == shade)
                fprintf(out, "M%zu %zuh1v1h-1z", i % cells, i / cells);
        fputs("'/>\n", out);
    }
    double width = SIDE * (double)cols / (double)longer,
           height = SIDE * (double)rows / (double)longer;
    fprintf(out, "</g>\n<rect x='%d' y='%d' width='%.1f' height='%.1f' fill='none' stroke='%s'/>\n",
            left, TOP, width, height, grey);
    fprintf(out, "<text x='%d' y='%.1f'>%zu x %zu, %zu entries%s</text>\n", left, TOP + height + 19,
            rows, cols, hd_matrix_entries(a), cells < longer ? "; darker is denser" : "");
    free(counts);
}

void hd_solve_draw(const struct hd_solve_job *job, FILE *out)
{
    const hd_solver *solver = job->solver;
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='12' fill='#1f2937'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n"
            "<text x='%d' y='32' font-size='17' font-weight='bold'>",
            WIDTH, HEIGHT, WIDTH, HEIGHT, LEFT);
    hd_svg_text(out, basename(job->matrix), 80);
    fprintf(out, "</text>\n<text x='%d' y='55' font-size='13' fill='%s'>", LEFT,
            job->failure.code ? bad : good);
    if (job->failure.code)
        hd_svg_text(out, job->failure.message, 135);
    else
        fprintf(out, "Solved to %.1e in %zu iteration%s (method %s, preconditioner %s)",
                hd_solver_residual(solver), hd_solver_iterations(solver),
                hd_plural(hd_solver_iterations(solver)), hd_solver_method(solver),
                hd_solver_preconditioner(solver));
    fputs("</text>\n", out);
    draw_convergence(out, job);
    if (job->ranks == 1)
        draw_pattern(out, job->a);
    else
        fprintf(out,
                "<text x='%d' y='%d' fill='%s'>The pattern is not drawn across ranks.</text>\n",
                LEFT + CURVE + GAP, TOP - 10, grey);
    fputs("</svg>\n", out);
}
