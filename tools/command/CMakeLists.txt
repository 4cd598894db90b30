find_package(absl REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

add_library(wsfuzz_command STATIC
  commands/bench.cc
  commands/convert.cc
  commands/coverage.cc
  commands/import.cc
  commands/minimize.cc
  commands/mutants.cc
  commands/properties.cc
  commands/replay.cc
  commands/run.cc
  commands/triage.cc
  findings/reproducer.cc
  findings/scenario_file.cc
  findings/trace_json.cc
  fuzzing/afl.cc
  fuzzing/campaign_folder.cc
  fuzzing/engines.cc
  fuzzing/findings.cc
  fuzzing/fleet.cc
  fuzzing/job.cc
  fuzzing/libfuzzer.cc
  fuzzing/seeds.cc
  fuzzing/summary.cc
  subject/checkout.cc
  subject/mutant_list.cc
  subject/player.cc
  subject/subject.cc
  subject/symptom.cc
  support/console.cc
  support/files.cc
  support/interrupt.cc
  support/process.cc)
target_compile_definitions(wsfuzz_command PUBLIC
  WSFUZZ_SOURCE_DIR="${PROJECT_SOURCE_DIR}" WSFUZZ_VERSION="${PROJECT_VERSION}")
target_link_libraries(wsfuzz_command
  PUBLIC wsfuzz_minimizer wsfuzz_results absl::statusor absl::str_format
         absl::strings absl::time nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE wsfuzz_warnings)
wsfuzz_compile_together(wsfuzz_command)

add_executable(wsfuzz main.cc)
target_link_libraries(wsfuzz PRIVATE wsfuzz_command CLI11::CLI11 wsfuzz_warnings)
# It runs once for each call, and optimizing CLI11 would triple its build time.
target_compile_options(wsfuzz PRIVATE -O0)
