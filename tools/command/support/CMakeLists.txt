target_sources(wsfuzz_command PRIVATE
  console.cc
  files.cc
  interrupt.cc
  process.cc)
