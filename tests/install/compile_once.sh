#!/usr/bin/env bash
# A compiler launcher: compile_once.sh COMPILER ARGUMENT...
# The packaging tests build the same sources in several folders. An object is kept in
# $LOBECL_OBJECTS under the hash of its preprocessed text and its flags, neither of which names a
# folder, so each is compiled once for all of those tests.
set -euo pipefail
command=("$@") preprocess=() flags=() object=
while (($#)); do
    case $1 in
    -o) object=$2 && shift ;;
    -c) preprocess+=("$2") && shift ;;
    -MT | -MF | -isystem) preprocess+=("$1" "$2") && shift ;;
    -I* | -D*) preprocess+=("$1") ;;
    *) preprocess+=("$1") flags+=("$1") ;;
    esac
    shift
done
hash=$({ printf '%s\n' "${flags[@]}" | sort && "${preprocess[@]}" -E -P; } | sha256sum)
kept=$LOBECL_OBJECTS/${hash%% *}.o
if [[ -e $kept ]]; then
    exec cp "$kept" "$object"
fi
"${command[@]}"
mkdir -p "$LOBECL_OBJECTS"
cp "$object" "$kept.$$"
mv "$kept.$$" "$kept"
