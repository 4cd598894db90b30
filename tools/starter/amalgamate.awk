# Prints the files that are named, with each header of the harness in place of
# its first #include. ROWS, in the environment, is the catalogue's table.

function copy(path,    line, quoted, status) {
  while ((status = getline line < path) > 0) {
    split(line, quoted, "\"")
    if (line ~ /^#include "fuzz\//) {
      copy_once(quoted[2])
    } else if (line == "#include \"wsfuzz/endpoint.h\"") {
      copy_once("fuzz/endpoints/include/wsfuzz/endpoint.h")
    } else if (line == "#include \"catalogue_rows.inc\"") {
      copy(ENVIRON["ROWS"])
    } else {
      print line
    }
  }
  if (status < 0) {
    print "cannot read " path > "/dev/stderr"
    exit 1
  }
  close(path)
}

function copy_once(path) {
  if (copied[path]++) return
  print "// ---- " path
  copy(path)
}

BEGIN {
  print "// Generated from wsfuzz's sources. It needs clang and -std=c++20."
  print "#define WSFUZZ_STANDALONE"
  print "#ifdef __AFL_COMPILER"
  print "#define WSFUZZ_ENGINE_AFL 1"
  print "#else"
  print "#define WSFUZZ_ENGINE_AFL 0"
  print "#endif"
  for (i = 1; i < ARGC; ++i) copy_once(ARGV[i])
}
