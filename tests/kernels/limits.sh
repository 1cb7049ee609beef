#!/usr/bin/env bash
# limits.sh BIN_FOLDER [LIMIT...] runs the self-test and every test of the kernels on the default
# device, under each of the limits that smaller devices have. PoCL is told of them too, and then
# refuses what goes past them.
set -euo pipefail

declare -A tunings=(
    [none]='' [group1]='group_width=1 group_height=1' [group256]='local_bytes=32768'
    [lanes4]='lanes=4' [lanes8]='lanes=8' [small_cache]='large_cache=0'
)
declare -A groups=([group1]=1 [group256]=256)

bin=$1
shift
(($#)) || set -- "${!tunings[@]}"
status=0
for limit; do
    echo "== $limit"
    (
        export LOBECL_TUNING=${tunings[$limit]} POCL_MAX_WORK_GROUP_SIZE=${groups[$limit]:-4096}
        [[ $limit != group256 ]] || export POCL_CPU_LOCAL_MEM_SIZE=32768
        "$bin/lobecl" selftest &&
            "$bin/test_kernels" --list | xargs -n 1 -P "$(nproc)" "$bin/test_kernels"
    ) 2>&1 | grep -v '^\[ RUN\|^\[  *OK\|^\[=' || status=1
done
exit $status
