target_sources(wsfuzz_command PRIVATE
  afl.cc
  campaign_folder.cc
  engines.cc
  findings.cc
  fleet.cc
  job.cc
  libfuzzer.cc
  seeds.cc
  summary.cc)
