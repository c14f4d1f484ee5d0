/* A preconditioner is one file and one row of the table in kinds.c. */
#ifndef HD_SPARSE_PRECONDITIONER_H
#define HD_SPARSE_PRECONDITIONER_H

#include "sparse/operations.h"
#include "sparse/settings.h"

/* What a preconditioner is made for. */
struct hd_setup {
    const hd_matrix *a; /* it may be retained; the result works in its place and type */
    struct hd_settings settings;
    size_t memory;  /* set-up that would pass this many bytes stops with HD_ERR_MEMORY */
    bool hermitian; /* the method needs the result to be Hermitian and positive definite */

    /* What the caller gave the solver beyond words, or NULL. */
    const struct hd_hierarchy_hints *hierarchy;
    const struct hd_user_preconditioner *user;

    const struct hd_preconditioner_kind
        *kind; /* that is being made; hd_preconditioner_new sets it */
};

/* The first member of each kind's own struct, which hd_object_create makes. */
struct hd_preconditioner {
    hd_object_head head;

    /* z is about A^-1 r. It is another vector than r, and its old contents do not matter. */
    void (*apply)(hd_error *e, struct hd_preconditioner *self, const hd_vector *r, hd_vector *z);

    /* Or NULL. The same, and the slot gets conj(r) . z without another pass. */
    void (*apply_and_dot)(hd_error *e, struct hd_preconditioner *self, const hd_vector *r,
                          hd_vector *z, hd_scalars *s, unsigned slot);

    /* Or NULL. Takes new values on the same pattern, and keeps the analysis. */
    void (*refresh)(hd_error *e, struct hd_preconditioner *self, const struct hd_setup *setup);

    bool varies;       /* it is no fixed linear map, and so needs a flexible method */
    bool narrow;       /* it computes in single precision, whatever the vectors are */
    size_t bytes;      /* what it holds */
    char summary[240]; /* for the report, as "5 levels, 1.4 times the entries"; or "" */
};

typedef struct hd_preconditioner *hd_maker(hd_error *e, const struct hd_setup *setup);

/* What a maker is given of a split matrix. */
enum hd_reach {
    HD_EACH_RANK,  /* the block of the rank's own rows and columns */
    HD_FIRST_RANK, /* all of it, on rank 0 alone */
    HD_ALL_RANKS   /* the split matrix itself */
};

struct hd_preconditioner *hd_make_with_reach(hd_error *e, const struct hd_setup *setup,
                                             hd_maker *make, enum hd_reach reach);

/* Collective. Takes over one that rank 0 made for all of `a`, which is NULL on the others. If `a`
 * is not split, that is the result. */
struct hd_preconditioner *hd_preconditioner_gathered(hd_error *e, const hd_matrix *a,
                                                     struct hd_preconditioner *whole);

struct hd_preconditioner_kind {
    const char *name, *help;
    const struct hd_key *keys; /* or NULL */
    bool lopsided;             /* it is not Hermitian even if the matrix is */
    bool nests;                /* it takes inner. words */
    enum hd_reach reach;
    hd_maker *make;
};

extern const struct hd_preconditioner_kind *const hd_preconditioner_kinds[]; /* ends with NULL */

extern const struct hd_key hd_preconditioner_keys[]; /* that every kind takes */

/* False for "none", unless the settings ask for a matching or a scaling. */
bool hd_preconditioner_acts(const char *name, struct hd_settings settings);

/* Makes the kind of that name, with whatever reordering and scaling the settings ask for. */
struct hd_preconditioner *hd_preconditioner_new(hd_error *e, const char *name,
                                                const struct hd_setup *setup);

#endif
