/* Products with a matrix. matrix/layout.h describes the formats, and these numbers are its own. */

enum { CSR = 1, COO, BSR, ELL, SELL, DIA, HYB, DENSE, STENCIL };
enum { SHIFTED, NEAR, FAR, INDEX_UNIT = 16 };
enum { SLOTS_AT_ONCE = IS_GPU ? 4 : 1 };

/* With `narrow`, the values are floats though T is wider. */
#define MATRIX_PARAMETERS                                                                          \
    uint rows, const global uchar *restrict guide, const global uchar *restrict indices,           \
        const global uchar *restrict values, uint narrow, const global T *restrict x

/* A struct hd_product, with its four numbers in `by`. */
#define RESULT_PARAMETERS                                                                          \
    global T *y, const global T *b, const global T *d, const global T *z, const global T *w,       \
        JOIN(REAL, 4) by, const global T *with
#define RESULT y, b, d, z, w, by, with

/* Stores a row's result, and returns its term of the dot. */
INLINE SUM finish_row(uint i, T sum, RESULT_PARAMETERS)
{
    sum *= by.s0;
    if (b)
        sum += by.s1 * b[i];
    if (d)
        sum = times(d[i], sum);
    if (z)
        sum += by.s2 * z[i];
    if (w)
        sum += by.s3 * w[i];
    y[i] = sum;
    return with ? dot_of(with[i], sum) : 0;
}

INLINE bool is_narrow(bool narrow)
{
    return IS_WIDE ? narrow : false;
}

INLINE T value_at(const global uchar *values, ulong k, bool narrow)
{
    return is_narrow(narrow) ? to_value(((const global NARROW *)values)[k])
                             : ((const global T *)values)[k];
}

/* Padding counts for nothing, whatever x is. */
INLINE T term(T value, T x)
{
    return times(value, is_zero(value) ? (T)0 : x);
}

INLINE T slice_sum(uint4 slice, uint lane, const global uchar *indices, const global uchar *values,
                   bool narrow, const global T *x)
{
    uint width = slice.w / 4, kind = slice.w % 4;
    values += (ulong)slice.x * HEIGHT * (is_narrow(narrow) ? sizeof(NARROW) : sizeof(T));
    indices += (ulong)slice.y * INDEX_UNIT;
    x += slice.z;
    T sum = 0;
    if (kind == SHIFTED) {
#pragma unroll SLOTS_AT_ONCE
        for (size_t s = 0; s < width; s++)
            sum += term(value_at(values, s * HEIGHT + lane, narrow),
                        (x + ((const global uint *)indices)[s])[lane]);
    } else if (kind == NEAR) {
#pragma unroll SLOTS_AT_ONCE
        for (size_t s = 0; s < width; s++)
            sum += term(value_at(values, s * HEIGHT + lane, narrow),
                        x[((const global ushort *)indices)[s * HEIGHT + lane]]);
    } else {
#pragma unroll SLOTS_AT_ONCE
        for (size_t s = 0; s < width; s++)
            sum += term(value_at(values, s * HEIGHT + lane, narrow),
                        x[((const global int *)indices)[s * HEIGHT + lane]]);
    }
    return sum;
}

GROUP_KERNEL void multiply_slices(MATRIX_PARAMETERS, RESULT_PARAMETERS, DOT_PARAMETERS)
{
    DOT_ROOM(1);
    uint id = get_local_id(0), lane = GROUP > HEIGHT ? id % HEIGHT : id;
    SUM dot = 0;
    struct share share = share_of(rows);
    for (uint tile = share.first; tile < share.end; tile += share.step) {
        uint number = GROUP > HEIGHT ? tile * (GROUP / HEIGHT) + id / HEIGHT : tile;
        if (GROUP > HEIGHT && number * HEIGHT >= rows)
            break;
        uint4 slice = ((const global uint4 *)guide)[number];
        T sum = is_narrow(narrow) ? slice_sum(slice, lane, indices, values, true, x)
                                  : slice_sum(slice, lane, indices, values, false, x);
        uint i = tile * GROUP + id;
        if (i < rows)
            dot += finish_row(i, sum, RESULT);
    }
    put_term(terms, 0, dot);
    finish_dots(terms, 1, DOT_ARGUMENTS);
}

/* The other formats, with a work-item for each row. `shape` is the columns, the layout's width and
 * its rest; for a stencil, the grid is in the last three. */

INLINE T hybrid_sum(uint i, ulong8 shape, MATRIX_PARAMETERS)
{
    const global int *row = (const global int *)guide, *column = (const global int *)indices;
    ulong padded = shape.s1 * rows, low = 0, high = shape.s2;
    T sum = 0;
    for (ulong slot = 0; slot < padded; slot += rows)
        sum += term(value_at(values, slot + i, false), x[column[slot + i]]);
    while (low < high) {
        ulong middle = (low + high) / 2;
        if ((uint)row[middle] < i)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < shape.s2 && (uint)row[low] == i; low++)
        sum += times(value_at(values, padded + low, false), x[column[padded + low]]);
    return sum;
}

