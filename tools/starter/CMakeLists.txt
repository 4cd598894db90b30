# The target `harness` makes the folder that `wsfuzz init` copies as wsfuzz/.

set(root ${PROJECT_SOURCE_DIR})
# A folder's time changes when a file joins or leaves it.
file(GLOB inputs ${root}/fuzz/*/*.h ${root}/fuzz/*/*.cc
     ${root}/fuzz/endpoints/*.cmake ${root}/fuzz/endpoints/include/wsfuzz/*.h
     ${root}/fuzz/*/library/* ${root}/fuzz/*/handshake/*
     ${root}/fuzz/*/deflate/*
     ${root}/dictionaries/* ${root}/seeds/*)
set(rows ${PROJECT_BINARY_DIR}/fuzz/generated/catalogue_rows.inc)
set(folder ${PROJECT_BINARY_DIR}/harness)

add_custom_command(
  OUTPUT ${folder}/harness.cc
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make_harness ${folder} ${rows}
          $<TARGET_FILE:wsfuzz_encode_seeds> ${CMAKE_COMMAND}
  DEPENDS make_harness amalgamate.awk wsfuzz_encode_seeds ${rows} ${inputs}
  COMMENT "Joining the harness's source" VERBATIM)
add_custom_target(harness DEPENDS ${folder}/harness.cc
                  COMMENT "Made the harness as source")
