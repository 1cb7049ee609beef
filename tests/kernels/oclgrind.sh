#!/bin/sh
# Runs a command on Oclgrind's simulated device, and fails if Oclgrind reports anything.
# The oclgrind launcher preloads its library, which a program that opens the OpenCL loader itself
# never sees; so the simulator is registered as the only driver instead.
#
# Oclgrind 21.10 cannot check for uninitialised values here: it knows neither LLVM's freeze nor that
# a filled buffer is set. Nor can it load these kernels unoptimised, when inlining leaves calls of
# llvm.experimental.noalias.scope.decl; OCLGRIND_BUILD_OPTIONS=-Dalways_inline=unused avoids those.
set -eu

if ! launcher=$(command -v oclgrind); then
    echo "skipped: Oclgrind is not installed (apt install oclgrind)"
    exit 77
fi
prefix=$(dirname "$launcher")/..
driver=$(find "$prefix"/lib*/ -maxdepth 3 -name liboclgrind-rt-icd.so 2>/dev/null | head -n 1)
if [ -z "$driver" ]; then
    echo "Oclgrind is installed without its driver, liboclgrind-rt-icd.so"
    exit 1
fi

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
echo "$driver" >"$folder/oclgrind.icd"

status=0
OCL_ICD_VENDORS=$folder OCL_ICD_FILENAMES='' LOBECL_CACHE_DIR='' OCLGRIND_LOG=$folder/log \
    OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1 OCLGRIND_CHECK_API=1 OCLGRIND_MAX_ERRORS=10 \
    "$@" >"$folder/output" 2>&1 || status=1
cat "$folder/output"
if ! grep -q "^on Oclgrind" "$folder/output"; then
    echo "the tests did not run on Oclgrind"
    status=1
fi
if [ -s "$folder/log" ]; then
    cat "$folder/log"
    status=1
fi
exit $status
