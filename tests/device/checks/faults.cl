// clang-format off
/* Seeded bugs. Each kernel runs 64 work-items in groups of 16; `a` and `r` hold 64 zeros, `r` is
 * read-only, and `l` has 16 elements. A comment that starts with "!" is the pattern of a report on
 * the line above it, and no other report is allowed. */
#define KERNEL(name) kernel void name(global int *a, global int *r, local int *l)
#define G ((int)get_global_id(0))
#define L ((int)get_local_id(0))
#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

KERNEL(write_past_end)
{
    a[G + 1] = 1;
    //! out of bounds.*work-item 63 writes 4 bytes at offset 256 of argument 'a', which has 256 bytes
}

KERNEL(read_before_start)
{
    a[G] = r[G - 1];
    //! out of bounds.*work-item 0 reads 4 bytes at offset -4 of argument 'r'
}

KERNEL(far_away)
{
    a[(long)G << 36] = 1;
    //! out of bounds.*writes 4 bytes at offset \d{12,} of argument 'a'
}

KERNEL(lands_in_another_buffer)
{
    a[G] = a[G == 5 ? r - a : G];
    //! out of bounds.*work-item 5 reads .* of argument 'a'
}

KERNEL(straddles_the_end)
{
    a[G] = vload4(0, r + (G == 9 ? 61 : 0)).w;
    //! out of bounds.*work-item 9 reads 4 bytes at offset 256 of argument 'r'
}

KERNEL(atomic_outside)
{
    atomic_inc(&a[G + 1]);
    //! out of bounds.*work-item 63 atomically updates 4 bytes at offset 256 of argument 'a'
}

KERNEL(pointer_walks_off)
{
    int sum = 0;
    for (global int *p = r; p <= r + 64; p++)
        sum += *p;
    //! out of bounds.*offset 256 of argument 'r'
    a[G] = sum;
}

KERNEL(chosen_pointer)
{
    global int *p = G & 1 ? a : r;
    a[G] = p[G == 2 ? 64 : G];
    //! out of bounds.*work-item 2 reads 4 bytes at offset 256 of argument 'r'
}

int fetch(global int *from, int i)
{
    return from[i];
    //! out of bounds in kernel 'in_a_function'.*work-item 32 reads .* 256 of argument 'r'
}

KERNEL(in_a_function)
{
    a[G] = fetch(r, G == 32 ? 64 : 0);
}

KERNEL(struct_copy_outside)
{
    struct triple {
        int x, y, z;
    } t = ((global struct triple *)r)[G == 4 ? 21 : 0];
    //! out of bounds.*work-item 4 reads 4 bytes at offset 256 of argument 'r'
    a[G] = t.x + t.y + t.z;
}

KERNEL(null_pointer)
{
    a[G] = *(global int *)(long)r[G];
    //! wild pointer.*reads 4 bytes at address 0,
}

KERNEL(local_argument_outside)
{
    l[L + 1] = 1;
    //! out of bounds.*writes 4 bytes at offset 64 of argument 'l', which has 64 bytes
}

KERNEL(local_array_outside)
{
    local short tile[4][4], next[16];
    next[L] = 0;
    tile[L / 3][L % 3] = 1;
    //! out of bounds.*writes 2 bytes at offset 3[2-6] of local variable 'tile', which has 32 bytes
    a[G] = next[L];
}

constant int primes[] = {2, 3, 5, 7};

KERNEL(constant_outside)
{
    a[G] = primes[G % 5];
    //! out of bounds.*reads 4 bytes at offset 16 of constant 'primes', which has 16 bytes
}

KERNEL(private_write_outside)
{
    int own[8];
    for (int i = 0; i <= 8; i++)
        own[i] = i;
    //! out of bounds.*writes 4 bytes at offset 32 of private variable 'own', which has 32 bytes
    a[G] = own[G % 8];
}

KERNEL(private_read_at_a_constant)
{
    int own[2] = {G, L}, i = 2;
    a[G] = own[i];
    //! out of bounds.*reads 4 bytes at offset 8 of private variable 'own'
}

KERNEL(copy_too_long)
{
    event_t done = async_work_group_copy(l, r, 17, 0);
    //! out of bounds.*writes 4 bytes at offset 64 of argument 'l'
    wait_group_events(1, &done);
}

KERNEL(writes_read_only)
{
    r[G] = 1;
    //! read-only.*writes 4 bytes at offset \d+ of argument 'r', which is CL_MEM_READ_ONLY
}

KERNEL(updates_read_only)
{
    atomic_add(r, 1);
    //! read-only.*atomically updates 4 bytes at offset 0 of argument 'r'
}

KERNEL(barrier_in_a_branch)
{
    if (L < 8)
        WAIT;
    //! divergent barrier.*work-item \d+ waits here, while work-item \d+ ends
}

KERNEL(return_before_barrier)
{
    if (G >= 60)
        return;
    WAIT;
    //! divergent barrier.*work-item 48 waits here, while work-item 60 ends
}

KERNEL(two_barriers)
{
    if (L & 1) {
        a[G] = 1;
        WAIT;
        //! divergent barrier.*waits here, while work-item \d+ waits at the barrier on line
        a[G] += r[G];
    } else {
        WAIT;
    }
}