INLINE T block_sum(uint i, uint block, uint cols, MATRIX_PARAMETERS)
{
    const global long *start = (const global long *)guide + i / block;
    T sum = 0;
    for (long k = start[0], end = start[1]; k < end; k++) {
        uint left = ((const global int *)indices)[k] * block;
        for (uint j = 0; j < block && left + j < cols; j++)
            sum += term(value_at(values, (k * block + i % block) * block + j, false), x[left + j]);
    }
    return sum;
}

INLINE T stencil_sum(uint i, ulong8 shape, MATRIX_PARAMETERS)
{
    uint3 grid = convert_uint3(shape.s567);
    uint3 at = (uint3)(i % grid.x, i / grid.x % grid.y, i / grid.x / grid.y);
    T sum = 0;
    for (uint point = 0; point < shape.s1; point++) {
        uint3 offset = vload3(point, (const global uint *)indices), to = at + offset;
        if (to.x < grid.x && to.y < grid.y && to.z < grid.z)
            sum += times(value_at(values, point, false),
                         x[i + (offset.z * grid.y + offset.y) * grid.x + offset.x]);
    }
    return sum;
}

#define MATRIX rows, guide, indices, values, narrow, x

INLINE T row_sum(uint i, uint format, ulong8 shape, MATRIX_PARAMETERS)
{
    uint cols = shape.s0;
    T sum = 0;
    switch (format) {
    case BSR:
        return block_sum(i, shape.s1, cols, MATRIX);
    case STENCIL:
        return stencil_sum(i, shape, MATRIX);
    case DIA:
        for (ulong diagonal = 0; diagonal < shape.s1; diagonal++) {
            uint j = i + ((const global uint *)indices)[diagonal];
            if (j < cols)
                sum += term(value_at(values, diagonal * rows + i, false), x[j]);
        }
        return sum;
    case DENSE:
        for (ulong j = 0; j < cols; j++)
            sum += term(value_at(values, j * rows + i, false), x[j]);
        return sum;
    default:
        return hybrid_sum(i, shape, MATRIX);
    }
}

GROUP_KERNEL void multiply_rows(MATRIX_PARAMETERS, RESULT_PARAMETERS, uint format, ulong8 shape,
                                DOT_PARAMETERS)
{
    DOT_ROOM(1);
    SUM dot = 0;
    struct share share = share_of(rows);
    for (uint tile = share.first; tile < share.end; tile += share.step) {
        uint i = tile * GROUP + get_local_id(0);
        if (i < rows)
            dot += finish_row(i, row_sum(i, format, shape, MATRIX), RESULT);
    }
    put_term(terms, 0, dot);
    finish_dots(terms, 1, DOT_ARGUMENTS);
}

#if IS_GPU
/* Balanced compressed rows (after Greathouse and Daga, SC 2014). A group reads the entries of a
 * block of rows side by side, whatever rows they are in, and then sums the rows in local memory. A
 * row that is longer than a block is first summed in segments of that length, by a launch of its
 * own.
 *
 * The plan has a ulong2 for each block and then for each segment: the first entry, and then the
 * first row, the rows and the entries in 32, 16 and 16 bits. The rows have UNEVEN added if one is
 * much longer than the others. A long row's block has no entries, and its first segment in place of
 * the first entry. A segment has its number in place of the row. The segments' sums follow. */

enum { UNEVEN = 1 << 15, RUN = 16 };

/* The matrix is read once, and should not push x out of the cache. */
#if HAS_PTX && !IS_COMPLEX
#define READ_ONCE(type, form, holder)                                                              \
    INLINE type once_##type(const global type *at)                                                 \
    {                                                                                              \
        type value;                                                                                \
        __asm__("ld.global.cs." form " %0, [%1];" : "=" holder(value) : "l"(at));                  \
        return value;                                                                              \
    }
READ_ONCE(int, "s32", "r")
READ_ONCE(long, "s64", "l")
READ_ONCE(float, "f32", "f")
#if IS_WIDE
READ_ONCE(double, "f64", "d")
#endif
#define once(type, at) JOIN(once_, type)((const global type *)(at))
#else
#define once(type, at) (*(const global type *)(at))
#endif

/* Puts a work-item's share of up to a block of entries, times x, in `products`, with zeros past the
 * end. All columns are asked for before any of x, so that the loads overlap. */
INLINE void read_entries(T *products, ulong first, uint count, MATRIX_PARAMETERS)
{
    uint id = get_local_id(0);
    int column[TURNS];
#pragma unroll
    for (uint turn = 0; turn < TURNS; turn++) {
        ulong k = first + min(turn * GROUP + id, count - 1);
        column[turn] = once(int, indices + k * sizeof(int));
        products[turn] = is_narrow(narrow) ? to_value(once(NARROW, values + k * sizeof(NARROW)))
                                           : once(T, values + k * sizeof(T));
    }
#pragma unroll
    for (uint turn = 0; turn < TURNS; turn++) {
        T product = times(products[turn], x[column[turn]]);
        products[turn] = turn * GROUP + id < count ? product : (T)0;
    }
}

