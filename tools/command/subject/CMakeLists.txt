target_sources(wsfuzz_command PRIVATE
  checkout.cc
  mutant_list.cc
  player.cc
  subject.cc
  symptom.cc)