KERNEL(uneven_loop_of_barriers)
{
    for (int i = 0; i < 2 + L % 2; i++)
        WAIT;
    //! divergent barrier.*ends
}

KERNEL(read_after_write)
{
    l[L] = G;
    a[G] = l[L ? L - 1 : 0];
    //! race.*reads 4 bytes at offset 0 of argument 'l', while work-item \d+ writes there on line
}

KERNEL(write_after_read)
{
    l[L] = G;
    WAIT;
    a[G] = l[min(L + 1, 15)];
    l[L] = 0;
    //! race.*writes .* of argument 'l', while work-item \d+ reads there on line \d+, with no barrier
}

KERNEL(write_after_write)
{
    local int winner;
    winner = L;
    //! race.*writes 4 bytes at offset 0 of local variable 'winner', while work-item \d+ writes
    WAIT;
    a[G] = winner;
}

KERNEL(reduction_without_barrier)
{
    l[L] = G;
    WAIT;
    for (int half_ = 8; half_; half_ /= 2)
        if (L < half_)
            l[L] += l[L + half_];
    //! race.*of argument 'l'
    a[G] = G;
}

KERNEL(cleared_without_barrier)
{
    if (L == 0)
        l[0] = 0;
    atomic_inc(l);
    //! race.*atomically updates 4 bytes at offset 0 of argument 'l'
}

KERNEL(groups_write_one_word)
{
    if (L == 0)
        a[0] = G;
    //! race.*writes 4 bytes at offset 0 of argument 'a', while work-item \d+ of another group writes
}

KERNEL(groups_sum_without_atomics)
{
    if (L == 0)
        a[0] += 1;
    //! race.*of argument 'a', while work-item \d+ of another group
}

KERNEL(barrier_does_not_join_groups)
{
    a[G] = G;
    //? race.*of argument 'a', while work-item \d+ of another group
    barrier(CLK_GLOBAL_MEM_FENCE);
    l[L] = a[(G + 16) % 64];
    //? race.*of argument 'a', while work-item \d+ of another group
}

KERNEL(bytes_of_one_word)
{
    if (G == 0)
        a[0] = 1;
    if (G == 1)
        ((global char *)a)[2] = 2;
    //! race.*work-item 1 writes 1 byte at offset 2 of argument 'a', while work-item 0 writes
}

KERNEL(unset_element)
{
    if (L < 15)
        l[L] = 1;
    WAIT;
    a[G] = l[15 - L];
    //! uninitialised read.*reads 4 bytes at offset 60 of argument 'l'
}

KERNEL(set_by_the_first_group_only)
{
    local int scale;
    if (G == 0)
        scale = r[0];
    WAIT;
    a[G] = scale;
    //! uninitialised read.*work-item (16|32|48) reads 4 bytes at offset 0 of local variable 'scale'
}

KERNEL(histogram_never_cleared)
{
    atomic_inc(&l[r[G]]);
    //! uninitialised read.*atomically updates 4 bytes at offset 0 of argument 'l'
}

KERNEL(outside_in_a_sub_group)
{
    a[G] = intel_sub_group_shuffle(r[G + 1], 0);
    //! out of bounds.*work-item 63 reads 4 bytes at offset 256 of argument 'r'
}

KERNEL(barrier_for_the_wrong_memory)
{
    l[L] = G;
    barrier(CLK_GLOBAL_MEM_FENCE);
    a[G] = l[L ? L - 1 : 0];
    //! race.*of argument 'l', while .* writes there .* no barrier between that has CLK_LOCAL_MEM_FENCE
}

KERNEL(global_behind_a_local_barrier)
{
    a[G] = G;
    WAIT;
    l[L] = a[G ^ 1];
    //! race.*of argument 'a', while .* writes there .* no barrier between that has CLK_GLOBAL_MEM_FENCE
}

KERNEL(pointer_in_a_struct)
{
    struct view {
        global int *data;
        int length;
    } v[2] = {{r, 64}, {a, 64}};
    v[1 + r[0]].data[G + 1] = 1;
    //! wild pointer.*work-item 63 writes .* would be offset 256 of argument 'a', which has 256 bytes
}

KERNEL(constant_at_a_constant)
{
    int i = 4;
    a[G] = primes[i];
    //! out of bounds.*offset 16 of constant 'primes'
}

KERNEL(collective_in_a_branch)
{
    if (L)
        a[G] = work_group_reduce_add(G);
    //! divergent barrier
}

KERNEL(copy_without_a_wait)
{
    async_work_group_copy(l, r, 16, 0);
    a[G] = l[L ? L - 1 : 0];
    //! race.*of argument 'l'
}

KERNEL(built_in_writes_outside)
{
    frexp(G + 0.5f, a + G + 1);
    //! out of bounds.*offset 256 of argument 'a'
}

KERNEL(unsigned_wraps)
{
    uint i = G;
    a[G] = r[i - 1];
    //! out of bounds.*offset 17179869180 of argument 'r'
}

