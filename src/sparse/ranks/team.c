#include "sparse/ranks/team.h"

void hd_team_enter(hd_team *team)
{
    if (team)
        team->depth++;
}

void hd_team_leave(hd_error *e, hd_team *team)
{
    if (!team)
        return;
    team->calls->agree(e, team);
    if (team->failed_depth >= team->depth--)
        hd_error_clear(&team->failure);
}

bool hd_team_begin(const hd_error *e, hd_team *team)
{
    hd_team_enter(team);
    if (team && e->code) {
        hd_error own = *e;
        hd_team_leave(&own, team);
    }
    return !e->code;
}

bool hd_team_agree(hd_error *e, hd_team *team)
{
    if (team)
        team->calls->agree(e, team);
    return !e->code;
}

void hd_team_sums(hd_error *e, hd_team *team, size_t count, double *values)
{
    if (!team)
        return;
    team->calls->start_sum(e, team, count, values);
    team->calls->finish_sum(e, team);
}

double hd_team_sum(hd_error *e, hd_team *team, double value)
{
    hd_team_sums(e, team, 1, &value);
    return value;
}

double hd_team_most(hd_error *e, hd_team *team, double value)
{
    if (team)
        team->calls->most(e, team, 1, &value);
    return value;
}

bool hd_team_any(hd_error *e, hd_team *team, bool value)
{
    return hd_team_sum(e, team, value) > 0;
}

bool hd_team_same(hd_error *e, hd_team *team, double value)
{
    double both[] = {value, -value};
    if (team)
        team->calls->most(e, team, 2, both);
    return both[0] == -both[1];
}

int64_t *hd_team_counts(hd_error *e, const hd_team *team)
{
    return hd_allocate(e, team->size + 1, sizeof(int64_t));
}

int64_t *hd_team_runs(hd_error *e, hd_team *team, size_t own)
{
    int64_t *runs = hd_team_counts(e, team);
    for (int p = 1; runs && p <= team->size; p++)
        runs[p] = (int64_t)own;
    team->calls->swap(e, team, runs ? runs + 1 : NULL);
    for (int p = 0; runs && p < team->size; p++)
        runs[p + 1] += runs[p];
    return runs;
}

int hd_runs_owner(const hd_team *team, const int64_t *runs, int64_t index)
{
    int low = 0;
    for (int high = team->size; high - low > 1;) {
        int middle = low + (high - low) / 2;
        *(runs[middle] <= index ? &low : &high) = middle;
    }
    return low;
}

static void address(struct hd_message *messages, int ranks, const int64_t *counts, char *items,
                    size_t size)
{
    for (size_t p = 0, at = 0; p < (size_t)ranks; at += counts[p++] * size)
        messages[p] = (struct hd_message){(int)p, counts[p] ? items + at : NULL, counts[p] * size};
}

void *hd_team_post(hd_error *e, hd_team *team, const void *items, size_t size, int64_t *counts)
{
    int ranks = team->size;
    struct hd_message *out = hd_allocate(e, 2 * (size_t)ranks, sizeof *out);
    if (e->code) {
        free(out);
        return NULL;
    }
    address(out, ranks, counts, (char *)items, size);
    team->calls->swap(e, team, counts);
    counts[ranks] = 0;
    for (int p = 0; p < ranks; p++)
        counts[ranks] += counts[p];
    char *received = hd_array_new(e, counts[ranks], size);
    if (received)
        address(out + ranks, ranks, counts, received, size);
    team->calls->start_exchange(e, team, ranks, out, ranks, out + ranks);
    team->calls->finish_exchange(e, team);
    free(out);
    if (!e->code)
        return received;
    free(received);
    return NULL;
}
