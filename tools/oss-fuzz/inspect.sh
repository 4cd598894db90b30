# shellcheck shell=bash
# What `check` reads from a target's file. Each function takes the path, and
# calls `fault` for what is wrong. The limits are OSS-Fuzz's bad-build check's.

# Prints the programs that OSS-Fuzz would take for targets.
targets_in() {
  find "$1" -maxdepth 1 -type f -perm /111 ! -name 'afl-*' -print0 | sort -z |
    xargs -0 -r grep -lF LLVMFuzzerTestOneInput || true
}

inspect_companions() {
  [[ ${1##*/} =~ ^[A-Za-z0-9_-]+$ ]] || fault "its name is not just letters, digits, - and _"
  [[ -f ${1}_seed_corpus.zip ]] || fault "it has no seed archive"
}

inspect_architecture() {
  local machine=${ARCHITECTURE/_/-}
  [[ $ARCHITECTURE != i386 ]] || machine='(80|i)386'
  [[ $(file --brief "$1") =~ ^ELF.*$machine ]] || fault "it is not a program for $ARCHITECTURE"
}

is_system_library() {
  [[ ${1##*/} =~ ^(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|gcc_s))\.so\.[0-9]+$ ]]
}

# A library that is in $OUT may be found by an $ORIGIN path, as the run will show.
inspect_libraries() {
  local library
  while read -r library; do
    is_system_library "$library" || [[ -n $(find "${1%/*}" -name "$library") ]] ||
      fault "it needs the shared library $library"
  done < <(readelf --dynamic "$1" 2>/dev/null | sed -n 's/.*(NEEDED).*\[\(.*\)\]$/\1/p')
}

# The runtimes make a few calls of their own, and ASan's and MSan's hold UBSan's.
inspect_sanitizer() {
  local -A calls=([asan]=0 [msan]=0 [ubsan]=0)
  local -A fewest=([asan]=1000 [msan]=1000 [ubsan]=168) most=([asan]=0 [msan]=3 [ubsan]=200)
  local -A name=([asan]=address [msan]=memory [ubsan]=undefined)
  [[ $ARCHITECTURE != i386 ]] || most[ubsan]=280
  local runtime count callees
  callees=$(objdump --disassemble --demangle --no-show-raw-insn "$1" 2>/dev/null |
    LC_ALL=C grep -F 'san' | LC_ALL=C grep -oP '(callq?|\bbl)\s+[0-9a-f]+ <__\K(a|m|ub)san\w*' || true)
  for runtime in asan msan ubsan; do
    calls[$runtime]=$(grep -c "^$runtime" <<<"$callees" || true)
  done
  # ASan's and MSan's runtimes pass OSS-Fuzz's count by themselves, so this looks
  # for calls that instrumented code makes.
  count=$(grep -cE '^(asan_report_(load|store)|msan_warning.*noreturn)' <<<"$callees" || true)
  if ((count < 20)) && [[ $SANITIZER != undefined ]]; then
    fault "it lacks the $SANITIZER sanitizer ($count checks in its code)"
  fi
  for runtime in asan msan ubsan; do
    count=${calls[$runtime]}
    if [[ ${name[$runtime]} == "$SANITIZER" ]]; then
      ((count >= fewest[$runtime])) || fault "it lacks the $SANITIZER sanitizer ($count calls)"
    else
      ((count <= most[$runtime])) || fault "it also has the ${name[$runtime]} sanitizer ($count calls)"
    fi
  done
}
