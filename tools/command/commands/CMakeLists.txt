target_sources(wsfuzz PRIVATE command_line.cc)
add_subdirectory(fuzzing)
add_subdirectory(measuring)
add_subdirectory(scenarios)
