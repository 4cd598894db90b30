# A distribution's libFuzzer is not built with MemorySanitizer, which would
# report false errors if libFuzzer called our instrumented copies of the
# standard templates. So it is joined with a C++ library of its own, into one
# object that exports only the engine's interface.

function(wsfuzz_seal_libfuzzer libraries_variable)
  execute_process(
    COMMAND ${CMAKE_CXX_COMPILER} -fsanitize=fuzzer "-###" -x c++ /dev/null
    ERROR_VARIABLE link_line COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "[^\"]*libclang_rt\\.fuzzer(-[^\"]*)?\\.a"
         libfuzzer "${link_line}")
  execute_process(
    COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.a
    OUTPUT_VARIABLE standard_library OUTPUT_STRIP_TRAILING_WHITESPACE)

  set(sealed ${PROJECT_BINARY_DIR}/libfuzzer.o)
  execute_process(
    COMMAND ld -r --force-group-allocation -o ${sealed} --whole-archive
            ${libfuzzer} --no-whole-archive ${standard_library}
    COMMAND_ERROR_IS_FATAL ANY)
  # objcopy leaves GNU unique symbols global unless they are made weak first.
  execute_process(COMMAND objcopy --wildcard --weaken-symbol=_Z* ${sealed}
                  COMMAND_ERROR_IS_FATAL ANY)
  execute_process(
    COMMAND objcopy --wildcard -G main -G LLVMFuzzer* -G __san* ${sealed}
    COMMAND_ERROR_IS_FATAL ANY)
  set(${libraries_variable} ${sealed} PARENT_SCOPE)
endfunction()

# cmake -DCMAKE_CXX_COMPILER=... -DPROJECT_BINARY_DIR=... -P makes it too.
if(CMAKE_SCRIPT_MODE_FILE)
  wsfuzz_seal_libfuzzer(sealed)
endif()
