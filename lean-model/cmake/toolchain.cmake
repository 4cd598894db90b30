# Finds the pinned Lean toolchain. Sets lean_prefix, and lean_libraries to what
# the compiled model needs at run time.

function(lean_unusable why)
  message(FATAL_ERROR
    "The model needs Lean ${lean_version}, but ${why}.\n"
    "Run tools/wsfuzz to install it, name a lake with -DWSFUZZ_LAKE=PATH, or "
    "build without the model with -DWSFUZZ_MODEL=OFF.")
endfunction()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS lean-toolchain)
file(STRINGS lean-toolchain lean_version)
string(REGEX REPLACE ".*:v" "" lean_version "${lean_version}")

set(cache_home "$ENV{XDG_CACHE_HOME}")
if(NOT cache_home)
  set(cache_home "$ENV{HOME}/.cache")
endif()
find_program(WSFUZZ_LAKE lake
             HINTS "${cache_home}/wsfuzz/lean-${lean_version}/bin"
             DOC "The lake of Lean ${lean_version}")
if(NOT WSFUZZ_LAKE)
  lean_unusable("no lake was found")
endif()

# Asked from this folder, elan's lake reads lean-toolchain.
function(ask_lake answer)
  execute_process(COMMAND "${WSFUZZ_LAKE}" ${ARGN}
                  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
                  OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE
                  RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    lean_unusable("${WSFUZZ_LAKE} does not run (${status})")
  endif()
  set(${answer} "${output}" PARENT_SCOPE)
endfunction()

ask_lake(found --version)
if(NOT found MATCHES "Lean version ${lean_version}\\)")
  lean_unusable("${WSFUZZ_LAKE} is \"${found}\"")
endif()
ask_lake(lean_prefix env lean --print-prefix)

# The runtime gets the C++ library it was built against, whichever the program
# uses: libstdc++ in conda-forge's toolchain, libc++ in the official one.
file(GLOB lean_cxx_libraries
     "${lean_prefix}/lib/gcc/*/*/libstdc++.a"
     "${lean_prefix}/lib/libc++.a" "${lean_prefix}/lib/libc++abi.a")
find_library(WSFUZZ_GMP libgmp.a HINTS "${lean_prefix}/lib"
             DOC "A static GMP for Lean's runtime")
if(NOT WSFUZZ_GMP)
  message(FATAL_ERROR
    "Lean's runtime needs libgmp.a. Install libgmp-dev, or build without the "
    "model with -DWSFUZZ_MODEL=OFF.")
endif()
set(lean_libraries
    "${lean_prefix}/lib/lean/libInit.a" "${lean_prefix}/lib/lean/libleanrt.a"
    "${WSFUZZ_GMP}" ${lean_cxx_libraries})

# For a package, which passes the runtime on.
file(GLOB lean_notices "${lean_prefix}/LICENSE" "${lean_prefix}/LICENSES")
file(WRITE "${PROJECT_BINARY_DIR}/licenses/lean" "")
foreach(notice IN LISTS lean_notices)
  file(READ "${notice}" text)
  file(APPEND "${PROJECT_BINARY_DIR}/licenses/lean" "${text}\n")
endforeach()
