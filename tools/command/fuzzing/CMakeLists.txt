target_sources(wsfuzz_command PRIVATE
  afl.cc
  afl_version.cc
  background_minimizer.cc
  campaign.cc
  campaign_folder.cc
  corpus.cc
  engines.cc
  finding_record.cc
  findings.cc
  fleet.cc
  history.cc
  job.cc
  job_planning.cc
  journal_reader.cc
  judgement.cc
  ledger.cc
  libfuzzer.cc
  pruning.cc
  seeds.cc
  summary.cc)

add_subdirectory(../report report)
