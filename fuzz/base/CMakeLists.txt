wsfuzz_add_layer(base USES ${CMAKE_DL_LIBS})
target_include_directories(wsfuzz_base PUBLIC ${PROJECT_SOURCE_DIR})
# An enumerator that a switch forgets must stop the build.
target_compile_options(wsfuzz_base PUBLIC -Werror=switch)