INLINE void read_block(T *products, ulong first, uint count, MATRIX_PARAMETERS)
{
    if (is_narrow(narrow))
        read_entries(products, first, count, rows, guide, indices, values, true, x);
    else
        read_entries(products, first, count, rows, guide, indices, values, false, x);
}

GROUP_KERNEL void sum_segments(MATRIX_PARAMETERS, global ulong2 *plan, uint blocks, uint segments)
{
    local SUM terms[GROUP];
    uint id = get_local_id(0);
    ulong2 segment = plan[blocks + get_group_id(0)];
    T sum = 0, own[TURNS];
    read_block(own, segment.x, segment.y >> 48, MATRIX);
#pragma unroll
    for (uint turn = 0; turn < TURNS; turn++)
        sum += own[turn];
    terms[id] = to_sum(sum);
    fold(terms, 1);
    if (id == 0)
        ((global T *)(plan + blocks + segments))[(uint)segment.y] =
            to_value(add_up(terms, FOLDED, 1));
}

INLINE T sum_between(const local T *terms, uint from, uint to, uint step)
{
    T sum = 0;
    for (uint k = from; k < to; k += step)
        sum += terms[k];
    return sum;
}

/* Neighbours start at different places in their runs, and so in different banks. */
INLINE void sum_runs(local T *runs, const local T *products)
{
    uint id = get_local_id(0);
    if (id < TURNS * GROUP / RUN) {
        T sum = 0;
        for (uint k = 0; k < RUN; k++)
            sum += products[id * RUN + (id + k) % RUN];
        runs[id] = sum;
    }
}

GROUP_KERNEL void multiply_blocks(MATRIX_PARAMETERS, RESULT_PARAMETERS,
                                  const global ulong2 *restrict plan, uint blocks, uint segments,
                                  DOT_PARAMETERS)
{
    local T products[TURNS * GROUP], runs[TURNS * GROUP / RUN + 1];
    DOT_ROOM(1);
    uint id = get_local_id(0);
    SUM dot = 0;
    for (uint number = get_group_id(0); number < blocks; number += get_num_groups(0)) {
        ulong2 block = plan[number];
        uint height = block.y >> 32 & (UNEVEN - 1), count = block.y >> 48;
        bool uneven = block.y >> 32 & UNEVEN;

        /* A team of work-items, a power of two, shares each row. */
        uint shift = min(31 - clz(GROUP / height), 5u), team = 1 << shift, member = id & (team - 1);
        bool has_row = id >> shift < height;
        uint i = (uint)block.y + (has_row ? id >> shift : 0);
        const global long *start = (const global long *)guide + i;
        long from = once(long, start), to = once(long, start + 1);
        if (count) {
            T own[TURNS];
            read_block(own, block.x, count, MATRIX);
#pragma unroll
            for (uint turn = 0; turn < TURNS; turn++)
                products[turn * GROUP + id] = own[turn];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (uneven) {
            sum_runs(runs, products);
            barrier(CLK_LOCAL_MEM_FENCE);
        }

        T sum = 0;
        if (has_row && count) {
            uint first = from - block.x, end = to - block.x;
            if (uneven && end - first >= 2 * RUN) {
                uint low = (first + RUN - 1) / RUN, high = end / RUN;
                sum = sum_between(runs, low + member, high, team) +
                      sum_between(products, high * RUN + member, end, team);
                end = low * RUN;
            }
            sum += sum_between(products, first + member, end, team);
        } else if (has_row) {
            const global T *sums = (const global T *)(plan + blocks + segments) + block.x;
            for (ulong k = member; k * TURNS * GROUP < to - from; k += team)
                sum += sums[k];
        }
        terms[id] = to_sum(sum);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (has_row && !member)
            dot += finish_row(i, to_value(add_up(terms + id, team, 1)), RESULT);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    put_term(terms, 0, dot);
    finish_dots(terms, 1, DOT_ARGUMENTS);
}

#else
/* Two sums, so that a long row does not wait for each addition. */
INLINE T run_sum(long k, long end, const global int *column, const global uchar *values,
                 bool narrow, const global T *x)
{
    T even = 0, odd = 0;
    for (; k + 1 < end; k += 2) {
        even += times(value_at(values, k, narrow), x[column[k]]);
        odd += times(value_at(values, k + 1, narrow), x[column[k + 1]]);
    }
    if (k < end)
        odd += times(value_at(values, k, narrow), x[column[k]]);
    return even + odd;
}

/* Compressed rows are too uneven for a CPU's vectors, so each work-item takes a run of them. */
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
multiply_runs(MATRIX_PARAMETERS, RESULT_PARAMETERS, DOT_PARAMETERS)
{
    DOT_ROOM(1);
    const global long *start = (const global long *)guide;
    const global int *column = (const global int *)indices;
    ulong own = get_group_id(0), runs = get_num_groups(0);
    SUM dot = 0;
    for (uint i = rows * own / runs, end = rows * (own + 1) / runs; i < end; i++) {
        T sum = is_narrow(narrow) ? run_sum(start[i], start[i + 1], column, values, true, x)
                                  : run_sum(start[i], start[i + 1], column, values, false, x);
        dot += finish_row(i, sum, RESULT);
    }
    put_term(terms, 0, dot);
}
#endif
