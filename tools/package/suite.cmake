# Installs the command, its data and the fuzz builds. They need different flags,
# so each comes from the build folder of its own preset.
#
# tools/command/implementation/checkout.cc reads this layout.

set(WSFUZZ_PACKAGE_BUILDS address afl CACHE STRING
    "The presets whose fuzz targets are installed")
set(WSFUZZ_PACKAGE_MUTANTS F-07 CACHE STRING
    "The folders of fuzz/mutants that are installed, as patterns")

set(data_folder share/wsfuzz)
set(programs_folder libexec/wsfuzz)
execute_process(COMMAND ${PROJECT_SOURCE_DIR}/tools/setup/build --folder
                OUTPUT_VARIABLE builds OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)

add_custom_target(suite ALL COMMENT "Built the suite")

# Adds these targets of a preset to `suite`, one preset after another.
function(wsfuzz_build_preset preset)
  add_custom_command(
    TARGET suite POST_BUILD
    COMMAND ${PROJECT_SOURCE_DIR}/tools/setup/build ${preset} ${ARGN}
    COMMENT "Building the ${preset} preset" USES_TERMINAL VERBATIM)
endfunction()

function(wsfuzz_install_from_preset preset destination)
  list(TRANSFORM ARGN PREPEND ${builds}/${preset}/bin/)
  install(PROGRAMS ${ARGN} DESTINATION ${destination})
endfunction()

install(DIRECTORY seeds dictionaries DESTINATION ${data_folder})
install(FILES fuzz/catalogue.json DESTINATION ${data_folder}/fuzz)
install(DIRECTORY docs/ DESTINATION share/doc/wsfuzz)

set(mutants "")
foreach(pattern IN LISTS WSFUZZ_PACKAGE_MUTANTS)
  file(GLOB patches CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
       fuzz/mutants/${pattern}/*.patch)
  if(NOT patches)
    message(FATAL_ERROR "WSFUZZ_PACKAGE_MUTANTS: fuzz/mutants/${pattern} "
                        "holds no mutant.")
  endif()
  foreach(patch IN LISTS patches)
    cmake_path(GET patch PARENT_PATH folder)
    cmake_path(GET patch STEM name)
    install(FILES ${patch} DESTINATION ${data_folder}/${folder})
    list(APPEND mutants mutant_${name})
  endforeach()
endforeach()
list(TRANSFORM mutants APPEND .so OUTPUT_VARIABLE mutant_libraries)

wsfuzz_build_preset(command wsfuzz wsfuzz_player harness)
wsfuzz_install_from_preset(command bin wsfuzz)
wsfuzz_install_from_preset(command ${programs_folder}/command wsfuzz_player)
install(FILES tools/preloads/coverage.cjs tools/preloads/sitecustomize.py
        DESTINATION ${data_folder}/tools/preloads)
install(DIRECTORY ${builds}/command/harness DESTINATION ${data_folder})
install(DIRECTORY tools/starter/files DESTINATION ${data_folder}/tools/starter
        USE_SOURCE_PERMISSIONS)

file(GLOB fuzzers RELATIVE ${PROJECT_SOURCE_DIR}/dictionaries
     dictionaries/*.dict)
list(TRANSFORM fuzzers REPLACE "\\.dict$" _fuzzer)
foreach(preset IN LISTS WSFUZZ_PACKAGE_BUILDS)
  if(NOT preset MATCHES "^((address|afl)(-no-model)?|memory|address-i386)$")
    message(FATAL_ERROR "WSFUZZ_PACKAGE_BUILDS: ${preset} is none of address, "
            "address-no-model, afl, afl-no-model, memory and address-i386.")
  endif()
  set(programs ${fuzzers})
  if(preset MATCHES "^afl(.*)")
    if(NOT address${CMAKE_MATCH_1} IN_LIST WSFUZZ_PACKAGE_BUILDS)
      message(FATAL_ERROR "WSFUZZ_PACKAGE_BUILDS: ${preset} needs "
              "address${CMAKE_MATCH_1}, whose player replays what it finds.")
    endif()
    wsfuzz_build_preset(command wsfuzz_afl_mutator)
    wsfuzz_install_from_preset(command ${programs_folder}/command
                               wsfuzz_afl_mutator.so)
    install(FILES ${builds}/${preset}/bin/afl-version
            DESTINATION ${programs_folder}/${preset})
  else()
    list(APPEND programs wsfuzz_player)
  endif()
  wsfuzz_build_preset(${preset} ${programs} ${mutants})
  wsfuzz_install_from_preset(${preset} ${programs_folder}/${preset}
                             ${programs} ${mutant_libraries})
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/notices.cmake)
