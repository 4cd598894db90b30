target_sources(wsfuzz_command PRIVATE
  console.cc
  files.cc
  guardian.cc
  hang_clock.cc
  interrupt.cc
  output.cc
  process.cc)
