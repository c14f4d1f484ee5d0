#!/usr/bin/env bash
# Sourced by the scripts that launch ranks. $BUILD is Heddle's build folder.
here=$(realpath "$(dirname "$0")")
libraries=$(realpath -m "${BUILD:-$here/../../build}/lib")
if [ ! -e "$libraries/libheddle-mpi.so" ]; then
    echo "There is no $libraries/libheddle-mpi.so; run make first, or set BUILD." >&2
    exit 1
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

# Usage: compile NAME [FLAG...]
compile() {
    "${MPICC:-mpicc}" -std=c11 -D_GNU_SOURCE -O2 -I"$here/../harness" -I"$here/../../include" \
        -o "$work/$1" "$here/$1.c" "${@:2}" -L"$libraries" -Wl,-rpath,"$libraries" \
        -Wl,--as-needed -lheddle-mpi -lheddle-sparse -lheddle -lm
}

# Usage: launch RANKS [OPTION...] PROGRAM...
# The ranks are on this machine, and share memory.
launch() {
    timeout --foreground "${LIMIT:-300}" mpiexec --oversubscribe --use-hwthread-cpus \
        --mca plm isolated --mca pml ob1 --mca btl self,vader --mca osc sm \
        --mca oob_tcp_if_include lo -n "$@" </dev/null
}
