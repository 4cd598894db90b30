# shellcheck shell=bash disable=SC2154
# How `check` runs a target. Each function takes the path, calls `fault` for what
# is wrong, and adds what it saw to $seen. $scratch is an empty folder.

readonly fewest_edges=100 runs=1000

# Usage: isolated TARGET PROGRAM [ARGUMENT...]
#
# Runs the program with no network and no files but the C library, the target's
# folder, read-only as /not-out, and $scratch as /tmp.
isolated() {
  local target=$1 mounts=() library
  shift
  while read -r library; do
    if is_system_library "$library"; then mounts+=(--ro-bind "$library" "$library"); fi
  done < <(libraries_of "$target")
  if [[ $1 != /not-out/* ]]; then
    while read -r library; do
      mounts+=(--ro-bind "$library" "$library")
    done < <(echo "$1" && libraries_of "$1")
  fi
  timeout 600 bwrap --unshare-all --die-with-parent --clearenv "${mounts[@]}" \
    --ro-bind /etc/ld.so.cache /etc/ld.so.cache --ro-bind "${target%/*}" /not-out \
    --bind "$scratch" /tmp --proc /proc --dev /dev --remount-ro / --chdir /not-out \
    --setenv UBSAN_OPTIONS silence_unsigned_overflow=1:halt_on_error=1 \
    --setenv LLVM_PROFILE_FILE /tmp/profile.profraw \
    --setenv AFL_NO_UI 1 --setenv AFL_NO_AFFINITY 1 --setenv AFL_SKIP_CPUFREQ 1 \
    --setenv AFL_FAST_CAL 1 --setenv AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES 1 \
    --setenv AFL_FORKSRV_INIT_TMOUT 30000 "$@" </dev/null >"$scratch/log" 2>&1
}

libraries_of() { ldd "$1" | grep -oP '(^\s|=> )\K/\S+'; }

# Prints the first match of the pattern in the last run's output, or 0.
logged() { grep -aoP -m 1 "$1" "$scratch/log" || echo 0; }

fault_with_log() { fault "$1" && tail -n 40 "$scratch/log" | cat -v | sed 's/^/      /'; }

judge_edges() {
  seen+=", $1 edges"
  (($1 >= fewest_edges)) || fault "it has $1 edges, and needs $fewest_edges"
}

# Prints the [libfuzzer] section of T.options as flags.
libfuzzer_flags() {
  [[ -f $1.options ]] || return 0
  tr -d '\r' <"$1.options" |
    sed -nE '/^\[libfuzzer\]/,/^\[/ s/^\s*(\w+)\s*=\s*(.*\S)\s*$/-\1=\2/p'
}

exercise_libfuzzer() {
  local name=${1##*/} flags counters
  mapfile -t flags < <(libfuzzer_flags "$1")
  [[ ! -f $1.dict ]] || flags=("-dict=$name.dict" "${flags[@]}")
  if ! isolated "$1" "/not-out/$name" -rss_limit_mb=2560 -timeout=25 -seed=1337 -runs=$runs \
    -artifact_prefix=/tmp/ "${flags[@]}" /tmp/corpus; then
    fault_with_log "it fails in its first $runs runs"
  elif [[ $(logged '^Done \K\d+(?= runs)') == 0 ]]; then
    fault_with_log "it does not run libFuzzer"
  else
    judge_edges "$(logged '^INFO: Loaded \d+ modules +\(\K\d+')"
    # These two belong to wsfuzz's targets, whatever endpoint they hold.
    grep -qF WSFUZZ_IMPL "$1" || return 0
    counters=$(logged '^INFO: \K\d+(?= Extra Counters)')
    seen+=", $counters protocol features"
    ((counters > 0)) || fault "libFuzzer does not see the protocol coverage"
    grep -qF 'found LLVMFuzzerCustomMutator' "$scratch/log" ||
      fault "libFuzzer does not see the custom mutator"
  fi
}

exercise_afl() {
  local name=${1##*/} flags=() output=$scratch/afl/default
  [[ ! -f $1.dict ]] || flags=(-x "$name.dict")
  if ! isolated "$1" "$(command -v afl-fuzz)" -i /tmp/corpus -o /tmp/afl -t 5000+ -s 1337 \
    -E $runs "${flags[@]}" -- "/not-out/$name"; then
    fault_with_log "afl-fuzz cannot run it"
  elif compgen -G "$output/crashes/id*" >/dev/null; then
    fault "it fails in its first $runs runs"
  else
    judge_edges "$(sed -n 's/^total_edges *: //p' "$output/fuzzer_stats")"
  fi
}

# Reads the profile that the seeds left.
exercise_coverage() {
  local lines
  if ! llvm-profdata merge -sparse -o "$scratch/profile" "$scratch/profile.profraw" \
    2>"$scratch/log"; then
    fault_with_log "it writes no profile"
    return
  fi
  lines=$(llvm-cov report -instr-profile="$scratch/profile" "$1" |
    awk '$1 == "TOTAL" { print $8 - $9 }')
  seen+=", ${lines:=0} lines covered"
  ((lines > 0)) || fault "its profile covers no line"
}

exercise() {
  local seeds
  mkdir "$scratch/corpus"
  unzip -q -j -o "${1}_seed_corpus.zip" -d "$scratch/corpus" >"$scratch/log" 2>&1 || true
  mapfile -t seeds < <(find "$scratch/corpus" -type f -printf '/tmp/corpus/%P\n')
  seen+="${#seeds[@]} seeds"
  # Each seed is run whole first: an engine would cut a long one, or skip a bad one.
  if ((${#seeds[@]} == 0)); then
    fault_with_log "it has no seed to run"
  elif ! isolated "$1" "/not-out/${1##*/}" "${seeds[@]}"; then
    fault_with_log "it fails on its seeds, away from the build"
  elif [[ $SANITIZER == coverage ]]; then
    exercise_coverage "$1"
  else
    "exercise_$FUZZING_ENGINE" "$1"
  fi
}