KERNEL(names_the_writer_and_not_a_reader)
{
    if (G == 15)
        a[15] = 1;
    //? race.*work-item 15 writes .* while work-item 16 of another group reads
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (G == 14 || G == 16)
        l[0] = a[15];
    //? race.*work-item 16 reads .* while work-item 15 of another group writes
}

KERNEL(struct_never_set)
{
    local struct pair {
        int x, y;
    } pairs[16];
    if (L)
        pairs[L].y = 1;
    struct pair own = pairs[L];
    //! uninitialised read.*offset 0 of local variable 'pairs'
    a[G] = own.y;
}

/* These are right. */

KERNEL(right_reduction)
{
    l[L] = r[G];
    for (int half_ = 8; half_; half_ /= 2) {
        WAIT;
        if (L < half_)
            l[L] += l[L + half_];
    }
    if (L == 0)
        atomic_add(a, l[0]);
}

KERNEL(right_flag_from_everybody)
{
    a[0] = 1;
}

KERNEL(right_components_and_padding)
{
    struct padded {
        char tag;
        long value;
    };
    local int4 vectors[4];
    local struct padded records[16];
    switch (L % 4) {
    case 0:
        vectors[L / 4].x = G;
        break;
    case 1:
        vectors[L / 4].y = G;
    }
    records[L].tag = 1;
    records[L].value = G;
    WAIT;
    struct padded copy = records[15 - L];
    a[G] = vectors[L / 4].y + ((char *)&copy)[G % 2 * 8];
}

KERNEL(right_guarded_reads)
{
    local int rarely;
    if (r[0]) {
        rarely = 1;
        WAIT;
    }
    a[G] = (G + 1 < 64 ? r[G + 1] : 0) + (r[0] ? rarely : 0);
}

KERNEL(right_pointers_in_memory)
{
    local int tile[16];
    struct {
        local int *locals[2];
        constant int *table;
        global int *out;
    } volatile at = {{tile, l}, primes, a};
    at.locals[0][L] = at.locals[1][L] = at.table[L % 4];
    WAIT;
    at.out[G] = tile[15 - L] + l[15 - L] + *(global int *)((ulong)r + 4 * G);
}

KERNEL(right_last_group_sums)
{
    if (L == 0) {
        a[1 + G / 16] = G;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        if (atomic_inc(a) == 3)
            a[5] = a[1] + a[2] + a[3] + a[4];
    }
}

KERNEL(right_built_ins)
{
    int exponent;
    float x = frexp(tan(G * 1e10f), &exponent) + sub_group_non_uniform_reduce_add(G);
    a[G] = x + exponent + shuffle((int4)(1, 2, 3, 4), (uint4)G).x;
}

KERNEL(right_swizzles)
{
    local int4 v[8];
    if (L & 1)
        v[L / 2].xy = (int2)G;
    else
        v[L / 2].hi = (int2)G;
    WAIT;
    a[G] = v[L / 2].x + v[L / 2].w;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (G % 2 == 0) {
        if (G & 2)
            ((global int4 *)a)[G / 4].even = (int2)G;
        else
            ((global int4 *)a)[G / 4].odd = (int2)G;
    }
}

KERNEL(right_three_lanes)
{
    local int3 v[16];
    local float packed[48];
    v[L] = (int3)G;
    vstore3((float3)G, L, packed);
    WAIT;
    int3 w = v[15 - L];
    a[G] = w.x + w.y + w.z + vload3(15 - L, packed).z;
}

KERNEL(right_fence_before_barrier)
{
    a[G] = G;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    WAIT;
    l[L] = a[G ^ 1];
}

KERNEL(right_private_pointers)
{
    int x = G, y[3] = {1, 2, 3};
    int *p[2] = {&x, y};
    *p[G & 1] += 1;
    a[G] = x + y[0] + "abc"[G % 4];
}

KERNEL(right_float_add_by_exchange)
{
    int seen, old = a[0];
    do {
        seen = old;
        old = atomic_cmpxchg(a, seen, as_int(as_float(seen) + 1));
    } while (old != seen);
}

KERNEL(right_lock)
{
    for (bool done = false; !done;)
        if (atomic_cmpxchg(a, 0, 1) == 0) {
            a[1] += G;
            atomic_xchg(a, 0);
            done = true;
        }
}

KERNEL(right_queue)
{
    local int count;
    if (L == 0)
        count = 0;
    WAIT;
    l[atomic_inc(&count)] = G;
    WAIT;
    a[G] = l[15 - L] + count;
}

KERNEL(right_collectives)
{
    a[G] = work_group_scan_inclusive_add(G) + work_group_broadcast(G, 3) + work_group_any(L);
    l[L] = G;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    a[G] += l[L ^ 1];
}

KERNEL(right_whole_group_leaves)
{
    if (get_group_id(0) == 2)
        return;
    for (int i = 0; i < get_group_id(0); i++)
        WAIT;
}

KERNEL(right_struct_partly_set)
{
    typedef struct { int spare, key; } node;
    local node n[16];
    n[L].key = G;
    WAIT;
    node m = n[15 - L];
    a[G] = m.key;
}
