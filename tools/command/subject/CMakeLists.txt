target_sources(wsfuzz_command PRIVATE
  checkout.cc
  implementation.cc
  mutant_list.cc
  player.cc
  sanitizer_options.cc
  subject.cc
  symptom.cc
  unmatched_waivers.cc)
